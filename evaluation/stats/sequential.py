"""The sequential probability ratio test."""

import math
from collections.abc import Sequence

import numpy as np

from .ratings import ELO


def sprt_bounds(error: float = 0.05) -> tuple[float, float]:
    bound = math.log((1 - error) / error)
    return -bound, bound


def log_likelihood_ratio(points: Sequence[float], elo0: float, elo1: float) -> float:
    """How much better `elo1` than `elo0` explains these opening pairs (a generalised SPRT)."""
    counts = np.array(points) + 1e-3  # Every outcome stays possible under both hypotheses.
    frequencies = counts / counts.sum()

    def log_likelihood(elo: float) -> float:
        # The likeliest distribution with this mean is frequencies / (1 + tilt × gaps).
        gaps = np.linspace(0, 1, len(points)) - 1 / (1 + math.exp(-elo / ELO))
        low, high, tilt = -1 / gaps[-1], -1 / gaps[0], 0.0
        for _ in range(60):
            tilt = (low + high) / 2
            low, high = (
                (tilt, high) if frequencies @ (gaps / (1 + tilt * gaps)) > 0 else (low, tilt)
            )
        return float(-counts @ np.log1p(tilt * gaps))

    return log_likelihood(elo1) - log_likelihood(elo0)
