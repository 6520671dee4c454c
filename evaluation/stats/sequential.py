"""The sequential probability ratio test (SPRT), which stops a match once its result is clear."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from .ratings import ELO

_INSIDE = 1 - 2**-48
"""The tilt's bounds are poles, so its bracket stops just short of them."""


def sprt_bounds(error: float = 0.05) -> tuple[float, float]:
    """Return the log-likelihood ratios at which the test accepts the lower and the higher Elo.

    `error` is the allowed probability of accepting either one wrongly.
    """
    bound = math.log((1 - error) / error)
    return -bound, bound


def log_likelihood_ratio(points: Sequence[float], elo0: float, elo1: float) -> float:
    """Return the generalised SPRT's log-likelihood ratio of an Elo lead of `elo1` to one of `elo0`.

    Games come in pairs that share an opening, with the seats swapped. `points` has five counts: of
    the pairs in which the player took 0, ½, 1, 1½ and 2 points.
    """
    counts = np.array(points) + 1e-3  # Every outcome stays possible under both hypotheses.
    frequencies = counts / counts.sum()

    def log_likelihood(elo: float) -> float:
        """Return the highest log-likelihood that a lead of `elo` allows, up to a constant."""
        # The likeliest distribution with this mean is frequencies / (1 + tilt × gaps).
        gaps = np.linspace(0, 1, len(points)) - 1 / (1 + math.exp(-elo / ELO))
        low, high = -_INSIDE / gaps[-1], -_INSIDE / gaps[0]
        tilt: Any = scipy.optimize.brentq(
            lambda tilt: frequencies @ (gaps / (1 + tilt * gaps)), low, high, xtol=1e-15
        )
        return float(-counts @ np.log1p(tilt * gaps))

    return log_likelihood(elo1) - log_likelihood(elo0)
