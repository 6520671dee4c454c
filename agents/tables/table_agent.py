"""The one scorer that every game uses."""

from collections.abc import Sequence

import numpy as np

from ...envs.core import (
    FEATURE_SCALE,
    WEIGHT_SCALE,
    Engine,
    Linear,
    State,
    check_features,
    draw,
    draws,
    levelled,
    pick,
)
from ..core import Agent, Turns, pick_actions, reach_at

COMPILED_SCORES = 2**53
"""Below this, the softmax stays within 64 bits."""
_COLD_SCORES = 2**61
"""With no temperature, only their differences need to."""


class TableAgent(Agent):
    """Scores in fixed point, so that a tie is a tie on every machine."""

    trusted = in_step = True

    def __init__(self, linear: Linear, variety: int = 0, engine: Engine | None = None) -> None:
        self.linear, self._variety, self._engine = linear, variety, engine
        self.compiled = linear if not variety else self._choose_in_engine if engine else None
        self._temperatures = [t * FEATURE_SCALE for t in linear.temperatures.tolist()]
        self._reach = int(np.abs(linear.weights).sum(axis=1).max())
        if variety and self._reach * FEATURE_SCALE >= COMPILED_SCORES:
            self.compiled = None
        self.is_uniform = not self._reach and not any(self._temperatures)

    def exact_scores(self, state: State, ply: int) -> list[int]:
        """Each legal action's score × WEIGHT_SCALE × FEATURE_SCALE."""
        if not self._reach:
            return [0] * len(state.legal_actions())
        weights = self.linear.weights[int(ply >= self.linear.switch)]
        features = np.rint(np.asarray(state.action_features(), float) * FEATURE_SCALE)
        check_features(features, len(state.legal_actions()), len(weights))
        if float(np.abs(features).max()) * self._reach < 2**62:
            return (features.astype(np.int64) @ weights).tolist()
        exact = weights.tolist()
        return [sum(int(f) * w for f, w in zip(row, exact, strict=True)) for row in features]

    def as_picked(self, scores: list[int], ply: int) -> list[int]:
        """With variety, near-best moves count as best."""
        return scores if reach_at(ply, self._variety) is None else levelled(scores)

    def exact_temperature(self, ply: int) -> int:
        """The temperature in the units of `exact_scores`."""
        return self._temperatures[ply >= self.linear.switch]

    def score_action(self, state: State, action: int, ply: int = 0) -> float:
        """The sum of weight × feature for one legal action. `ply` matters only past a switch."""
        index = list(state.legal_actions()).index(action)
        return self.exact_scores(state, ply)[index] / (WEIGHT_SCALE * FEATURE_SCALE)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        legal, ply = state.legal_actions(), len(moves)
        if self.is_uniform:
            return legal[draw(seed, ply) % len(legal)]
        scores = self.as_picked(self.exact_scores(state, ply), ply)
        return legal[pick(scores, self.exact_temperature(ply), draw(seed, ply))]

    def choose_actions(self, turns: Turns) -> list[int]:
        ply, batch = turns.ply, turns.batch
        if self.is_uniform:
            drawn = zip(turns.legal, draws(np.array(turns.seeds), ply).tolist(), strict=True)
            return [legal[number % len(legal)] for legal, number in drawn]
        if self._reach:
            features = np.rint(batch.features(turns.positions, turns.legal) * FEATURE_SCALE)
            most = COMPILED_SCORES if self.exact_temperature(ply) else _COLD_SCORES
            if float(np.abs(features).max()) * self._reach < most:
                scores = (
                    features.astype(np.int64) @ self.linear.weights[int(ply >= self.linear.switch)]
                )
                return turns.pick(scores, self.exact_temperature(ply), reach_at(ply, self._variety))
        states = zip(map(batch.state, turns.positions), turns.seeds, strict=True)
        return [self.choose_action(state, seed, range(ply)) for state, seed in states]

    def _choose_in_engine(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        assert self._engine
        if (reach := reach_at(ply, self._variety)) is None:
            return self._engine.choose(positions, self.linear, seeds)
        counts = np.rint(self._engine.features(positions).astype(float) * FEATURE_SCALE)
        weights = self.linear.weights[int(ply >= self.linear.switch)]
        scores, legal = weights @ counts.astype(np.int64), self._engine.legal(positions)
        return pick_actions(scores, legal, self.exact_temperature(ply), seeds, ply, reach)
