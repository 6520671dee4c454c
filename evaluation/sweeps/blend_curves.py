"""How a blend's strength grows from one table to another: the curve's shape, and even steps.

A table is a player made of feature weights. A blend mixes the two ends, from all of the start table
at amount 0 to all of the end table at 1. A share is a win rate from 0 to 1 with draws as half, and
the gap is the difference in strength between the ends.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
import scipy

from ...envs.core import Board, Game
from ..stats import Estimate

_MIN_GAP = 0.1
"""There is no gap unless one end's share against the other is at least this far from even."""
_MIN_DIP = 0.05
"""A curve is not monotone if a share falls by more than this."""
_CLIFF_RISE, _CLIFF_WIDTH = 0.25, 0.1
"""A cliff is a rise in share of at least the first, between amounts at most the second apart."""
_SHARE_LIMITS = 0.005, 0.995
"""A share of 0 or 1 says only "far apart", and would be infinite on Elo's scale."""

Shape = Literal["smooth", "a cliff", "not monotone", "no gap"]


class AgainstEnds(NamedTuple):
    """One measurement of a blend against each of the two tables, from the blend's point of view."""

    start: Estimate
    end: Estimate


@dataclass(frozen=True)
class BlendPoint:
    """The shares and the score differences of one blend on one board."""

    amount: float
    shares: AgainstEnds
    diffs: AgainstEnds


@dataclass(frozen=True)
class Curve:
    """The results of all the blends on one board, in order of their amounts."""

    board: Board
    name: str
    """This is the board's name."""
    points: Sequence[BlendPoint]
    shape: Shape
    halfway: float | None = None
    """This amount is nearest to halfway in strength. It is None if there is no gap."""
    between: tuple[float, float] | None = None
    """Any cliff or dip lies between these two amounts."""


def make_curve(game: Game, points: Sequence[BlendPoint], gap: Estimate) -> Curve:
    """Return the curve through `points`. `gap` is the end table's share against the start."""
    amounts, shares = [point.amount for point in points], [point.shares for point in points]
    shape, between = classify_shape(amounts, shares, gap)
    halfway = None
    if shape != "no gap":
        halfway = min(points, key=lambda point: _imbalance(point, game.has_score)).amount
    return Curve(game.board, game.board_name(game.board), points, shape, halfway, between)


def _imbalance(point: BlendPoint, by_score: bool) -> float:
    """Return how far a blend is from halfway in strength, where it would give 0.

    This compares its lead over the start with the end's lead over it, in score if `by_score` and
    otherwise in share.
    """
    if by_score:
        return abs(sum(diff.value for diff in point.diffs))
    return abs(sum(share.value for share in point.shares) - 1)


def classify_shape(
    amounts: Sequence[float], shares: Sequence[Sequence[Estimate]], gap: Estimate
) -> tuple[Shape, tuple[float, float] | None]:
    """Return the shape of a curve, and the two amounts around its worst dip or steepest cliff.

    A dip is a fall in share and a cliff is a sudden rise. With neither, the amounts are None.
    `shares` has a (start, end) pair for each of the `amounts`, and `gap` is the end table's share
    against the start.
    """
    if gap.low <= 0.5 <= gap.high or abs(gap.value - 0.5) < _MIN_GAP:
        return "no gap", None
    direction = math.copysign(1, gap.value - 0.5)
    dips, cliffs = [], []
    for i, j in combinations(range(len(amounts)), 2):
        rises, clear_rises = [], []
        for before, after in zip(shares[i], shares[j], strict=True):
            rises.append(rise := direction * (after.value - before.value))
            if abs(rise) > before.margin + after.margin:
                clear_rises.append(rise)
        if not clear_rises:
            continue
        between = amounts[i], amounts[j]
        # Doing better against one end and worse against the other is a change of style, not a dip.
        if min(clear_rises) < -_MIN_DIP and max(rises) <= 0:
            dips.append((-min(clear_rises), between))
        width = round(amounts[j] - amounts[i], 6)
        if max(clear_rises) >= _CLIFF_RISE and width <= _CLIFF_WIDTH:
            cliffs.append((max(clear_rises) / width, between))
    if not dips and not cliffs:
        return "smooth", None
    _, between = max(dips or cliffs)
    return "not monotone" if dips else "a cliff", between


def even_amounts(curves: Sequence[Curve], steps: int = 4) -> list[float]:
    """Return the amounts between the ends that split the gap into `steps` parts of equal Elo.

    The boards' curves are added up, except for those with no gap. The list is empty if none is
    left.
    """
    if not (curves := [curve for curve in curves if curve.shape != "no gap"]):
        return []
    amounts = [point.amount for point in curves[0].points]
    # Force the strengths to rise with the amount, so that the curve can be inverted.
    strengths = np.sum([_strengths(curve.points) for curve in curves], axis=0)
    strengths = scipy.optimize.isotonic_regression(
        strengths * np.sign(strengths[-1] - strengths[0])
    ).x
    wanted = np.linspace(strengths[0], strengths[-1], steps + 1)[1:-1]
    rounded = {float(f"{amount:.2g}") for amount in np.interp(wanted, strengths, amounts)}
    return sorted(rounded - {amounts[0], amounts[-1]}) if len(amounts) > 2 else []


def _strengths(points: Sequence[BlendPoint]) -> np.ndarray:
    """Return each blend's lead over the start plus its lead over the end, in log-odds."""
    shares = [[share.value for share in point.shares] for point in points]
    return scipy.special.logit(np.clip(shares, *_SHARE_LIMITS)).sum(axis=1)
