"""Counting how often each row of a weights table comes into play during a batch of games.

A table scores each legal action by a weighted sum, and a *row* is one feature with its weight. A
*decision* is a turn with more than one legal action.
"""

from collections.abc import Sequence

import numpy as np

from ...agents.core import Agent, ManneredAgent
from ...agents.tables import TableAgent
from ...envs.core import FEATURE_SCALE, Game, State
from .tally import RowTotals, Tally

_BUFFERED_DECISIONS = 256
"""This many decisions are counted at once. One at a time, numpy would cost more than the game."""
_PHASES = 2
"""A table has one set of weights for the opening, and one for the endgame."""
_SAFE_INT64 = 2**62


class RowCounter:
    """Counts each row's use into `tally`. Call `watch` before each move, and `flush` at the end.

    A row is *offered* when its feature is not 0 for some legal action, and *chosen* when it is not
    0 for the action played. It *decides* when, without it, other actions would have had the best
    score. `agents` is by seat. The first `opening_plies` moves of a game are random, and are not
    counted.
    """

    def __init__(
        self, game: Game, agents: Sequence[Agent], opening_plies: int, tally: Tally
    ) -> None:
        self._row_names, self._opening_plies, self._tally = game.features, opening_plies, tally
        agents = [agent.in_seat(seat) for seat, agent in enumerate(agents)]
        scorers = [agent.scorer if isinstance(agent, ManneredAgent) else agent for agent in agents]
        tables = [each.linear if isinstance(each, TableAgent) else None for each in scorers]
        no_weights = np.zeros((_PHASES, len(self._row_names)), np.int64)
        self._weight_sets = np.concatenate(
            [no_weights if table is None else table.weights for table in tables]
        )
        """The shape is (seats × phases, rows)."""
        self._endgame_plies = [0 if table is None else table.switch for table in tables]
        self._buffer: list[tuple[np.ndarray, int, int]] = []
        """Each decision has its actions' features, the chosen one's index, and its weight set."""
        tally.add_rows(dict.fromkeys(self._row_names, RowTotals()), decisions=0)

    def watch(self, state: State, ply: int, action: int) -> None:
        """Record that `action` is about to be played, unless it is forced or a random move."""
        if ply < self._opening_plies or not self._row_names:
            return
        legal, seat = list(state.legal_actions()), state.to_move() or 0
        if len(legal) > 1:
            weight_set = _PHASES * seat + (ply >= self._endgame_plies[seat])
            features = np.array(state.action_features(), float)
            self._buffer.append((features, legal.index(action), weight_set))
            if len(self._buffer) == _BUFFERED_DECISIONS:
                self.flush()

    def flush(self) -> None:
        """Count the recorded decisions into the tally, and empty the buffer."""
        if not self._buffer:
            return
        feature_blocks, chosen_indices, weight_sets = zip(*self._buffer, strict=True)
        self._buffer = []

        # Stack the legal actions of all decisions, into arrays of shape (actions, rows).
        action_counts = np.array([len(block) for block in feature_blocks])
        starts = np.cumsum(action_counts) - action_counts
        features = np.rint(np.concatenate(feature_blocks) * FEATURE_SCALE)
        weights = self._weight_sets[np.repeat(weight_sets, action_counts)]

        # Score each action exactly, with Python's integers if 64 bits might overflow.
        if np.abs(features).max() * np.abs(self._weight_sets).sum(axis=1).max() < _SAFE_INT64:
            points = features.astype(np.int64) * weights
        else:
            points = np.frompyfunc(int, 1, 1)(features) * weights.astype(object)
        scores = points.sum(axis=1, keepdims=True)

        def is_best(values: np.ndarray) -> np.ndarray:
            """Return whether each value is the highest in its column among its decision's actions.

            `values` has a line for each legal action of each recorded decision.
            """
            return values == np.repeat(np.maximum.reduceat(values, starts), action_counts, axis=0)

        def count_decisions(marks: np.ndarray) -> list[int]:
            """Count, for each column of `marks`, the decisions in which any action is marked."""
            return np.logical_or.reduceat(marks, starts).sum(axis=0).tolist()

        offered = count_decisions(features != 0)
        chosen = (features[starts + chosen_indices] != 0).sum(axis=0).tolist()
        scores_without_row = scores - points
        decided = count_decisions(is_best(scores) != is_best(scores_without_row))
        totals = map(RowTotals, offered, chosen, decided)
        self._tally.add_rows(dict(zip(self._row_names, totals, strict=True)), len(feature_blocks))
