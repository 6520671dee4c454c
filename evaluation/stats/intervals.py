"""Estimates with 95% intervals, in which each opening is one sample.

docs/background/statistics.md gives the reasons. Several functions take `distinct`, the number of
different games, since repeats of a game add no evidence. `error` is the chance that the interval
may miss, and `unit` is what the integer samples are divided by.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import scipy

from .moments import Moments

Z = 1.959963984540054
"""A 95% interval of the normal distribution reaches this many standard errors to each side."""
ERROR = 0.05
"""The chance that an interval misses the truth."""
TRUSTED_GAMES = 300
"""This many games meet, 19 times in 20, whatever happens once in a hundred games."""


class Estimate(NamedTuple):
    """A measured value, and the ends of its interval."""

    value: float
    low: float
    high: float
    samples: float
    """The number of independent samples behind the value."""

    @property
    def margin(self) -> float:
        """Return half the width of the interval."""
        return (self.high - self.low) / 2

    def shifted(self, offset: float, factor: float = 1) -> Self:
        """Return the estimate of `offset` + `factor` × this value."""
        low, high = sorted((offset + factor * self.low, offset + factor * self.high))
        return self._replace(value=offset + factor * self.value, low=low, high=high)


class Rate(Estimate):
    """An estimate of a fraction of games, which people read as a percentage."""


def estimate_data(estimate: Estimate) -> dict[str, float | None]:
    """Return an estimate as JSON data, with null for an end that is unknown.

    The figures are rounded, so that a library's last bits can't reach a file.
    """
    named = zip(("value", "low", "high"), estimate, strict=False)
    return {key: round(value, 6) + 0.0 if math.isfinite(value) else None for key, value in named}


def _mean_and_variance(moments: Moments, unit: float) -> tuple[float, float]:
    """Return the mean and the population variance of the samples, each divided by `unit`."""
    count, total, squares = moments
    return total / count / unit, (count * squares - total**2) / count**2 / unit**2


def error_at_look(games: int, first: int) -> float:
    """Return the error that an interval may have after `games`, in a run that looks repeatedly.

    The run looks after `first` games, and again whenever it has doubled them. The errors of all
    looks add up to `ERROR`, so the run may stop at whichever it likes.
    """
    look = (-(-games // first) - 1).bit_length()
    return ERROR / ((look + 1) * (look + 2))


def mean_interval(
    moments: Moments, unit: float = 1, distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """Return Student's interval for the mean of the samples, each divided by `unit`."""
    if not moments.samples:
        return Estimate(0.0, -math.inf, math.inf, 0)
    mean, variance = _mean_and_variance(moments, unit)
    count = min(moments.samples, distinct or moments.samples)
    if count < 2:
        return Estimate(mean, -math.inf, math.inf, count)
    half = float(scipy.special.stdtrit(count - 1, 1 - error / 2)) * math.sqrt(
        variance / (count - 1)
    )
    return Estimate(mean, mean - half, mean + half, count)


def lacks_spread(moments: Moments, distinct: int) -> bool:
    """Return whether a few games, no two alike, all gave the same figure other than 0.

    Scores have no bounds, so a rare large swing may simply not have come up yet. Where games
    repeat, few are left unseen, and the figure is trusted.
    """
    count, total, squares = moments
    return 1 < count <= distinct and count < TRUSTED_GAMES and 0 < total**2 == count * squares


def score_interval(moments: Moments, unit: float, distinct: int, error: float = ERROR) -> Estimate:
    """Return the interval for a mean score difference.

    It is unbounded if the samples lack spread.
    """
    estimate = mean_interval(moments, unit, distinct, error)
    unknown = lacks_spread(moments, distinct)
    return estimate._replace(low=-math.inf, high=math.inf) if unknown else estimate


