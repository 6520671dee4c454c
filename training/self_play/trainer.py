"""The generations of self-play: workers play the next one while this process learns from the last.

A generation draws its randomness from the run's seed and its own number, and is played by the
network as it stood two generations before. So the weights depend neither on the number of workers
nor on whether the run was resumed.

A *stem* is the network's input layer, and its *head* the output layer, which has a row for each
action. Each board has its own of both, unless the network is shared. Late actions are those that
get their rows only during training. The value spread is the standard deviation of a position's
action values. The *magnet* is an older self, towards which a mixed strategy is drawn.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import cloudpickle
import numpy as np
import torch

from ...agents.encoding.encoding import Encoding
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
from .plan import Plan, value_loss_weight
from .playing import Samples, play_samples
from .replay import Replay
from .settings import SelfPlaySettings
from .survey import Survey, two_seat_plies
from .symmetry.finding import Symmetries, find_symmetries
from .symmetry.tying import Ties
from .warm_start import WarmStart, start_model

_FIRST_VALUE_SPREAD, _LEAST_VALUE_SPREAD = 0.2, 0.005
"""A new network's values are all alike, which says nothing of the game, so these stand in."""
_VALUE_SPREAD_SMOOTHING = 0.05
"""Each generation moves the running value spread this fraction of the way to its own."""
_SHORT_GAME_PLIES = 10
"""With hidden information, a game of up to this many plies is played at temperature 1."""
_MAGNET_GENERATIONS = 60
"""The magnet is renewed this often, which leaves the policy time to come to rest beside it."""
_KEYS_PER_BOARD = 1 << 48
"""Where boards share a stem, their samples' sort keys are set this far apart."""

_PendingSamples = list[list[Callable[[], Samples]]]
"""For each board, the functions that wait for the results of its jobs."""


@dataclass(frozen=True)
class _Snapshot:
    """The network at one moment, in the form that workers play with. The lists are by stem."""

    layers: list[Layers]
    late_actions: list[LateActions]
    value_spread: float
    """This is a running mean of the standard deviation of a position's action values."""
    magnet: list[Layers] | None
    """This is None unless seats choose at once."""


