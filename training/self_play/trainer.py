"""The generations of self-play: workers play the next one while this process learns from the last.

A generation draws its randomness from the run's seed and its own number, and is played by the
network as it stood two generations before. So the weights depend neither on the number of workers
nor on whether the run was resumed.

The network's head has a row of outputs for each action, and late actions are those that get theirs
only during training. The value spread is the standard deviation of a position's action values.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import cloudpickle
import numpy as np
import torch

from ...agents.core import is_exact
from ...agents.encoding.levels import INPUT_ONE
from ...agents.networks import (
    DenseNetwork,
    Layers,
    Payoff,
    head_rows,
    layer_arrays,
    layers_from,
)
from ...envs.core import Game, derive
from ...evaluation.running import Pool
from ..optimiser import Map, Optimiser
from .fitting import dense_optimiser, fit_samples
from .late_actions import OUTPUTS_PER_ROW, LateActions
from .model import DenseModel
from .plan import Plan
from .playing import Samples, play_samples
from .settings import SelfPlaySettings
from .survey import Survey

_CHANNELS = 256
"""Each hidden layer has this many units."""
_LEARNING_RATE, _NOISY_LEARNING_RATE = 0.02, 0.01
"""These are the default rates: the second is for a game with luck or hidden information."""
_FIRST_VALUE_SPREAD, _LEAST_VALUE_SPREAD = 0.2, 0.005
"""A new network's values are all alike, which says nothing of the game, so these stand in."""
_VALUE_SPREAD_SMOOTHING = 0.05
"""Each generation moves the running value spread this fraction of the way to its own."""
_SHORT_GAME_PLIES = 10
"""With hidden information, a game of up to this many plies is played at temperature 1."""

_PendingSamples = list[list[Callable[[], Samples]]]
"""For each board, the functions that wait for the results of its jobs."""


@dataclass(frozen=True)
class _Snapshot:
    """The network at one moment, in the form that workers play with. The lists are by board."""

    layers: list[Layers]
    late_actions: list[LateActions]
    value_spread: float
    """This is a running mean of the standard deviation of a position's action values."""


