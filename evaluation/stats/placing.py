"""People's Elo ratings, from their games against opponents whose ratings are known.

Whom a person plays next may depend on how they have done so far. That biases plain win rates but
not likelihoods, so everything here is built on likelihoods. A seat is the person's: 0 if they moved
first, and 1 if second.
"""

from typing import NamedTuple

import numpy as np
import scipy

from .intervals import ERROR
from .ratings import ELO

_FLAT_MARGIN, _TAIL_DEVIATION = 200, 400
"""The prior is flat up to this margin in Elo past the opponents' ratings, and then Gaussian."""
_GRID_POINTS = 600
_PEOPLE_PER_BLOCK = 2048


class PeopleGames(NamedTuple):
    """People's games, as columns. They are sorted by person, and then in the order of play."""

    person: np.ndarray
    """The person who played each game, numbered from 0."""
    opponent: np.ndarray
    """The index of each game's opponent in the `OpponentRatings`."""
    seat: np.ndarray
    """The person's seat in each game."""
    points: np.ndarray
    """The person's points from each game: 1, ½ or 0."""

    def only(self, rows: np.ndarray) -> "PeopleGames":
        """Return the games that `rows` selects, as a mask or as indices."""
        return PeopleGames(*(column[rows] for column in self))

    def tallies(self, people: int, opponents: int) -> "scipy.sparse.csr_array":
        """Return each person's points, in a sparse array of shape (people, 4 × opponents).

        The first half of a row has the points won, by opponent and then seat. The second half has
        the points lost, in the same order.
        """
        cell, rows = 2 * self.opponent.astype(np.int32) + self.seat, np.tile(self.person, 2)
        values = np.concatenate([self.points, 1 - self.points])
        columns = np.concatenate([cell, cell + 2 * opponents])
        return scipy.sparse.csr_array((values, (rows, columns)), (people, 4 * opponents), float)


class OpponentRatings(NamedTuple):
    """The opponents' ratings and the worth of moving first, in Elo.

    An error is half the width of a 95% interval.
    """

    elo: np.ndarray
    error: np.ndarray
    first_move: float
    first_move_error: float

    def to_beat(self) -> np.ndarray:
        """Return the rating that a person needs for an even game against each opponent.

        There is one for each of the person's seats. The array is flat, with the index 2 × opponent
        + seat.
        """
        return (self.elo[:, None] + [-self.first_move, self.first_move]).ravel()

    def grid(self, count: int) -> np.ndarray:
        """Return `count` evenly spaced ratings that span all that a person may plausibly have."""
        margin = _FLAT_MARGIN + 3.5 * _TAIL_DEVIATION
        return np.linspace(self.elo.min() - margin, self.elo.max() + margin, count)


def log_chances(grid: np.ndarray, to_beat: np.ndarray) -> np.ndarray:
    """Return the log probabilities that a person of each rating in `grid` wins, and loses.

    `to_beat` is what `OpponentRatings.to_beat` returns. The result has a column for each rating. It
    has a row of wins for each entry of `to_beat`, followed by a row of losses for each.
    """
    lead = (grid - to_beat[:, None]) / ELO
    return scipy.special.log_expit(np.concatenate([lead, -lead]))


def normalised(logs: np.ndarray) -> np.ndarray:
    """Turn each row of log weights into probabilities that add up to 1."""
    odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def rate_people(games: PeopleGames, people: int, scale: OpponentRatings) -> np.ndarray:
    """Return the Elo ratings of the persons numbered 0 to `people` - 1, on the opponents' `scale`.

    The shape is (people, 3). A row has the posterior median, and the low and high ends of its 95%
    interval.
    """
    grid, to_beat = scale.grid(_GRID_POINTS), scale.to_beat()
    inside = grid.clip(scale.elo.min() - _FLAT_MARGIN, scale.elo.max() + _FLAT_MARGIN)
    log_prior = -(((grid - inside) / _TAIL_DEVIATION) ** 2) / 2
    log_likelihoods = log_chances(grid, to_beat)
    tallies, ratings = games.tallies(people, len(scale.elo)), np.empty((people, 3))
    for start in range(0, people, _PEOPLE_PER_BLOCK):
        # Read each person's median and interval off their posterior.
        block = tallies[start : start + _PEOPLE_PER_BLOCK]
        cdf = normalised(block @ log_likelihoods + log_prior).cumsum(axis=1)
        value, low, high = (_quantile(cdf, grid, q) for q in (0.5, ERROR / 2, 1 - ERROR / 2))

        # Widen the interval by the doubt about the opponents' own ratings.
        won, lost = np.hsplit(block.toarray(), 2)
        scale_error = _scale_error(won + lost, value, scale)
        low = value - np.hypot(value - low, scale_error)
        high = value + np.hypot(high - value, scale_error)
        ratings[start : start + _PEOPLE_PER_BLOCK] = np.column_stack([value, low, high])
    return ratings


def _quantile(cdf: np.ndarray, grid: np.ndarray, level: float) -> np.ndarray:
    """Return the `level` quantile of each row of `cdf`, a cumulative distribution over `grid`."""
    at, rows = (cdf < level).sum(axis=1), np.arange(len(cdf))
    before = np.where(at > 0, cdf[rows, at - 1], 0)
    return grid[at] + ((level - before) / (cdf[rows, at] - before) - 0.5) * (grid[1] - grid[0])


def _scale_error(played: np.ndarray, rating: np.ndarray, scale: OpponentRatings) -> np.ndarray:
    """Return the 95% margin in Elo that the errors in `scale` add to each person's `rating`.

    `played` counts games, with the shape (people, 2 × opponents). The opponents' errors are all
    taken to lie the same way, which is the worst case.
    """
    chance = scipy.special.expit((rating[:, None] - scale.to_beat()) / ELO)
    weight = played * chance * (1 - chance) + 1e-300
    weight /= weight.sum(axis=1, keepdims=True)
    one_sided = weight[:, ::2].sum(axis=1) - weight[:, 1::2].sum(axis=1)
    return np.hypot(weight @ scale.error.repeat(2), one_sided * scale.first_move_error)