class SelfPlay:
    """The state of self-play between generations: the model, its optimiser and its snapshots."""

    def __init__(
        self,
        games: Sequence[Game],
        surveys: Sequence[Survey],
        payoff: Payoff,
        settings: SelfPlaySettings,
        plan: Plan,
        starts: Sequence[WarmStart] = (),
    ) -> None:
        """Start with an untrained network, or from `starts`, and limit torch to one thread.

        `games` and `surveys` give the game on each board, and what random play showed of it.
        `payoff` says what a win and a lead are worth. `starts` has an entry for each stem, if any.
        """
        torch.set_num_threads(1)  # Results change with it, so `fit_samples` has threads of its own.
        self.games, self.surveys, self.payoff = games, surveys, payoff
        self.settings, self.plan = settings, plan
        self._stem_of = [0 if settings.one_network else board for board in range(len(games))]
        """This gives each board's stem."""
        stems = max(self._stem_of) + 1
        self._encodings: list[Encoding] = [survey.encoding for survey in surveys[:stems]]
        self._setups = [
            cloudpickle.dumps((game, survey.encoding, payoff))
            for game, survey in zip(games, surveys, strict=True)
        ]
        late_actions = [LateActions()] * stems
        self._begin_model(late_actions, starts)
        self._latest = self._previous = self._snapshot(late_actions, _FIRST_VALUE_SPREAD, 0)
        self._replays = [Replay() for _ in range(stems)]
        self._pending: _PendingSamples = []
        self.done = 0
        """This many generations have been trained."""
        self.positions = 0
        """Those generations played this many positions."""

    @cached_property
    def _symmetries(self) -> list[Symmetries]:
        """Return, for each stem, the symmetries that all the boards have, if the plan uses any."""
        found = []
        for game, survey in zip(self.games, self.surveys, strict=True):
            if not self.plan.uses_symmetry or (found and not found[-1]):
                return []
            found.append(find_symmetries(game, survey.encoding, survey.plies, survey.slot_means))
        common = set.intersection(*map(set, found))
        by_stem = found[: len(self._encodings)] if common else []
        return [{turn: own[turn] for turn in common} for own in by_stem]

    @property
    def symmetry_count(self) -> int:
        """Return in how many ways round the network learns each position at once, from 1 to 8."""
        return 1 + len(self._symmetries[0]) if self._ties else 1

    def _begin_model(
        self, late_actions: Sequence[LateActions], starts: Sequence[WarmStart] = ()
    ) -> None:
        """Make a model with room for these late actions, with its optimiser and any ties.

        It is untrained unless there are `starts`. A trained network stays tied only if it was.
        """
        model = DenseModel(
            encodings=self._encodings,
            late_rows=[late.rows for late in late_actions],
            channels=self.plan.channels,
            blocks=self.settings.blocks,
            seed=derive(self.settings.seed, "start"),
        )
        self._optimiser: Optimiser[DenseModel] = dense_optimiser(model)
        self._ties = Ties(model, self._encodings, self._symmetries) if self._symmetries else None
        if self._ties:
            self._ties.tie(are_random=True)
        if starts:
            start_model(model, starts)
            if self._ties and not self._ties.already_hold():
                self._ties, self._symmetries = None, []
        self.plan = replace(self.plan, uses_symmetry=self._ties is not None)
        self._optimiser.average.load_state_dict(model.state_dict())

    def advance(self, pool: Pool, jobs: int, parallel_map: Map) -> dict[str, float]:
        """Train one generation, start the games of the next, and return the metrics.

        A generation's games are cut into about `jobs` jobs for `pool`. `parallel_map` is a `map`
        that may run the fitting on threads.
        """
        # Start the next generation's games, and then wait for this one's.
        pending = self._pending or self._submit_games(pool, jobs, self.done, self._previous)
        self._pending = self._submit_games(pool, jobs, self.done + 1, self._latest)
        samples = self._samples_by_stem(pending)

        # Fit the network to them, and to any earlier ones that are still to be reused.
        random = np.random.default_rng(derive(self.settings.seed, f"fit {self.done}"))
        rate, reuse = self.plan.learning_rate_at(self.done), self.plan.reuse
        recent = [
            replay.with_newest(own, reuse)
            for replay, own in zip(self._replays, samples, strict=True)
        ]
        draws = [reuse * len(own.inputs) for own in samples]
        value_weight = value_loss_weight(self.games[0])
        metrics = fit_samples(
            self._optimiser, self._ties, recent, draws, rate, value_weight, random, parallel_map
        )

        # Take the snapshot that will play the generation after the next.
        value_spread = self._updated_value_spread(samples)
        late_actions = self._add_rows_for_new_actions(samples)
        self._previous = self._latest
        self._latest = self._snapshot(late_actions, value_spread, self.done + 1)

        new_positions = sum(len(each.inputs) for each in samples)
        self.done += 1
        self.positions += new_positions
        mean_plies = new_positions / (self.plan.games * len(self.games))
        return metrics | {"plies": mean_plies, "spread": value_spread, "learning_rate": rate}

    def _submit_games(
        self, pool: Pool, jobs: int, generation: int, snapshot: _Snapshot
    ) -> _PendingSamples:
        """Start the jobs in which `snapshot` plays this generation's games, about `jobs` in all.

        Return, for each board, the functions that wait for their results.
        """
        seed, games = derive(self.settings.seed, f"generation {generation}"), range(self.plan.games)
        per_job = math.ceil(len(games) * len(self.games) / jobs)
        pending = []
        for setup, game, survey, stem in zip(
            self._setups, self.games, self.surveys, self._stem_of, strict=True
        ):
            config = self.plan.play_config(generation, game, survey, snapshot.value_spread)
            layers, late = snapshot.layers[stem], snapshot.late_actions[stem]
            magnet = snapshot.magnet[stem] if snapshot.magnet else None
            play = partial(play_samples, setup, layers, magnet, late, config, seed)
            groups = (games[first : first + per_job] for first in games[::per_job])
            pending.append([pool.submit(partial(play, group)) for group in groups])
        return pending

    def _samples_by_stem(self, pending: _PendingSamples) -> list[Samples]:
        """Wait for a generation's jobs, and return the samples of each stem's boards."""
        parts: list[list[Samples]] = [[] for _ in self._encodings]
        for board, results in enumerate(pending):
            for samples in (result() for result in results):
                keys = samples.sort_keys + board * _KEYS_PER_BOARD
                parts[self._stem_of[board]].append(samples._replace(sort_keys=keys))
        return [*map(Samples.join, parts)]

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
        """Give rows to the moves in `samples` that had none, and return each stem's late actions.

        If a head must grow for that, the model and its optimiser are replaced by larger copies.
        """
        late_actions = [
            late.extended(each.new_actions, encoding)
            for late, each, encoding in zip(
                self.late_actions, samples, self._encodings, strict=True
            )
        ]
        if [late.rows for late in late_actions] != [late.rows for late in self.late_actions]:
            # Copy the whole state into a larger model, whose new rows are 0.
            learned = self._optimiser.arrays()
            self._begin_model(late_actions)
            grown = {name: np.zeros_like(a) for name, a in self._optimiser.arrays().items()}
            for name, array in learned.items():
                grown[name][tuple(map(slice, array.shape))] = array
            self._optimiser.restore(grown)
        return late_actions

    def _snapshot(self, late_actions: list[LateActions], spread: float, done: int) -> _Snapshot:
        """Return a snapshot of the averaged weights as they are now, after `done` generations.

        It keeps the previous snapshot's magnet, unless that is due for renewal or a head has grown.
        """
        layers = self._optimiser.average.quantized()
        if not self.games[0].simultaneous:
            return _Snapshot(layers, late_actions, spread, None)
        is_renewed = done % _MAGNET_GENERATIONS == 0 or any(
            late.rows != before.rows
            for late, before in zip(late_actions, self._previous.late_actions, strict=True)
        )
        return _Snapshot(
            layers, late_actions, spread, layers if is_renewed else self._previous.magnet
        )

    @property
    def late_actions(self) -> list[LateActions]:
        """Return, for each stem, the actions that have been given rows during training."""
        return self._latest.late_actions

    def settle(self, steps: int) -> None:
        """See that so many `steps` of settling are taken, from the first unstarted generation."""
        further = [self.done + 1] * (steps - len(self.plan.settle_at))
        self.plan = replace(self.plan, settle_at=[*self.plan.settle_at, *further])

    def network(self) -> DenseNetwork:
        """Return the network so far as a player."""
        by_stem = [
            late.finished_network(encoding, layers)
            for encoding, layers, late in zip(
                self._encodings, self._latest.layers, self.late_actions, strict=True
            )
        ]
        boards = {
            str(game.board): by_stem[stem]
            for game, stem in zip(self.games, self._stem_of, strict=True)
        }
        # A player that never mixes its moves gives its secrets away. But in a long game, what
        # the policy still has of exploring would add up. Where seats choose at once, the mix is
        # the whole strategy, and is kept as it was learned.
        game, temperature = self.games[0], 0
        if game.simultaneous:
            temperature = 1
        elif game.hidden_information:
            plies = max(map(two_seat_plies, self.games, (each.plies for each in self.surveys)))
            temperature = round(_SHORT_GAME_PLIES / max(plies, _SHORT_GAME_PLIES), 2)
        known = game.name, game.version, boards, self.payoff, temperature
        return DenseNetwork(*known, is_shared=self.settings.one_network)

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the optimiser, the previous snapshot, the replays and the counters, to save."""
        arrays = self._optimiser.arrays()
        for stem, (layers, replay) in enumerate(
            zip(self._previous.layers, self._replays, strict=True)
        ):
            arrays |= layer_arrays(layers, f"before_{stem}/") | replay.arrays(f"replay_{stem}/")
        for stem, layers in enumerate(self._previous.magnet or ()):
            arrays |= layer_arrays(layers, f"magnet_{stem}/")
        return arrays | {
            "counts": np.array([self.done, self.positions]),
            "spreads": np.array([self._previous.value_spread, self._latest.value_spread]),
            "late_before": np.array([len(late.keys) for late in self._previous.late_actions]),
        }

    def restore(self, arrays: Mapping[str, np.ndarray], late_actions: list[LateActions]) -> None:
        """Load what `arrays` and `late_actions` returned. Raise `ValueError` if it is damaged."""
        self._begin_model(late_actions)
        self._optimiser.restore(arrays)
        self.done, self.positions = map(int, arrays["counts"])
        previous_spread, latest_spread = map(float, arrays["spreads"])
        stems = range(len(self._encodings))
        self._replays = [Replay.restored(arrays, f"replay_{stem}/") for stem in stems]

        def stored(name: str) -> list[Layers]:
            """Return the layers of each stem that were saved under this name."""
            return [layers_from(arrays, self.settings.blocks, f"{name}_{stem}/") for stem in stems]

        previous_layers = stored("before")
        magnet = stored("magnet") if self.games[0].simultaneous else None
        counts = arrays.get("late_before", [0] * len(late_actions))
        previous_late = [
            LateActions(late.keys[:count]) for late, count in zip(late_actions, counts, strict=True)
        ]

        # Compiled code will run these layers, and it checks no bounds.
        for by_stem in filter(None, (previous_layers, magnet)):
            for encoding, layers, late in zip(self._encodings, by_stem, previous_late, strict=True):
                outputs = OUTPUTS_PER_ROW * (head_rows(encoding) + late.rows)
                if fault := layers.fault(1, encoding.width, outputs, INPUT_ONE):
                    raise ValueError(fault)
        if not min(previous_spread, latest_spread) > 0:
            raise ValueError("a spread is not positive")

        self._previous = _Snapshot(previous_layers, previous_late, previous_spread, magnet)
        self._latest = self._snapshot(late_actions, latest_spread, self.done)
