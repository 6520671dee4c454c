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

    def pick(self, scores: np.ndarray, temperature: int, reach: int | None = None) -> list[int]:
        """The action in each game. `scores` lie end to end."""
        counts, seeds = [*map(len, self.legal)], np.array(self.seeds)
        picked = pick_indices(scores, counts, temperature, seeds, self.ply, reach)
        return list(map(getitem, self.legal, picked.tolist()))


def pick_indices(
    scores: np.ndarray, counts: Sequence[int] | np.ndarray, temperature: int, seeds: np.ndarray,
    ply: int, reach: int | None,
) -> np.ndarray:  # fmt: skip
    """As `sampling.pick` in each game, and with a `reach`, after `sampling.levelled`.

    `scores` (int64, overwritten) lie end to end, with `counts` of them for each game.
    """
    from ...envs.core.sampling_kernels import level_each, pick_each

    starts, picked = np.append(0, np.cumsum(counts)), np.empty(len(counts), np.int64)
    if starts[-1] != len(scores):
        raise ValueError("there must be one score for each legal action")
    if reach is not None:
        level_each(scores, starts, reach, np.empty_like(scores))
    pick_each(scores, starts, temperature, np.ascontiguousarray(seeds, np.int64), ply, picked)
    return picked


def pick_actions(
    scores: np.ndarray, legal: np.ndarray, temperature: int, seeds: np.ndarray, ply: int,
    reach: int | None,
) -> np.ndarray:  # fmt: skip
    """The same for an engine, whose `scores` and `legal` are by (game, action)."""
    counts = legal.sum(axis=1)
    picked = pick_indices(scores[legal], counts, temperature, seeds, ply, reach)
    return np.nonzero(legal)[1][np.cumsum(counts) - counts + picked]
