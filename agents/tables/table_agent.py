"""The agent that plays a weights table, which scores each move as a sum of weight × feature.

`ply` is the number of moves so far, and decides between the table's opening and endgame weights.
With variety, a player draws its first `variety` moves from the near-best ones. An engine is a
game's rules in compiled code, whose `positions` are an array with a row for each game.
"""

from collections.abc import Sequence

import numpy as np

from ...envs.core import (
    FEATURE_SCALE,
    WEIGHT_SCALE,
    CompiledTable,
    Engine,
    State,
    check_features,
    draw,
    draws,
    level_near_best,
    pick,
    random_action,
)
from ..core import ScoringAgent, Turns, by_game, pick_actions, variety_reach

COMPILED_SCORES = 2**53
"""The compiled softmax stays within 64 bits for scores below this."""
_GREEDY_SCORES = 2**61
"""With no temperature, scores below this will do, since only their differences must fit."""
_INT64_SCORES = 2**62
"""Scores below this are summed in int64, and larger ones in Python's integers."""


class TableAgent(ScoringAgent):
    """An agent that scores moves in fixed point, so that a tie is a tie on every machine."""

    trusted = in_step = True

    def __init__(
        self, linear: CompiledTable, variety: int = 0, engine: Engine | None = None
    ) -> None:
        """Prepare to play by `linear`, the table's weights and temperatures as integers.

        `engine` lets a table with `variety` play in compiled code. Other tables do not use it.
        """
        self.linear, self._variety, self._engine = linear, variety, engine
        self.compiled = linear if not variety else self._choose_in_engine if engine else None
        self._temperatures = [t * FEATURE_SCALE for t in linear.temperatures.tolist()]
        self._weight_norm = int(np.abs(linear.weights).sum(axis=1).max())
        """No score exceeds this L1 norm of the weights times the largest feature."""
        if variety and self._weight_norm * FEATURE_SCALE >= COMPILED_SCORES:
            self.compiled = None
        self.is_uniform = not self._weight_norm and not any(self._temperatures)
        """A table with no weights and no temperature is the random player."""

    def exact_weights(self, ply: int) -> np.ndarray:
        """Return the weights that apply at `ply`, in millionths, one for each feature."""
        return self.linear.weights[int(ply >= self.linear.switch)]

    def exact_scores(self, state: State, ply: int) -> list[int]:
        """Return each legal action's score for the mover, times WEIGHT_SCALE × FEATURE_SCALE."""
        if not self._weight_norm:
            return [0] * len(state.legal_actions())
        weights = self.exact_weights(ply)
        features = np.rint(np.asarray(state.action_features(), float) * FEATURE_SCALE)
        check_features(features, len(state.legal_actions()), len(weights))
        if float(np.abs(features).max()) * self._weight_norm < _INT64_SCORES:
            return (features.astype(np.int64) @ weights).tolist()
        exact = weights.tolist()
        return [sum(int(f) * w for f, w in zip(row, exact, strict=True)) for row in features]

    def with_variety(self, scores: list[int], ply: int) -> list[int]:
        """Return `scores` with the near-best raised to the best, if variety applies at `ply`."""
        return scores if variety_reach(ply, self._variety) is None else level_near_best(scores)

    def exact_temperature(self, ply: int) -> int:
        """Return the temperature at `ply`, in the units of `exact_scores`."""
        return self._temperatures[ply >= self.linear.switch]

    def score_action(self, state: State, action: int, ply: int = 0) -> float:
        """Return the sum of weight × feature for one legal action.

        `ply` matters only for a table that switches to an endgame.
        """
        index = list(state.legal_actions()).index(action)
        return self.exact_scores(state, ply)[index] / (WEIGHT_SCALE * FEATURE_SCALE)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the best action, or one sampled at the table's temperature. The seed breaks
        ties.
        """
        legal, ply = state.legal_actions(), len(moves)
        if self.is_uniform:
            return random_action(legal, seed, ply)
        return legal[self.pick_index(self.exact_scores(state, ply), seed, ply)]

    def pick_index(self, scores: list[int], seed: int, ply: int) -> int:
        """Return the index of the `exact_scores` entry that the table picks at `ply`."""
        return pick(self.with_variety(scores, ply), self.exact_temperature(ply), draw(seed, ply))

    def move_scores(self, turns: Turns) -> list[list[int]]:
        """Return the `exact_scores` of each game."""
        if (scores := self._scores_at_once(turns)) is not None:
            return by_game(scores.tolist(), turns.legal)
        return [self.exact_scores(turns.batch.state(each), turns.ply) for each in turns.positions]

    def _scores_at_once(self, turns: Turns) -> np.ndarray | None:
        """Return all games' `exact_scores` as int64, or None if they are all 0 or may not fit."""
        if not self._weight_norm:
            return None
        features = np.rint(turns.batch.features(turns.positions, turns.legal) * FEATURE_SCALE)
        limit = COMPILED_SCORES if self.exact_temperature(turns.ply) else _GREEDY_SCORES
        if float(np.abs(features).max()) * self._weight_norm >= limit:
            return None
        return features.astype(np.int64) @ self.exact_weights(turns.ply)

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action in each game, scoring all games at once where the scores fit int64."""
        ply, batch = turns.ply, turns.batch
        if self.is_uniform:
            # These are the moves of `random_action`, with all the games' numbers drawn at once.
            drawn = zip(turns.legal, draws(np.array(turns.seeds), ply).tolist(), strict=True)
            return [legal[number % len(legal)] for legal, number in drawn]
        if (scores := self._scores_at_once(turns)) is not None:
            reach = variety_reach(ply, self._variety)
            return turns.pick(scores, self.exact_temperature(ply), reach)
        states = zip(map(batch.state, turns.positions), turns.seeds, strict=True)
        return [self.choose_action(state, seed, range(ply)) for state, seed in states]

    def _choose_in_engine(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        """Return the action in each of `positions`, with variety. `seeds` are the movers'."""
        assert self._engine
        if (reach := variety_reach(ply, self._variety)) is None:
            return self._engine.choose(positions, self.linear, seeds)
        features = np.rint(self._engine.features(positions).astype(float) * FEATURE_SCALE)
        scores = self.exact_weights(ply) @ features.astype(np.int64)
        legal = self._engine.legal(positions)
        return pick_actions(scores, legal, self.exact_temperature(ply), seeds, ply, reach)
