"""Cell Division's compiled path: arrays in and out of the kernels."""

from typing import Any

import numpy as np

from ..core import Engine, Linear
from . import kernels, solver
from .features import COUNT, common_divisor, divisors, new_work


class CellDivisionEngine(Engine):
    """A position is two bitboards: the first player's cells and the second player's."""

    solvable_plies = 16
    plane_scales = tuple(divisors(1).tolist())

    def __init__(self, size: int) -> None:
        self.size = size
        self.squares = np.array([8 * row + col for row in range(size) for col in range(size)])
        self._divisors = divisors(size)
        self._scale = common_divisor(size)
        self._work = new_work(size)

    def start(self, count: int) -> np.ndarray:
        return np.zeros((count, 2), np.int64)

    def position(self, state: Any) -> np.ndarray:
        return state.position.copy()

    def plies(self, positions: np.ndarray) -> np.ndarray:
        return np.bitwise_count((positions[:, 0] | positions[:, 1]).view(np.uint64)).astype(int)

    def legal(self, positions: np.ndarray) -> np.ndarray:
        free = ~(positions[:, 0] | positions[:, 1])
        bits = np.unpackbits(free.view(np.uint8), bitorder="little").reshape(-1, 64)
        return np.take(bits, self.squares, axis=1).view(bool)

    def play(self, positions: np.ndarray, actions: np.ndarray) -> None:
        kernels.play(positions, self.size, np.ascontiguousarray(actions, np.int64))

    def scores(self, positions: np.ndarray) -> np.ndarray:
        out = np.empty((len(positions), 2), np.int64)
        kernels.totals(positions, out)
        return out

    def features(self, positions: np.ndarray, dtype: type = np.float32) -> np.ndarray:
        out = np.zeros((len(positions), COUNT, self.size**2), dtype)
        kernels.features(self._work.copy(), positions, self.size, self._divisors, out)
        return out

    def planes(self, positions: np.ndarray) -> np.ndarray:
        out = np.empty((len(positions), self.size, self.size, kernels.PLANES), np.uint8)
        kernels.planes(self._work.copy(), positions, self.size, out)
        return out

    def choose(
        self, positions: np.ndarray, tables: Linear | list[Linear], seeds: np.ndarray,
        which: np.ndarray | None = None,
    ) -> np.ndarray:  # fmt: skip
        packed = self._pack(tables if isinstance(tables, list) else [tables])
        which = np.zeros(len(positions), np.int64) if which is None else which
        seeds = np.ascontiguousarray(seeds, np.int64)
        actions = np.empty(len(positions), np.int64)
        kernels.choose(*self._buffers(), positions, self.size, *packed, which, seeds, actions)
        return actions

    def play_out(
        self, positions: np.ndarray, first: Linear, second: Linear, seeds: np.ndarray,
        opening_plies: int,
    ) -> np.ndarray:  # fmt: skip
        packed = self._pack([first, second])
        moves = np.full((len(positions), self.size**2), -1, np.int8)
        seeds = np.ascontiguousarray(seeds, np.int64)
        kernels.play_out(
            *self._buffers(), positions, self.size, *packed, seeds, opening_plies, moves
        )
        return moves

    def solve(self, positions: np.ndarray, budget: int | None = None) -> np.ndarray:
        return solver.solve(np.ascontiguousarray(positions), self.size, budget)

    def _buffers(self) -> tuple[np.ndarray, np.ndarray]:
        """Fresh for each call, so that threads can share the engine."""
        return self._work.copy(), np.empty(64, np.int64)

    def _pack(self, tables: list[Linear]) -> tuple[np.ndarray, np.ndarray]:
        """Weights per count and temperatures, in one unit. It divides the scorer's own."""
        packed = np.empty((len(tables), 2, COUNT + 1))
        packed[..., :COUNT] = np.array([table.weights for table in tables])
        packed[..., COUNT] = np.array([table.temperatures for table in tables])
        packed *= np.append(self._scale // self._divisors, self._scale)
        return packed, np.array([table.switch for table in tables], np.int64)