def padded_mean_and_variance(
    moments: Moments,
    unit: float,
    ends: tuple[float, float],
    extra: float,
    count: float,
    par: float = 0.5,
) -> tuple[float, float]:
    """Return the mean and variance of `count` real samples and `extra` imagined ones.

    The fraction `par` of the imagined samples lies at the higher of the two `ends`, and the rest at
    the lower.
    """
    mean, variance = _mean_and_variance(moments, unit)
    low, high = ends
    centre = (count * mean + extra * ((1 - par) * low + par * high)) / (count + extra)
    spread = count * (variance + (mean - centre) ** 2)
    spread += extra * ((1 - par) * (low - centre) ** 2 + par * (high - centre) ** 2)
    return centre, spread / (count + extra)


def _bounded_interval(
    moments: Moments,
    unit: float,
    ends: tuple[float, float],
    extra: float,
    distinct: int | None,
    error: float,
    par: float = 0.5,
) -> Estimate:
    """Return the interval for a mean that lies between `ends`, padded with imagined samples.

    `extra` is their number at the usual `ERROR`. A smaller error takes more of them. The fraction
    `par` of them lies at the higher end.
    """
    count = min(moments.samples, distinct or moments.samples)
    extra *= 1 if error == ERROR else (float(scipy.special.ndtri(1 - error / 2)) / Z) ** 2
    centre, variance = padded_mean_and_variance(moments, unit, ends, extra, count, par)
    half = float(scipy.special.stdtrit(count + extra - 1, 1 - error / 2)) * math.sqrt(
        variance / (count + extra)
    )
    mean = moments.total / moments.samples / unit
    return Rate(mean, min(mean, centre - half), max(mean, centre + half), count)


def moments_of_counts(counts: Sequence[int]) -> Moments:
    """Return the moments of samples in which each value from 0 comes up `counts[value]` times."""
    return Moments(*(sum(n * grade**k for grade, n in enumerate(counts) if n) for k in range(3)))


def share_interval(
    counts: Sequence[int], distinct: int | None = None, error: float = ERROR, par: float = 0.5
) -> Estimate:
    """Estimate a share from 0 to 1, given the counts of evenly spaced outcomes, worst first.

    There are five counts for opening pairs, three for losses, draws and wins, and two for a plain
    rate. Imagined samples at 0 and 1 (Agresti and Coull's remedy) keep the interval honest at a
    clean sweep. They average `par`, the share of an equal player, since any other mean would favour
    one answer to whether a player is better than equal.
    """
    return mean_share(moments_of_counts(counts), len(counts) - 1, distinct, error, par)


def mean_share(
    moments: Moments, most: int, distinct: int | None = None, error: float = ERROR, par: float = 0.5
) -> Estimate:
    """Estimate a share from 0 to 1, given the moments of samples that run from 0 to `most`.

    `par` is as in `share_interval`.
    """
    value, low, high, count = _bounded_interval(moments, most, (0, 1), Z**2, distinct, error, par)
    return Rate(value, max(low, 0), min(high, 1), count)


def share_between_two(win_rate: Estimate, sides: int) -> Estimate:
    """Return the share that a player would take from one opponent, given its `win_rate` at a table.

    That opponent plays all the other `sides`. If each side wins in proportion to its strength, this
    is the player's part of the two players' strengths. An equal player has 50% at any table.
    """
    if sides <= 2:
        return win_rate
    rivals = sides - 1
    value, low, high = (rivals * rate / (rivals * rate + 1 - rate) for rate in win_rate[:3])
    return Rate(value, low, high, win_rate.samples)


def win_rate_at_table(share: float, sides: int) -> float:
    """Return the win rate among so many `sides` that `share_between_two` turns into `share`."""
    return share / (share + max(sides - 1, 1) * (1 - share))


def gap_interval(
    moments: Moments,
    unit: float,
    reach: float = 1,
    distinct: int | None = None,
    error: float = ERROR,
) -> Estimate:
    """Estimate the difference of two rates that were measured on the same openings.

    Each sample in `moments`, divided by `unit`, is one opening's difference. Two imagined samples,
    at minus and plus `reach`, pad the interval. So `reach` is the difference that one surprising
    result would make to a sample.
    """
    return _bounded_interval(moments, unit, (-reach, reach), 2, distinct, error)
