"""People's ratings, from their games against opponents whose ratings are known.

Whom a person plays next may depend on how they have done so far. That leaves a likelihood as it
is, which is why everything here is built on one, and nothing on plain win rates.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, log_expit

from .intervals import ERROR
from .ratings import ELO

_BEYOND, _TAIL = 200, 400
"""Any rating up to `_BEYOND` past the opponents' is as likely as another, and then less so."""
_POINTS, _BLOCK = 600, 2048


class Encounters(NamedTuple):
    """Games, person after person, and each person's in the order of play."""

    person: np.ndarray
    """Numbered from 0."""
    opponent: np.ndarray
    seat: np.ndarray
    points: np.ndarray
    """1, ½ or 0."""

    def only(self, rows: np.ndarray) -> "Encounters":
        return Encounters(*(column[rows] for column in self))

    def tallies(self, people: int, opponents: int) -> csr_array:
        """A row for each person: points won by opponent and seat, and then points lost."""
        cell, rows = 2 * self.opponent.astype(np.int32) + self.seat, np.tile(self.person, 2)
        values = np.concatenate([self.points, 1 - self.points])
        columns = np.concatenate([cell, cell + 2 * opponents])
        return csr_array((values, (rows, columns)), (people, 4 * opponents), float)


class Scale(NamedTuple):
    """The opponents, in Elo. An error is half the width of a 95% interval."""

    elo: np.ndarray
    error: np.ndarray
    first_move: float
    first_move_error: float

    def to_beat(self) -> np.ndarray:
        """By opponent and seat, the rating with which a person would take half the points."""
        return (self.elo[:, None] + [-self.first_move, self.first_move]).ravel()

    def grid(self, points: int) -> np.ndarray:
        reach = _BEYOND + 3.5 * _TAIL
        return np.linspace(self.elo.min() - reach, self.elo.max() + reach, points)


def log_chances(grid: np.ndarray, to_beat: np.ndarray) -> np.ndarray:
    """A row for each column of `Encounters.tallies`, and a column for each rating of `grid`."""
    lead = (grid - to_beat[:, None]) / ELO
    return log_expit(np.concatenate([lead, -lead]))


def normalised(logs: np.ndarray) -> np.ndarray:
    """Each row's logarithms as chances that add up to 1."""
    odds = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def place(games: Encounters, people: int, scale: Scale) -> np.ndarray:
    """A row for each person: the rating, and the ends of its 95% interval."""
    grid, to_beat = scale.grid(_POINTS), scale.to_beat()
    inside = grid.clip(scale.elo.min() - _BEYOND, scale.elo.max() + _BEYOND)
    prior, logs = -(((grid - inside) / _TAIL) ** 2) / 2, log_chances(grid, to_beat)
    tallies, found = games.tallies(people, len(scale.elo)), np.empty((people, 3))
    for start in range(0, people, _BLOCK):
        block = tallies[start : start + _BLOCK]
        below = normalised(block @ logs + prior).cumsum(axis=1)
        value, low, high = (_quantile(below, grid, q) for q in (0.5, ERROR / 2, 1 - ERROR / 2))
        shared = _scale_error(np.add(*np.hsplit(block.toarray(), 2)), value, scale)
        ends = value - np.hypot(value - low, shared), value + np.hypot(high - value, shared)
        found[start : start + _BLOCK] = np.column_stack([value, *ends])
    return found


def _quantile(below: np.ndarray, grid: np.ndarray, part: float) -> np.ndarray:
    at, rows = (below < part).sum(axis=1), np.arange(len(below))
    before = np.where(at > 0, below[rows, at - 1], 0)
    return grid[at] + ((part - before) / (below[rows, at] - before) - 0.5) * (grid[1] - grid[0])


def _scale_error(played: np.ndarray, rating: np.ndarray, scale: Scale) -> np.ndarray:
    """What the opponents' errors add, if all lie the same way, which is the worst that they can."""
    chance = expit((rating[:, None] - scale.to_beat()) / ELO)
    weight = played * chance * (1 - chance) + 1e-300
    weight /= weight.sum(axis=1, keepdims=True)
    one_sided = weight[:, ::2].sum(axis=1) - weight[:, 1::2].sum(axis=1)
    return np.hypot(weight @ scale.error.repeat(2), one_sided * scale.first_move_error)
