"""Cell Division's `Engine`, which allocates the arrays that the kernels read and fill.

`positions` is always int64 shaped (games, seats). The *mover* is the seat to move. A *table* is a
player that scores each move by a weighted sum of its features.
"""

from typing import Any

import numpy as np

from ..core import NO_ACTION, CompiledTable, Engine
from ..core.engine import PHASES
from . import kernels, solver
from .features import NUM_FEATURES, common_divisor, divisors, new_work
from .rules import FIRST, SEATS, SECOND, SQUARES, WIDTH


class CellDivisionEngine(Engine):
    """The compiled rules on one board. A position is two bitboards, one for each seat's cells."""

    solvable_plies = solver.QUICK_PLIES
    plane_scales = tuple(divisors(size=1).tolist())

    def __init__(self, size: int) -> None:
        self.size = size
        self.squares = np.array([WIDTH * row + col for row in range(size) for col in range(size)])
        """This gives the bitboard's square for each action."""
        self._divisors = divisors(size)
        self._scale = common_divisor(size)
        self._work = new_work(size)

    def start(self, count: int) -> np.ndarray:
        """Return `count` empty boards."""
        return np.zeros((count, len(SEATS)), np.int64)

    def position(self, state: Any) -> np.ndarray:
        """Return a copy of a `CellDivisionState`'s bitboards, as an array of one position."""
        return state.position.copy()

    def plies(self, positions: np.ndarray) -> np.ndarray:
        """Return the number of moves made in each game."""
        return np.bitwise_count(_occupied(positions).view(np.uint64)).astype(int)

    def legal(self, positions: np.ndarray) -> np.ndarray:
        """Return a bool mask of the empty squares, shaped (games, actions)."""
        empty = ~_occupied(positions)
        bits = np.unpackbits(empty.view(np.uint8), bitorder="little").reshape(-1, SQUARES)
        return np.take(bits, self.squares, axis=1).view(bool)

    def play(self, positions: np.ndarray, actions: np.ndarray) -> None:
        """Play one action in each position, in place. `NO_ACTION` skips that game."""
        kernels.play(positions, self.size, np.ascontiguousarray(actions, np.int64))

    def scores(self, positions: np.ndarray) -> np.ndarray:
        """Return each seat's points, shaped (games, seats)."""
        out = np.empty((len(positions), len(SEATS)), np.int64)
        kernels.fill_scores(positions, out)
        return out

    def features(self, positions: np.ndarray, dtype: type = np.float32) -> np.ndarray:
        """Return the mover's features, shaped (games, features, actions), zero where illegal."""
        out = np.zeros((len(positions), NUM_FEATURES, self.size**2), dtype)
        kernels.fill_features(self._work.copy(), positions, self.size, self._divisors, out)
        return out

    def planes(self, positions: np.ndarray) -> np.ndarray:
        """Return a network's input as the mover sees it, shaped (games, rows, columns, planes)."""
        out = np.empty((len(positions), self.size, self.size, kernels.PLANES), np.uint8)
        kernels.fill_planes(self._work.copy(), positions, self.size, out)
        return out

    def choose(
        self,
        positions: np.ndarray,
        tables: CompiledTable | list[CompiledTable],
        seeds: np.ndarray,
        which: np.ndarray | None = None,
    ) -> np.ndarray:
        """Return a table's move in each position, or `NO_ACTION` where the game is over.

        `seeds` holds the mover's random seed in each game. With a list of tables, `which` holds the
        index of the one that moves in each game.
        """
        packed = self._pack_tables(tables if isinstance(tables, list) else [tables])
        which = np.zeros(len(positions), np.int64) if which is None else which
        seeds = np.ascontiguousarray(seeds, np.int64)
        actions = np.empty(len(positions), np.int64)
        kernels.choose(*self._new_scratch(), positions, self.size, *packed, which, seeds, actions)
        return actions

    def play_out(
        self,
        positions: np.ndarray,
        first: CompiledTable,
        second: CompiledTable,
        seeds: np.ndarray,
        opening_plies: int,
    ) -> np.ndarray:
        """Finish every game in place, with the table `first` in seat 0 and `second` in seat 1.

        `seeds` has a row of `game_seeds` for each game. Plies below `opening_plies` are played at
        random. Return the moves as (games, plies), with `NO_ACTION` at plies played before this
        call.
        """
        packed = self._pack_tables([first, second])
        moves = np.full((len(positions), self.size**2), NO_ACTION, np.int8)
        seeds = np.ascontiguousarray(seeds, np.int64)
        kernels.play_out(
            *self._new_scratch(), positions, self.size, *packed, seeds, opening_plies, moves
        )
        return moves

    def solve(self, positions: np.ndarray, budget: int | None = None) -> np.ndarray:
        """Return the first seat's final lead in points in each position, under perfect play.

        Raise `InputError` if one position needs a search of more than `budget` nodes. None stands
        for the solver's default.
        """
        return solver.solve(np.ascontiguousarray(positions), self.size, budget)

    def _new_scratch(self) -> tuple[np.ndarray, np.ndarray]:
        """Return a kernel's `work` and `scores` buffers, new so threads can share the engine."""
        return self._work.copy(), np.empty(SQUARES, np.int64)

    def _pack_tables(self, tables: list[CompiledTable]) -> tuple[np.ndarray, np.ndarray]:
        """Return the tables' weights and temperatures in one array, and their `switch` plies.

        The first array is shaped (tables, phases, features + 1), with the temperature last. The
        kernels multiply weights by whole counts and not by fractions, so everything is rescaled to
        the features' common denominator. That divides `FEATURE_SCALE`, so the moves chosen are the
        same as without the engine.
        """
        packed = np.empty((len(tables), PHASES, kernels.TABLE_COLUMNS))
        packed[..., :NUM_FEATURES] = np.array([table.weights for table in tables])
        packed[..., kernels.TEMPERATURE_COLUMN] = np.array([table.temperatures for table in tables])
        packed *= np.append(self._scale // self._divisors, self._scale)
        return packed, np.array([table.switch for table in tables], np.int64)


def _occupied(positions: np.ndarray) -> np.ndarray:
    """Return the bitboard of both seats' cells in each position."""
    return positions[:, FIRST] | positions[:, SECOND]
