"""Elo from one joint Bradley-Terry fit."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .intervals import Estimate, Z, graded, padded, share_interval

ELO = 400 / math.log(10)


class Meeting(NamedTuple):
    """The games of one cell. Players and boards are numbered from 0."""

    first: int
    second: int
    games: float
    points: float
    """The first mover's: a draw is half a win."""
    board: int = 0
    dispersion: float = 1.0
    """The variance of these games as a multiple of that of independent wins and losses."""


class Fit(NamedTuple):
    elo: np.ndarray
    """Centred on 0, unless there is an anchor."""
    error: np.ndarray
    """Half the width of each 95% interval: of the gap to the anchor, or else to the mean."""
    first_move: np.ndarray
    """What moving first is worth on each board, in Elo."""


def fit_ratings(
    meetings: Sequence[Meeting], prior: float = 0.5, seat_term: bool = True,
    anchor: tuple[int, float] | None = None,
) -> Fit:  # fmt: skip
    """`prior` adds that many drawn games to each cell, so a clean sweep stays finite.

    `anchor` is a player's number, and the rating that it is to have.
    """
    first, second, games, points, board, dispersion = map(np.array, zip(*meetings, strict=True))
    players, boards = max(first.max(), second.max()) + 1, board.max() + 1
    design, rows = np.zeros((len(meetings), players + boards)), np.arange(len(meetings))
    design[rows, first] += 1
    design[rows, second] -= 1
    if np.linalg.matrix_rank(design.T @ design) < players - 1:
        raise ValueError("some players never met the others, so they have no common scale")
    design[rows, players + board] = seat_term
    games, points = games + prior, points + prior / 2
    strength = np.zeros(players + boards)
    for _ in range(200):
        expected = 1 / (1 + np.exp(-design @ strength))
        information = games * expected * (1 - expected)
        # The pseudo-inverse never moves all ratings together, which centres them.
        inverse = np.linalg.pinv(design.T @ (design * information[:, None]), 1e-13, hermitian=True)
        step = inverse @ (design.T @ (points - games * expected))
        strength += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            noise = design.T @ (design * (information * dispersion)[:, None])
            covariance = (inverse @ noise @ inverse)[:players, :players]
            variance, own = np.diag(covariance), strength[:players]
            elo = ELO * (own - own.mean())
            if anchor:
                fixed, rating = anchor
                variance = variance + variance[fixed] - 2 * covariance[fixed]
                elo = elo - elo[fixed] + rating
            return Fit(elo, ELO * Z * np.sqrt(variance.clip(0)), ELO * strength[players:])
    raise ValueError("the ratings are not finite: use a prior")


def pair_dispersion(points: Sequence[int], first: float, second: float, distinct: int) -> float:
    """`Meeting.dispersion` for two players, from their opening pairs and each seat's share."""
    count = sum(points)
    _, variance = padded(graded(points), 2, (0, 2), 1, count)
    shares = ((count * share + 0.25) / (count + 0.5) for share in (first, second))
    return variance / sum(share * (1 - share) for share in shares) * count / min(count, distinct)


def elo_gap(points: Sequence[Any]) -> Estimate:
    """The Elo between two players, from opening pairs. Finite after a clean sweep."""
    share, edge = share_interval(points), 1 / (4 * sum(points) + 2)
    shares = (min(max(value, edge), 1 - edge) for value in share[:3])
    value, low, high = (ELO * math.log(value / (1 - value)) for value in shares)
    return Estimate(value, low, high, share.samples)
