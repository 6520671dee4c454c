"""People's Elo ratings, from their games against opponents whose ratings are known.

Whom a person plays next may depend on how they have done so far. That biases plain win rates but
not likelihoods, so everything here is built on likelihoods. A seat is the person's, numbered from
0. Partners count as one seat here.

A person's chance of winning is the logistic of their rating less the rating *to beat*. At a larger
table that is above the opponent's own, so that an equal person wins an even part of the games.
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
    """The person's points from each game: 1 for a win, 0 for a loss, or a part that they shared."""

    def only(self, rows: np.ndarray) -> "PeopleGames":
        """Return the games that `rows` selects, as a mask or as indices."""
        return PeopleGames(*(column[rows] for column in self))

    def matchups(self, scale: "OpponentRatings") -> np.ndarray:
        """Return each game's index into `scale.to_beat()`."""
        return scale.seats * self.opponent.astype(np.int32) + self.seat

    def tallies(self, people: int, scale: "OpponentRatings") -> "scipy.sparse.csr_array":
        """Return each person's points, in a sparse array of shape (people, 2 × opponents × seats).

        The first half of a row has the points won, by opponent and then seat. The second half has
        the points lost, in the same order.
        """
        cell, rows = self.matchups(scale), np.tile(self.person, 2)
        cells = scale.seats * len(scale.elo)
        values = np.concatenate([self.points, 1 - self.points])
        columns = np.concatenate([cell, cell + cells])
        return scipy.sparse.csr_array((values, (rows, columns)), (people, 2 * cells), float)


class Handicaps(NamedTuple):
    """How far above each opponent a person must be rated, in Elo, to win half of the games."""

    elo: np.ndarray
    """The shape is (opponents, seats)."""
    error: np.ndarray
    """For each seat, this is half the width of the 95% interval."""


class OpponentRatings(NamedTuple):
    """The opponents' ratings and the worth of moving first, in Elo.

    An error is half the width of a 95% interval.
    """

    elo: np.ndarray
    error: np.ndarray
    first_move: float
    first_move_error: float
    handicaps: Handicaps | None = None
    """These take the place of the first move's worth, unless the game has two sides."""

    @property
    def seats(self) -> int:
        """Return how many seats a person may have."""
        return len(self.handicaps.error) if self.handicaps else 2

    def to_beat(self) -> np.ndarray:
        """Return the rating that a person needs to win half of the games with each opponent.

        There is one for each of the person's seats. The array is flat, with the index seats ×
        opponent + seat.
        """
        by_seat = self.handicaps.elo if self.handicaps else [-self.first_move, self.first_move]
        return (self.elo[:, None] + by_seat).ravel()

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
    tallies, ratings = games.tallies(people, scale), np.empty((people, 3))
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

    `played` counts games, with the shape (people, opponents × seats). The opponents' errors are all
    taken to lie the same way, which is the worst case.
    """
    chance = scipy.special.expit((rating[:, None] - scale.to_beat()) / ELO)
    weight = played * chance * (1 - chance) + 1e-300
    weight /= weight.sum(axis=1, keepdims=True)
    by_seat = [weight[:, seat :: scale.seats].sum(axis=1) for seat in range(scale.seats)]
    if scale.handicaps:
        seat_error = np.linalg.norm(np.column_stack(by_seat) * scale.handicaps.error, axis=1)
    else:
        seat_error = (by_seat[0] - by_seat[1]) * scale.first_move_error
    return np.hypot(weight @ scale.error.repeat(scale.seats), seat_error)
