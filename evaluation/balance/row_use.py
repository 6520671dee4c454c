"""How often each row of the table comes into play."""

from collections.abc import Sequence

import numpy as np

from ...agents.core import Agent
from ...agents.tables import TableAgent
from ...envs.core import FEATURE_SCALE, Game, State
from .tally import Tally

_HELD = 256
"""Decisions counted in one go. One at a time, numpy would cost more than the game."""


class RowUse:
    """Give `watch` to `batch_games`, and call `flush` after the last game.

    A row is *offered* when it is not 0 for some legal action, and *chosen* when it is not 0 for
    the action played. It *decides* when, without it, other actions would have had the best score.
    """

    def __init__(self, game: Game, agents: Sequence[Agent], opening: int, tally: Tally) -> None:
        self._names, self._opening, self._tally = game.features, opening, tally
        agents = [agent.in_seat(seat) for seat, agent in enumerate(agents)]
        tables = [a.linear if isinstance(a, TableAgent) else None for a in agents]
        nothing = np.zeros((2, len(self._names)), np.int64)
        self._weights = np.concatenate([nothing if t is None else t.weights for t in tables])
        self._switches = [0 if table is None else table.switch for table in tables]
        self._held: list[tuple[np.ndarray, int, int]] = []
        tally.count_rows(dict.fromkeys(self._names, (0, 0, 0)), 0)

    def watch(self, state: State, ply: int, action: int) -> None:
        if ply < self._opening or not self._names:
            return
        legal, seat = list(state.legal_actions()), state.to_move() or 0
        if len(legal) > 1:
            phase = 2 * seat + (ply >= self._switches[seat])
            self._held.append(
                (np.array(state.action_features(), float), legal.index(action), phase)
            )
            if len(self._held) == _HELD:
                self.flush()

    def flush(self) -> None:
        if not self._held:
            return
        blocks, picks, phases = zip(*self._held, strict=True)
        self._held = []
        sizes = np.array([len(block) for block in blocks])
        starts = np.cumsum(sizes) - sizes
        features = np.rint(np.concatenate(blocks) * FEATURE_SCALE)
        weights = self._weights[np.repeat(phases, sizes)]
        if np.abs(features).max() * np.abs(self._weights).sum(axis=1).max() < 2**62:
            points = features.astype(np.int64) * weights
        else:
            points = np.frompyfunc(int, 1, 1)(features) * weights.astype(object)
        scores = points.sum(axis=1, keepdims=True)

        def best(values: np.ndarray) -> np.ndarray:
            return values == np.repeat(np.maximum.reduceat(values, starts), sizes, axis=0)

        def decisions(marks: np.ndarray) -> list[int]:
            return np.logical_or.reduceat(marks, starts).sum(axis=0).tolist()

        chosen = (features[starts + picks] != 0).sum(axis=0).tolist()
        decided = decisions(best(scores) != best(scores - points))
        counts = zip(decisions(features != 0), chosen, decided, strict=True)
        self._tally.count_rows(dict(zip(self._names, counts, strict=True)), len(blocks))
