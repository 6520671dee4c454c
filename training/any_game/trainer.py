"""Generations of self-play: workers play the next while this process learns from the last.

A generation draws its chance from the run's seed and its own number, and is played by the network
as it stood two generations before. So the weights depend neither on the number of workers nor on
whether the run was resumed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import cloudpickle
import numpy as np
import torch

from ...agents.networks import Dense, DenseNetwork, Layers, is_exact, layer_arrays, layers_from
from ...envs.core import Game, derive
from ...evaluation.running import Pool
from .fitting import dense_optimiser, fit_lessons
from .model import DenseModel
from .plan import Plan
from .self_play import Lessons, play_lessons
from .settings import SelfPlaySettings
from .survey import Survey, payoff_of

_CHANNELS = 256
_FIRST_SPREAD, _LEAST_SPREAD = 0.2, 0.005
"""A new network's values are all alike, which says nothing of the game."""


@dataclass(frozen=True)
class _Standing:
    """What a generation is played with."""

    layers: list[Layers]
    spread: float


class SelfPlay:
    def __init__(
        self, games: Sequence[Game], surveys: Sequence[Survey], settings: SelfPlaySettings,
        plan: Plan,
    ) -> None:  # fmt: skip
        torch.set_num_threads(1)  # Results change with it, so `fit_lessons` has threads of its own.
        self.games, self.surveys, self.settings, self.plan = games, surveys, settings, plan
        self.payoff, encodings = payoff_of(games[0], surveys), [s.encoding for s in surveys]
        self._stages = [
            cloudpickle.dumps((game, encoding, self.payoff))
            for game, encoding in zip(games, encodings, strict=True)
        ]
        model = DenseModel(encodings, _CHANNELS, settings.blocks, derive(settings.seed, "start"))
        self._optimiser = dense_optimiser(model)
        self._now = self._before = _Standing(self._optimiser.average.quantized(), _FIRST_SPREAD)
        self._playing: list[list[Callable[[], Lessons]]] = []
        self.done = self.positions = 0

    def settle(self) -> None:
        """Begin to, with the first generation that is not yet being played."""
        self.plan = replace(self.plan, settle_from=self.plan.settle_from or self.done + 1)

    def network(self) -> DenseNetwork:
        game, parts = self.games[0], zip(self.games, self.surveys, self._now.layers, strict=True)
        boards = {str(g.board): Dense(survey.encoding, layers) for g, survey, layers in parts}
        # A player that never mixes its moves gives its secrets away. But in a long game, what
        # the policy still has of exploring would add up.
        plies = max(survey.plies for survey in self.surveys)
        temperature = round(10 / max(plies, 10), 2) if game.hidden_information else 0
        return DenseNetwork(game.name, game.version, boards, self.payoff, temperature)

    def advance(self, pool: Pool, jobs: int, each: Callable[..., Any]) -> dict[str, float]:
        """One generation, cut into `jobs`. `each` is a `map` on threads. Returns its figures."""
        playing = self._playing or self._play(pool, jobs, self.done, self._before)
        self._playing = self._play(pool, jobs, self.done + 1, self._now)
        boards = [Lessons.join([result() for result in results]) for results in playing]
        random = np.random.default_rng(derive(self.settings.seed, f"fit {self.done}"))
        usual = 0.02 if is_exact(self.games[0]) else 0.01
        rate = (self.settings.learning_rate or usual) * self.plan.rate(self.done)
        figures = fit_lessons(self._optimiser, boards, self.plan.reuse, rate, random, each)
        spreads = np.sort(np.concatenate([part.spreads[part.choices > 1] for part in boards]))
        spread = max(float(spreads.mean()) if len(spreads) else 0, _LEAST_SPREAD)
        spread = self._now.spread + 0.05 * (spread - self._now.spread)
        self._before, self._now = self._now, _Standing(self._optimiser.average.quantized(), spread)
        fresh = sum(len(part.order) for part in boards)
        self.done, self.positions = self.done + 1, self.positions + fresh
        plies = fresh / (self.plan.games * len(boards))
        return figures | {"plies": plies, "spread": spread, "learning_rate": rate}

    def _play(
        self, pool: Pool, jobs: int, generation: int, standing: _Standing
    ) -> list[list[Callable[[], Lessons]]]:
        seed, games = derive(self.settings.seed, f"generation {generation}"), self.plan.games
        step, hidden = -(-games * len(self.games) // jobs), self.games[0].hidden_information
        boards = []
        for stage, survey, layers in zip(self._stages, self.surveys, standing.layers, strict=True):
            regime = self.plan.regime(generation, survey, standing.spread, hidden)
            job = partial(play_lessons, stage, layers, regime, seed)
            parts = (range(games)[first : first + step] for first in range(0, games, step))
            boards.append([pool.submit(partial(job, part)) for part in parts])
        return boards

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs."""
        arrays = self._optimiser.arrays()
        for number, layers in enumerate(self._before.layers):
            arrays |= layer_arrays(layers, f"before_{number}/")
        counts, spreads = [self.done, self.positions], [self._before.spread, self._now.spread]
        return arrays | {"counts": np.array(counts), "spreads": np.array(spreads)}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._optimiser.restore(arrays)
        self.done, self.positions = map(int, arrays["counts"])
        before, now = map(float, arrays["spreads"])
        layers = [
            layers_from(arrays, self.settings.blocks, f"before_{number}/")
            for number in range(len(self.games))
        ]
        faults = (
            Dense(s.encoding, each).fault() for s, each in zip(self.surveys, layers, strict=True)
        )
        if fault := next(
            filter(None, faults), "" if min(before, now) > 0 else "a spread is not positive"
        ):
            raise ValueError(fault)
        self._before = _Standing(layers, before)
        self._now = _Standing(self._optimiser.average.quantized(), now)
