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

from ...agents.encoding.levels import FULL
from ...agents.networks import (
    DenseNetwork,
    Layers,
    Payoff,
    head_rows,
    is_exact,
    layer_arrays,
    layers_from,
)
from ...envs.core import Game, derive
from ...evaluation.running import Pool
from ..optimiser import Optimiser
from .fitting import dense_optimiser, fit_lessons
from .late_actions import LateActions
from .model import DenseModel
from .plan import Plan
from .self_play import Lessons, play_lessons
from .settings import SelfPlaySettings
from .survey import Survey

_CHANNELS = 256
_FIRST_SPREAD, _LEAST_SPREAD = 0.2, 0.005
"""A new network's values are all alike, which says nothing of the game."""


@dataclass(frozen=True)
class _Standing:
    """What a generation is played with."""

    layers: list[Layers]
    late: list[LateActions]
    spread: float


class SelfPlay:
    def __init__(
        self,
        games: Sequence[Game],
        surveys: Sequence[Survey],
        payoff: Payoff,
        settings: SelfPlaySettings,
        plan: Plan,
    ) -> None:
        torch.set_num_threads(1)  # Results change with it, so `fit_lessons` has threads of its own.
        self.games, self.surveys, self.settings, self.plan = games, surveys, settings, plan
        self.payoff, encodings = payoff, [survey.encoding for survey in surveys]
        self._stages = [
            cloudpickle.dumps((game, encoding, self.payoff))
            for game, encoding in zip(games, encodings, strict=True)
        ]
        late = [LateActions()] * len(games)
        self._optimiser = self._new_optimiser(late)
        self._now = self._before = self._standing(late, _FIRST_SPREAD)
        self._playing: list[list[Callable[[], Lessons]]] = []
        self.done = self.positions = 0

    def _new_optimiser(self, late: Sequence[LateActions]) -> Optimiser[DenseModel]:
        encodings, rows = [s.encoding for s in self.surveys], [each.rows for each in late]
        seed = derive(self.settings.seed, "start")
        return dense_optimiser(DenseModel(encodings, rows, _CHANNELS, self.settings.blocks, seed))

    def _standing(self, late: list[LateActions], spread: float) -> _Standing:
        return _Standing(self._optimiser.average.quantized(), late, spread)

    @property
    def late_actions(self) -> list[LateActions]:
        """By board."""
        return self._now.late

    def settle(self) -> None:
        """Start lowering the learning rate at the next generation that has not been scheduled."""
        self.plan = replace(self.plan, settle_from=self.plan.settle_from or self.done + 1)

    def network(self) -> DenseNetwork:
        game, now = self.games[0], self._now
        parts = zip(self.games, self.surveys, now.layers, now.late, strict=True)
        boards = {
            str(each.board): late.finished(survey.encoding, layers)
            for each, survey, layers, late in parts
        }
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
        self._before, self._now = self._now, self._standing(self._give_rows(boards), spread)
        fresh = sum(len(part.order) for part in boards)
        self.done, self.positions = self.done + 1, self.positions + fresh
        plies = fresh / (self.plan.games * len(boards))
        return figures | {"plies": plies, "spread": spread, "learning_rate": rate}

    def _give_rows(self, boards: Sequence[Lessons]) -> list[LateActions]:
        """Give a row to each action that was made without one, and grow the heads to fit."""
        parts = zip(self._now.late, boards, self.surveys, strict=True)
        late = [old.extended(lessons.rowless, survey.encoding) for old, lessons, survey in parts]
        if [each.rows for each in late] != [each.rows for each in self._now.late]:
            learned, self._optimiser = self._optimiser.arrays(), self._new_optimiser(late)
            grown = {name: np.zeros_like(a) for name, a in self._optimiser.arrays().items()}
            for name, array in learned.items():
                grown[name][tuple(map(slice, array.shape))] = array
            self._optimiser.restore(grown)
        return late

    def _play(
        self, pool: Pool, jobs: int, generation: int, standing: _Standing
    ) -> list[list[Callable[[], Lessons]]]:
        seed, games = derive(self.settings.seed, f"generation {generation}"), self.plan.games
        step, hidden = -(-games * len(self.games) // jobs), self.games[0].hidden_information
        boards = []
        stages = zip(self._stages, self.surveys, standing.layers, standing.late, strict=True)
        for stage, survey, layers, late in stages:
            regime = self.plan.regime(generation, survey, standing.spread, hidden)
            job = partial(play_lessons, stage, layers, late, regime, seed)
            parts = (range(games)[first : first + step] for first in range(0, games, step))
            boards.append([pool.submit(partial(job, part)) for part in parts])
        return boards

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs."""
        arrays = self._optimiser.arrays()
        for number, layers in enumerate(self._before.layers):
            arrays |= layer_arrays(layers, f"before_{number}/")
        counts, spreads = [self.done, self.positions], [self._before.spread, self._now.spread]
        late_before = np.array([len(each.keys) for each in self._before.late])
        figures = {"counts": np.array(counts), "spreads": np.array(spreads)}
        return arrays | figures | {"late_before": late_before}

    def restore(self, arrays: Mapping[str, np.ndarray], late: list[LateActions]) -> None:
        """From what `arrays` and `late_actions` gave."""
        self._optimiser = self._new_optimiser(late)
        self._optimiser.restore(arrays)
        self.done, self.positions = map(int, arrays["counts"])
        before, now = map(float, arrays["spreads"])
        layers = [
            layers_from(arrays, self.settings.blocks, f"before_{number}/")
            for number in range(len(self.games))
        ]
        counts = arrays.get("late_before", [0] * len(late))
        late_before = [LateActions(each.keys[:n]) for each, n in zip(late, counts, strict=True)]
        faults = (
            each.fault(1, s.encoding.width, 2 * (head_rows(s.encoding) + own.rows), FULL)
            for s, each, own in zip(self.surveys, layers, late_before, strict=True)
        )
        if fault := next(
            filter(None, faults), "" if min(before, now) > 0 else "a spread is not positive"
        ):
            raise ValueError(fault)
        self._before = _Standing(layers, late_before, before)
        self._now = self._standing(late, now)
