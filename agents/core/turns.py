"""Games in step in which it is one player's turn."""

from collections.abc import Sequence
from operator import getitem
from typing import NamedTuple

import numpy as np

from ...envs.core import Batch, Legal, Positions, State


class Turns(NamedTuple):
    batch: Batch
    positions: Positions
    seat: int
    legal: Legal
    seeds: Sequence[int]
    """The seat's own, in each game."""
    ply: int

    @classmethod
    def one(cls, batch: Batch, state: State, seed: int, ply: int) -> "Turns":
        positions = [batch.position(state)]
        return cls(batch, positions, state.to_move() or 0, batch.legal(positions), [seed], ply)

    def only(self, rows: Sequence[int]) -> "Turns":
        parts = {
            name: [getattr(self, name)[r] for r in rows] for name in ("positions", "legal", "seeds")
        }
        return self._replace(**parts)

    def pick(self, scores: np.ndarray, temperature: int) -> list[int]:
        """As `sampling.pick` in each game. `scores` (int64, overwritten) lie end to end."""
        from ...envs.core.sampling_kernels import pick_each

        starts, picked = np.cumsum([0, *map(len, self.legal)]), np.empty(len(self.legal), np.int64)
        if starts[-1] != len(scores):
            raise ValueError("there must be one score for each legal action")
        pick_each(scores, starts, temperature, np.array(self.seeds, np.int64), self.ply, picked)
        return list(map(getitem, self.legal, picked.tolist()))
