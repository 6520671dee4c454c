"""The sequential probability ratio test."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import brentq

from .ratings import ELO

_INSIDE = 1 - 2**-48
"""The tilt's bounds are poles, so its bracket stops just short of them."""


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
        low, high = -_INSIDE / gaps[-1], -_INSIDE / gaps[0]
        tilt: Any = brentq(
            lambda tilt: frequencies @ (gaps / (1 + tilt * gaps)), low, high, xtol=1e-15
        )
        return float(-counts @ np.log1p(tilt * gaps))

    return log_likelihood(elo1) - log_likelihood(elo0)