class SelfPlay:
    """The state of self-play between generations: the model, its optimiser and its snapshots."""

    def __init__(
        self,
        games: Sequence[Game],
        surveys: Sequence[Survey],
        payoff: Payoff,
        settings: SelfPlaySettings,
        plan: Plan,
    ) -> None:
        """Start with an untrained network, and limit torch to one thread.

        `games` and `surveys` give the game on each board, and what random play showed of it.
        `payoff` says what a win and a lead are worth.
        """
        torch.set_num_threads(1)  # Results change with it, so `fit_samples` has threads of its own.
        self.games, self.surveys, self.payoff = games, surveys, payoff
        self.settings, self.plan = settings, plan
        self._setups = [
            cloudpickle.dumps((game, survey.encoding, payoff))
            for game, survey in zip(games, surveys, strict=True)
        ]
        late_actions = [LateActions()] * len(games)
        self._optimiser = self._new_optimiser(late_actions)
        self._latest = self._previous = self._snapshot(late_actions, _FIRST_VALUE_SPREAD)
        self._pending: _PendingSamples = []
        self.done = 0
        """This many generations have been trained."""
        self.positions = 0
        """Those generations played this many positions."""

    def advance(self, pool: Pool, jobs: int, parallel_map: Map) -> dict[str, float]:
        """Train one generation, start the games of the next, and return the metrics.

        A generation's games are cut into about `jobs` jobs for `pool`. `parallel_map` is a `map`
        that may run the fitting on threads.
        """
        # Start the next generation's games, and then wait for this one's.
        pending = self._pending or self._submit_games(pool, jobs, self.done, self._previous)
        self._pending = self._submit_games(pool, jobs, self.done + 1, self._latest)
        samples = [Samples.join([result() for result in results]) for results in pending]

        # Fit the network to them.
        random = np.random.default_rng(derive(self.settings.seed, f"fit {self.done}"))
        default_rate = _LEARNING_RATE if is_exact(self.games[0]) else _NOISY_LEARNING_RATE
        first_rate = self.settings.learning_rate or default_rate
        rate = first_rate * self.plan.learning_rate_factor(self.done)
        metrics = fit_samples(self._optimiser, samples, self.plan.reuse, rate, random, parallel_map)

        # Take the snapshot that will play the generation after the next.
        value_spread = self._updated_value_spread(samples)
        late_actions = self._add_rows_for_new_actions(samples)
        self._previous, self._latest = self._latest, self._snapshot(late_actions, value_spread)

        new_positions = sum(len(each.inputs) for each in samples)
        self.done += 1
        self.positions += new_positions
        mean_plies = new_positions / (self.plan.games * len(samples))
        return metrics | {"plies": mean_plies, "spread": value_spread, "learning_rate": rate}

    def _submit_games(
        self, pool: Pool, jobs: int, generation: int, snapshot: _Snapshot
    ) -> _PendingSamples:
        """Start the jobs in which `snapshot` plays this generation's games, about `jobs` in all.

        Return, for each board, the functions that wait for their results.
        """
        seed, games = derive(self.settings.seed, f"generation {generation}"), range(self.plan.games)
        per_job = math.ceil(len(games) * len(self.games) / jobs)
        hidden_information = self.games[0].hidden_information
        pending = []
        for setup, survey, layers, late in zip(
            self._setups, self.surveys, snapshot.layers, snapshot.late_actions, strict=True
        ):
            config = self.plan.play_config(
                generation, survey, snapshot.value_spread, hidden_information
            )
            play = partial(play_samples, setup, layers, late, config, seed)
            groups = (games[first : first + per_job] for first in games[::per_job])
            pending.append([pool.submit(partial(play, group)) for group in groups])
        return pending

    def _updated_value_spread(self, samples: Sequence[Samples]) -> float:
        """Return the running value spread, moved towards its mean in these samples.

        Only positions with more than one legal move count.
        """
        spreads = np.concatenate([each.value_spreads[each.legal_counts > 1] for each in samples])
        # Sorting makes the rounding of the mean the same however the games were cut into jobs.
        mean = float(np.sort(spreads).mean()) if len(spreads) else 0
        old = self._latest.value_spread
        return old + _VALUE_SPREAD_SMOOTHING * (max(mean, _LEAST_VALUE_SPREAD) - old)

    def _add_rows_for_new_actions(self, samples: Sequence[Samples]) -> list[LateActions]:
        """Give rows to the moves in `samples` that had none, and return each board's late actions.

        If a head must grow for that, the model and its optimiser are replaced by larger copies.
        """
        late_actions = [
            late.extended(each.new_actions, survey.encoding)
            for late, each, survey in zip(self.late_actions, samples, self.surveys, strict=True)
        ]
        if [late.rows for late in late_actions] != [late.rows for late in self.late_actions]:
            # Copy the whole state into a larger model, whose new rows are 0.
            learned, self._optimiser = self._optimiser.arrays(), self._new_optimiser(late_actions)
            grown = {name: np.zeros_like(a) for name, a in self._optimiser.arrays().items()}
            for name, array in learned.items():
                grown[name][tuple(map(slice, array.shape))] = array
            self._optimiser.restore(grown)
        return late_actions

    def _new_optimiser(self, late_actions: Sequence[LateActions]) -> Optimiser[DenseModel]:
        """Return an untrained model with its optimiser, with room for these late actions."""
        model = DenseModel(
            encodings=[survey.encoding for survey in self.surveys],
            late_rows=[late.rows for late in late_actions],
            channels=_CHANNELS,
            blocks=self.settings.blocks,
            seed=derive(self.settings.seed, "start"),
        )
        return dense_optimiser(model)

    def _snapshot(self, late_actions: list[LateActions], value_spread: float) -> _Snapshot:
        """Return a snapshot of the averaged weights as they are now."""
        return _Snapshot(self._optimiser.average.quantized(), late_actions, value_spread)

    @property
    def late_actions(self) -> list[LateActions]:
        """Return, for each board, the actions that have been given rows during training."""
        return self._latest.late_actions

    def settle(self) -> None:
        """Have the learning rate fall and the policy sharpen, from the first unstarted generation.

        This does nothing if the plan already says when that begins.
        """
        self.plan = replace(self.plan, settle_from=self.plan.settle_from or self.done + 1)

    def network(self) -> DenseNetwork:
        """Return the network so far as a player."""
        boards = {
            str(game.board): late.finished_network(survey.encoding, layers)
            for game, survey, layers, late in zip(
                self.games, self.surveys, self._latest.layers, self.late_actions, strict=True
            )
        }
        # A player that never mixes its moves gives its secrets away. But in a long game, what
        # the policy still has of exploring would add up.
        game, temperature = self.games[0], 0
        if game.hidden_information:
            plies = max(survey.plies for survey in self.surveys)
            temperature = round(_SHORT_GAME_PLIES / max(plies, _SHORT_GAME_PLIES), 2)
        return DenseNetwork(game.name, game.version, boards, self.payoff, temperature)

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the optimiser, the previous snapshot and the counters, for a checkpoint."""
        arrays = self._optimiser.arrays()
        for board, layers in enumerate(self._previous.layers):
            arrays |= layer_arrays(layers, f"before_{board}/")
        return arrays | {
            "counts": np.array([self.done, self.positions]),
            "spreads": np.array([self._previous.value_spread, self._latest.value_spread]),
            "late_before": np.array([len(late.keys) for late in self._previous.late_actions]),
        }

    def restore(self, arrays: Mapping[str, np.ndarray], late_actions: list[LateActions]) -> None:
        """Load what `arrays` and `late_actions` returned. Raise `ValueError` if it is damaged."""
        self._optimiser = self._new_optimiser(late_actions)
        self._optimiser.restore(arrays)
        self.done, self.positions = map(int, arrays["counts"])
        previous_spread, latest_spread = map(float, arrays["spreads"])
        previous_layers = [
            layers_from(arrays, self.settings.blocks, f"before_{board}/")
            for board in range(len(self.games))
        ]
        counts = arrays.get("late_before", [0] * len(late_actions))
        previous_late = [
            LateActions(late.keys[:count]) for late, count in zip(late_actions, counts, strict=True)
        ]

        # Compiled code will run these layers, and it checks no bounds.
        for survey, layers, late in zip(self.surveys, previous_layers, previous_late, strict=True):
            outputs = OUTPUTS_PER_ROW * (head_rows(survey.encoding) + late.rows)
            if fault := layers.fault(1, survey.encoding.width, outputs, INPUT_ONE):
                raise ValueError(fault)
        if not min(previous_spread, latest_spread) > 0:
            raise ValueError("a spread is not positive")

        self._previous = _Snapshot(previous_layers, previous_late, previous_spread)
        self._latest = self._snapshot(late_actions, latest_spread)
