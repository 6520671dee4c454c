"""The sequential probability ratio test (SPRT), which stops a match once its result is clear."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from .intervals import win_rate_at_table
from .ratings import ELO

_INSIDE = 1 - 2**-48
"""The tilt's bounds are poles, so its bracket stops just short of them."""
_IMAGINED_OPENINGS = 5e-3
"""These are spread over all outcomes, so that each stays possible under both hypotheses."""


def sprt_bounds(error: float = 0.05) -> tuple[float, float]:
    """Return the log-likelihood ratios at which the test accepts the lower and the higher Elo.

    `error` is the allowed probability of accepting either one wrongly.
    """
    bound = math.log((1 - error) / error)
    return -bound, bound


def log_likelihood_ratio(
    points: Sequence[float], elo0: float, elo1: float, sides: int = 2
) -> float:
    """Return the generalised SPRT's log-likelihood ratio of an Elo lead of `elo1` to one of `elo0`.

    The player takes each of the `sides` on every opening. `points` counts the openings by its total
    there, in even steps from nothing to all. Between two sides those are 0, ½, 1, 1½ and 2 points.
    """
    counts = np.array(points) + _IMAGINED_OPENINGS / len(points)
    frequencies = counts / counts.sum()

    def log_likelihood(elo: float) -> float:
        """Return the highest log-likelihood that a lead of `elo` allows, up to a constant."""
        # The likeliest distribution with this mean is frequencies / (1 + tilt × gaps).
        win_rate = win_rate_at_table(1 / (1 + math.exp(-elo / ELO)), sides)
        gaps = np.linspace(0, 1, len(points)) - win_rate
        low, high = -_INSIDE / gaps[-1], -_INSIDE / gaps[0]
        tilt: Any = scipy.optimize.brentq(
            lambda tilt: frequencies @ (gaps / (1 + tilt * gaps)), low, high, xtol=1e-15
        )
        return float(-counts @ np.log1p(tilt * gaps))

    return log_likelihood(elo1) - log_likelihood(elo0)
