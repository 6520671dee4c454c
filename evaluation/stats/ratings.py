"""Elo ratings, from one Bradley-Terry fit to all the games at once.

Two players play each random opening twice, swapping seats. A win is 1 point and a draw ½, so a
player takes from 0 to 2 points in an opening.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .intervals import (
    Estimate,
    Z,
    moments_of_counts,
    padded_mean_and_variance,
    share_between_two,
    share_interval,
)

ELO = 400 / math.log(10)
"""The number of Elo points in one logit."""
_NEWTON_STEPS, _CONVERGED_STEP = 200, 1e-9


class Meeting(NamedTuple):
    """The games of one player moving first against another, on one board, all numbered from 0."""

    first: int
    second: int
    games: float
    points: float
    """The first mover's points, in which a draw is half a win."""
    board: int = 0
    dispersion: float = 1.0
    """The variance of these games as a multiple of that of independent wins and losses."""
    has_first_mover: bool = True
    """This is false for games in which the player `first` took every seat in turn."""


class Fit(NamedTuple):
    """The players' ratings, in the order of their numbers."""

    elo: np.ndarray
    """The ratings are centred on 0, unless there is an anchor."""
    error: np.ndarray
    """Half the width of each 95% interval: of the gap to the anchor, or else to the mean."""
    first_move: np.ndarray
    """What moving first is worth on each board, in Elo."""


def fit_ratings(
    meetings: Sequence[Meeting],
    prior: float = 0.5,
    seat_term: bool = True,
    anchor: tuple[int, float] | None = None,
) -> Fit:
    """Fit every player's rating, and with `seat_term` the worth of moving first on each board.

    `prior` adds that many drawn games to each meeting, so that a rating stays finite for a player
    that won every game. `anchor` is a player's number, and the rating that it is to have. Raise
    `ValueError` if the games don't link all the players, or the ratings are not finite.
    """
    # Build a logistic regression, with a column for each player and one for each board.
    first, second, games, points, board, dispersion, has_first_mover = map(
        np.array, zip(*meetings, strict=True)
    )
    players, boards = max(first.max(), second.max()) + 1, board.max() + 1
    design, rows = np.zeros((len(meetings), players + boards)), np.arange(len(meetings))
    design[rows, first] += 1
    design[rows, second] -= 1
    if np.linalg.matrix_rank(design.T @ design) < players - 1:
        raise ValueError("some players never met the others, so they have no common scale")
    design[rows, players + board] = seat_term & has_first_mover
    games, points = games + prior, points + prior / 2

    # Solve it by Newton's method.
    logits = np.zeros(players + boards)
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-design @ logits))
        information = games * expected * (1 - expected)
        # The pseudo-inverse never moves all ratings together, which centres them.
        inverse = np.linalg.pinv(design.T @ (design * information[:, None]), 1e-13, hermitian=True)
        step = inverse @ (design.T @ (points - games * expected))
        logits += step / max(1, np.abs(step).max())
        if np.abs(step).max() < _CONVERGED_STEP:
            break
    else:
        raise ValueError("the ratings are not finite: use a prior")

    # Find the errors by the sandwich estimator, which allows for each meeting's dispersion.
    noise = design.T @ (design * (information * dispersion)[:, None])
    covariance = (inverse @ noise @ inverse)[:players, :players]
    variance, strengths = np.diag(covariance), logits[:players]
    elo = ELO * (strengths - strengths.mean())
    if anchor:
        fixed, rating = anchor
        variance = variance + variance[fixed] - 2 * covariance[fixed]
        elo = elo - elo[fixed] + rating
    return Fit(elo, ELO * Z * np.sqrt(variance.clip(0)), ELO * logits[players:])


def pair_dispersion(points: Sequence[int], first: float, second: float, distinct: int) -> float:
    """Return the variance of two players' results, as a multiple of that of independent games.

    `points` has five counts: of the openings in which one of them took 0, ½, 1, 1½ and 2 points.
    `first` is the first mover's mean points a game when one of them moves first, and `second` when
    the other does. `distinct` is how many of the openings count as independent, repeats aside.
    """
    count = sum(points)
    _, variance = padded_mean_and_variance(moments_of_counts(points), 2, (0, 2), 1, count)
    shares = ((count * share + 0.25) / (count + 0.5) for share in (first, second))
    return variance / sum(share * (1 - share) for share in shares) * count / min(count, distinct)


def elo_gap(points: Sequence[Any], sides: int = 2) -> Estimate:
    """Estimate a player's lead over another in Elo, which is finite even if it won every game.

    `points` has five counts: of the openings in which the player took 0, ½, 1, 1½ and 2 points.
    With more `sides`, its steps are finer, and still run from nothing to all.
    """
    share = share_between_two(share_interval(points, par=1 / sides), sides)
    edge = 1 / (4 * sum(points) + 2)
    shares = (min(max(value, edge), 1 - edge) for value in (share.value, share.low, share.high))
    value, low, high = (ELO * math.log(value / (1 - value)) for value in shares)
    return Estimate(value, low, high, share.samples)
