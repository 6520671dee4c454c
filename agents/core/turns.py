"""A batch of games in which the same seat is to move, and picking a move in each from scores."""

from collections.abc import Callable, Sequence
from operator import getitem
from typing import NamedTuple

import numpy as np

from ...envs.core import Batch, LegalActions, Positions, State


class Turns(NamedTuple):
    """Games that are played in lockstep, all at the same ply and with the same seat to move."""

    batch: Batch
    positions: Positions
    seat: int
    legal: LegalActions
    seeds: Sequence[int]
    """The seat to move has its own seed in each game."""
    ply: int

    @classmethod
    def single(cls, batch: Batch, state: State, seed: int, ply: int) -> "Turns":
        """Return the `Turns` of the one game `state`, whose mover has the random seed `seed`.

        `batch` is the game's interface for reading and playing many positions at once.
        """
        positions = [batch.position(state)]
        return cls(batch, positions, state.to_move() or 0, batch.legal(positions), [seed], ply)

    def with_own_lists(self) -> "Turns":
        """Return a copy whose `legal` outlasts moves that are tried, as a batch's lists may not."""
        return self._replace(legal=[list(actions) for actions in self.legal])

    def subset(self, rows: Sequence[int]) -> "Turns":
        """Return the `Turns` of only the games at the indices `rows`."""
        return self._replace(
            positions=[self.positions[row] for row in rows],
            legal=[self.legal[row] for row in rows],
            seeds=[self.seeds[row] for row in rows],
        )

    def choose_unless_forced(self, choose: Callable[["Turns"], list[int]]) -> list[int]:
        """Return an action for each game. `choose` sees only the games that offer a choice."""
        chosen = [actions[0] for actions in self.legal]
        if rows := [row for row, actions in enumerate(self.legal) if len(actions) > 1]:
            for row, action in zip(rows, choose(self.subset(rows)), strict=True):
                chosen[row] = action
        return chosen

    def pick(self, scores: np.ndarray, temperature: int, reach: int | None = None) -> list[int]:
        """Return an action for each game, sampled as `pick_indices` describes.

        `scores` (int64, may be overwritten) has a score for each legal action, game after game.
        """
        counts, seeds = [*map(len, self.legal)], np.array(self.seeds)
        picked = pick_indices(scores, counts, temperature, seeds, self.ply, reach)
        return list(map(getitem, self.legal, picked.tolist()))


def pick_indices(
    scores: np.ndarray,
    counts: Sequence[int] | np.ndarray,
    temperature: int,
    seeds: np.ndarray,
    ply: int,
    reach: int | None,
) -> np.ndarray:
    """Sample a move in each game, and return its index among that game's legal actions.

    `scores` (int64, may be overwritten) holds `counts[i]` scores for game i, game after game. The
    move is drawn from a softmax at `temperature`, or from the best at 0, by the game's seed and
    `ply`. If `reach` is given, a few near-best scores, at most that far behind, are first raised to
    the best (`sampling.level_near_best`). Both numbers are in the units of the scores.
    """
    # Imported here so that importing a player does not load the compiler.
    from ...envs.core.picking.sampling_kernels import level_each, pick_each

    starts, picked = np.append(0, np.cumsum(counts)), np.empty(len(counts), np.int64)
    if starts[-1] != len(scores):
        raise ValueError("there must be one score for each legal action")
    if reach is not None:
        level_each(scores, starts, reach, np.empty_like(scores))
    pick_each(scores, starts, temperature, np.ascontiguousarray(seeds, np.int64), ply, picked)
    return picked


def pick_actions(
    scores: np.ndarray,
    legal: np.ndarray,
    temperature: int,
    seeds: np.ndarray,
    ply: int,
    reach: int | None,
) -> np.ndarray:
    """Return an action's number for each game, sampled as `pick_indices` describes.

    Here `scores` and the mask `legal` cover all actions, in the shape (games, actions).
    """
    counts = legal.sum(axis=1)
    picked = pick_indices(scores[legal], counts, temperature, seeds, ply, reach)
    _, legal_actions = np.nonzero(legal)
    starts = np.cumsum(counts) - counts
    return legal_actions[starts + picked]
