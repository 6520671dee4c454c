"""95% intervals, with the opening as the unit. docs/background/statistics.md gives the reasons."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from scipy.special import ndtri, stdtrit

from .moments import Moments

Z = 1.959963984540054
ERROR = 0.05
"""The chance that an interval misses the truth."""
TRUSTED_GAMES = 300
"""Enough to have met, 19 times in 20, whatever happens once in a hundred games."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    samples: float
    """The independent samples behind it."""

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def shifted(self, offset: float, factor: float = 1) -> Self:
        """The estimate of offset + factor × this."""
        low, high = sorted((offset + factor * self.low, offset + factor * self.high))
        return self._replace(value=offset + factor * self.value, low=low, high=high)


class Rate(Estimate):
    """An estimate of a fraction of games, which people read as a percentage."""


def estimate_data(estimate: Estimate) -> dict[str, float | None]:
    """Rounded, so that a library's last bits can't reach a file. An unknown end is null."""
    named = zip(("value", "low", "high"), estimate, strict=False)
    return {key: round(value, 6) + 0.0 if math.isfinite(value) else None for key, value in named}


def _mean_and_variance(moments: Moments, unit: float) -> tuple[float, float]:
    count, total, squares = moments
    return total / count / unit, (count * squares - total**2) / count**2 / unit**2


def error_at_look(games: int, first: int) -> float:
    """For a run that looks after `first` games, and again whenever it has doubled them.

    The errors of all looks add up to `ERROR`, so the run may stop at whichever it likes.
    """
    look = (-(-games // first) - 1).bit_length()
    return ERROR / ((look + 1) * (look + 2))


def mean_interval(
    moments: Moments, unit: float = 1, distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """Student's interval for the mean of values / unit. Repeats beyond `distinct` add nothing."""
    if not moments.samples:
        return Estimate(0.0, -math.inf, math.inf, 0)
    mean, variance = _mean_and_variance(moments, unit)
    count = min(moments.samples, distinct or moments.samples)
    if count < 2:
        return Estimate(mean, -math.inf, math.inf, count)
    half = float(stdtrit(count - 1, 1 - error / 2)) * math.sqrt(variance / (count - 1))
    return Estimate(mean, mean - half, mean + half, count)


def lacks_spread(moments: Moments, distinct: int) -> bool:
    """Whether a few games, no two alike, all gave one figure. Scores have no bounds, so a rare
    large swing may simply not have come up yet. Where games repeat, few are left unseen.
    """
    count, total, squares = moments
    return 1 < count <= distinct and count < TRUSTED_GAMES and 0 < total**2 == count * squares


def score_interval(moments: Moments, unit: float, distinct: int, error: float = ERROR) -> Estimate:
    estimate = mean_interval(moments, unit, distinct, error)
    unknown = lacks_spread(moments, distinct)
    return estimate._replace(low=-math.inf, high=math.inf) if unknown else estimate


def padded(
    moments: Moments, unit: float, ends: tuple[float, float], extra: float, count: float
) -> tuple[float, float]:
    """Mean and variance once `extra` imagined samples, half at each end, join `count` real ones."""
    mean, variance = _mean_and_variance(moments, unit)
    centre = (count * mean + extra * sum(ends) / 2) / (count + extra)
    spread = count * (variance + (mean - centre) ** 2)
    spread += extra / 2 * sum((end - centre) ** 2 for end in ends)
    return centre, spread / (count + extra)


def _bounded_interval(
    moments: Moments,
    unit: float,
    ends: tuple[float, float],
    extra: float,
    distinct: int | None,
    error: float,
) -> Estimate:
    count = min(moments.samples, distinct or moments.samples)
    extra *= 1 if error == ERROR else (float(ndtri(1 - error / 2)) / Z) ** 2
    centre, variance = padded(moments, unit, ends, extra, count)
    half = float(stdtrit(count + extra - 1, 1 - error / 2)) * math.sqrt(variance / (count + extra))
    mean = moments.total / moments.samples / unit
    return Rate(mean, min(mean, centre - half), max(mean, centre + half), count)


def graded(counts: Sequence[int]) -> Moments:
    """The moments of samples that are 0, 1, 2, ... with these counts."""
    return Moments(*(sum(n * grade**k for grade, n in enumerate(counts)) for k in range(3)))


def share_interval(
    counts: Sequence[int], distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """The share, from counts of evenly spaced outcomes, worst first.

    Five counts for opening pairs, three for losses, draws and wins, two for a plain rate.
    Imagined samples at 0 and 1 (Agresti and Coull's remedy) keep it honest at a clean sweep.
    """
    return mean_share(graded(counts), len(counts) - 1, distinct, error)


def mean_share(
    moments: Moments, most: int, distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """As `share_interval`, from the moments of samples that run from 0 to `most`."""
    value, low, high, count = _bounded_interval(moments, most, (0, 1), Z**2, distinct, error)
    return Rate(value, max(low, 0), min(high, 1), count)


def gap_interval(
    moments: Moments,
    unit: float,
    reach: float = 1,
    distinct: int | None = None,
    error: float = ERROR,
) -> Estimate:
    """A difference of two rates on the same openings. One upset moves a sample by `reach`."""
    return _bounded_interval(moments, unit, (-reach, reach), 2, distinct, error)
