"""A run of self-play in its folder: the clock, checkpoints, curves and earlier generations.

A checkup is a few games that measure the network for the learning curves. A network's file also
holds some recorded games, whose replay later shows whether the rules have changed.
"""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

import torch

from ...agents.networks import GENERATIONS, DenseNetwork, dense_bytes
from ...agents.staleness import LearnedGame, RecordedGames, action_names, record_games
from ...envs.core import MAX_PLIES, Game, derive
from ...envs.io import OutputFolder, write_file
from ...evaluation.ladders import Checkup, Ladder, LearningCurves, board_list, ladder_command
from ...evaluation.play import Deal, games_of_pair, usual_opening_plies
from ...evaluation.running import Arena
from ..candidates import saved_runs
from ..loop import CURVES, LogMetrics, Metrics, TrainingRun, open_run_folder, train_until_finished
from ..optimiser import Map, best_device
from ..trained import Trained
from .checkpoint import (
    CHECKPOINT_FILE,
    NETWORK_FILE,
    Checkpoint,
    checkpoint_bytes,
    find_checkpoint,
)
from .checkups import play_checkup
from .plan import make_plan, settling_steps_due
from .settings import SelfPlaySettings
from .survey import Survey, learn_payoff, survey_boards
from .trainer import SelfPlay
from .warm_start import find_start, load_start, positions_learned, with_size_of

_SAVE_SECONDS = 15
"""Checkpoints are this far apart."""
_GENERATIONS_TO_FINISH, _RECORDED_GAMES = 2, 24
"""A timed run stops with the time in hand for this many generations, which are under way at any
moment, for the last checkup, and for about this many games that the network records."""
_MOST_CHECKUP_PART = 0.01
"""If a checkup would take more than this part of a run's time, there is only the last one."""
_PACE_SMOOTHING = 0.2
"""Each generation moves the estimate of a generation's time this fraction of the way to its own."""
_FITTING_THREADS = 4
_FEWEST_CHECKUP_GAMES, _MOST_CHECKUP_GAMES = 4, 100
"""Within these limits, a checkup plays a third of a generation's games in each seat."""
_CHECKUP_LENGTH_FACTOR = 10
"""A checkup's game is a draw once it has lasted this many times as long as a random game."""


def train_by_self_play(
    ladder: Ladder,
    settings: SelfPlaySettings,
    folder: OutputFolder,
    *,
    surveys: Sequence[Survey] = (),
    began: float | None = None,
    workers: int | None = None,
    resume: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
    say: Callable[[str], None] = lambda text: None,
) -> Trained:
    """Train a network on the ladder's game and boards, and write it into `folder`.

    If that already has one, the run gets a `candidate-N` folder inside it. `surveys` are the
    result of `survey_boards`, if the caller has them already. The time limit counts from
    `began`, a reading of `time.monotonic`, or else from now. `report` is told the work done
    and the work in all, and `say` is given news of resuming and of the game's symmetries.
    """
    began, game, arena = began or time.monotonic(), ladder.game, Arena(workers=workers)
    games = [game.on(board) for board in board_list(settings.boards or ladder.boards, game.boards)]
    recipe = settings.recipe() | {"boards": [each.board for each in games]}
    start = load_start(settings.start, game) if settings.start else None
    settings = with_size_of(start, settings) if start else settings

    # Restore a checkpoint if asked to, or else plan a new run.
    resumed = None
    if resume:
        resumed = find_checkpoint(saved_runs(folder, CHECKPOINT_FILE), recipe, games)
    is_shared = share_network(games, settings.one_network, resumed.network if resumed else start)
    settings = settings.model_copy(update={"one_network": is_shared})
    surveys = surveys or survey_boards(games, is_shared, settings.survey or 1)
    if resumed:
        trainer = resumed.restore_trainer(games, surveys, settings)
        records = _recorded_games(games, trainer.surveys, resumed.network.learned)
    else:
        records = _recorded_games(games, surveys, {})
        trainer = _new_trainer(games, surveys, settings, arena.workers, start, records)
    if resume:
        say(f"resumed {trainer.done} generations")
    if (count := trainer.symmetry_count) > 1:
        say(f"The game plays the same {count} ways round, so each position teaches all {count}.")

    # Train, and write the network.
    resumed_path = resumed.path if resumed else None
    folder = open_run_folder(folder, NETWORK_FILE, (CURVES, GENERATIONS), resumed_path)
    with arena, ThreadPoolExecutor(min(arena.workers, _FITTING_THREADS)) as threads:
        history = _History(recipe, records, positions_learned(start) if start else 0, resumed)
        run = _SelfPlayRun(trainer, arena, threads.map, ladder, folder, history, began)
        if start and not resumed:
            run.keep_generation()  # Later generations can be measured against where they began.
        if not (resumed and resumed.header.finished):
            curves = folder.path / CURVES
            train_until_finished(run, curves, lambda done, total, _: report(done, total))
    run.record_networks_own_games()
    network = run.write_files(finished=True)
    return Trained(
        player=network,
        path=folder.path / NETWORK_FILE,
        curves=LearningCurves("random", run.checkups),
        origin=dict(network.origin),
        flags=run.flags(),
    )


def share_network(games: Sequence[Game], is_asked: bool, start: DenseNetwork | None) -> bool:
    """Return whether these boards of a game are to share one network.

    They do if that `is_asked` for, if they did in `start`, or else if they are pairings.
    """
    are_pairings = len(games) > 1 and all(game.sides_of(game.board) for game in games)
    return is_asked or (start.is_shared if start else are_pairings)


def _recorded_games(
    games: Sequence[Game], surveys: Sequence[Survey], saved: Mapping[str, LearnedGame]
) -> dict[str, RecordedGames]:
    """Return, by board, the games that show later whether the game has changed.

    They are the `saved` ones of a resumed run, or else are played now.
    """
    records = {}
    for game, survey in zip(games, surveys, strict=True):
        record = saved.get(str(game.board))
        if not isinstance(record, RecordedGames):
            record = RecordedGames.of(game, record_games(game, survey.encoding, part=survey.part))
        records[str(game.board)] = record
    return records


def _new_trainer(
    games: Sequence[Game],
    surveys: Sequence[Survey],
    settings: SelfPlaySettings,
    workers: int,
    start: DenseNetwork | None,
    records: Mapping[str, RecordedGames],
) -> SelfPlay:
    """Plan a run, and return its trainer, with an untrained network or with that of `start`."""
    plan, starts = make_plan(settings, games[0], surveys, workers, start), []
    if start:
        boards = [*records]
        groups = [boards] if settings.one_network else [[board] for board in boards]
        for group, survey in zip(groups, surveys, strict=False):
            names = action_names(records[board] for board in group)
            starts.append(find_start(start, group[0], survey.encoding, names))
        surveys = [
            replace(survey, encoding=own.encoding) for survey, own in zip(surveys, cycle(starts))
        ]
    return SelfPlay(games, surveys, learn_payoff(games[0], surveys), settings, plan, starts)


class _History(NamedTuple):
    """What a run knows before its first generation."""

    recipe: dict[str, Any]
    """Checkpoints store these settings."""
    recorded_games: dict[str, RecordedGames]
    earlier_steps: int
    """The network that the run starts from has learned from this many positions."""
    resumed: Checkpoint | None


class _SelfPlayRun(TrainingRun):
    """Self-play as the training loop drives it, for a number of generations or of minutes."""

    def __init__(
        self,
        trainer: SelfPlay,
        arena: Arena,
        parallel_map: Map,
        ladder: Ladder,
        folder: OutputFolder,
        history: _History,
        began: float,
    ) -> None:
        """Set the run up in `folder`.

        The clock counts from `began`, plus the time that a resumed run has already spent.
        `parallel_map` runs the fitting on threads.
        """
        self._recipe, self._recorded_games, self._earlier_steps, resumed = history
        super().__init__(began - (resumed.header.seconds if resumed else 0))
        self.first_checkpoint_seconds = self.checkpoint_seconds = _SAVE_SECONDS
        self._trainer, self._arena, self._parallel_map = trainer, arena, parallel_map
        self._ladder, self._folder = ladder, folder

        self._time_limit = trainer.settings.seconds or math.inf
        self._generation_limit = trainer.settings.generations or math.inf
        self._seconds_per_generation = 0.0
        self._checkup_games = min(
            max(trainer.plan.games // 3, _FEWEST_CHECKUP_GAMES), _MOST_CHECKUP_GAMES
        )
        game_seconds = sum(survey.plies * survey.seconds for survey in trainer.surveys)
        self._checkup_seconds = (
            2 * games_of_pair(ladder.game.seating) * self._checkup_games * game_seconds
        )
        """A checkup plays two opponents, in every seat."""
        self._finishing_seconds = self._checkup_seconds + _RECORDED_GAMES * game_seconds
        self._start_up_seconds: float | None = None
        """This is the time that went on starting up. It is known after one generation."""

        self.checkups = resumed.header.trials if resumed else []
        self._pending_checkup: Callable[[], Checkup] | None = None
        self._earlier_networks: list[DenseNetwork] = []
        """These were kept at checkups, so that a later one can meet its half-trained self."""

    @property
    def step(self) -> int:
        """Return the number of positions that have been played."""
        return self._trainer.positions

    def is_finished(self) -> bool:
        """Return whether the generations or the time have run out. One generation always runs."""
        generations, is_out_of_time = self._trainer.done, self.seconds >= self._last_start
        return generations > 0 and (generations >= self._generation_limit or is_out_of_time)

    @property
    def _last_start(self) -> float:
        """Return the time on the run's clock after which no generation may begin."""
        under_way = _GENERATIONS_TO_FINISH * self._seconds_per_generation
        return self._time_limit - under_way - self._finishing_seconds

    def progress(self) -> tuple[int, int]:
        """Return (done, in all), in generations or in seconds, whichever limit is nearer."""
        generations, seconds = self._trainer.done, self.seconds
        if generations / self._generation_limit > seconds / self._time_limit:
            return generations, int(self._generation_limit)
        return min(int(seconds), math.ceil(self._time_limit)), math.ceil(self._time_limit)

    def train_generation(self, log: LogMetrics) -> Metrics:
        """Train one generation, and return its metrics.

        This has the learning rate fall as the run goes on. Now and then it also writes the network
        to a file of its own, and starts a checkup of it.
        """
        trainer, started = self._trainer, self.seconds
        metrics = trainer.advance(self._arena.pool(), self._arena.workers, self._parallel_map)

        # Time it. The first waits for workers to start, and so says nothing of the pace.
        if self._start_up_seconds is None:
            self._start_up_seconds = self.seconds if trainer.done == 1 else 0
        else:
            error = self.seconds - started - self._seconds_per_generation
            self._seconds_per_generation += _PACE_SMOOTHING * error

        # Settle by the clock, so that the run ends settled even if the machine gets busy.
        if trainer.settings.settle_at is None:
            start_up = self._start_up_seconds
            part_of_time = (self.seconds - start_up) / max(self._last_start - start_up, 1)
            part_of_generations = (trainer.done + 2) / self._generation_limit
            trainer.settle(settling_steps_due(max(part_of_time, part_of_generations)))

        # A checkup plays alongside the next generation, and is collected after that.
        self._collect_checkup(log)
        if _is_kept(trainer.done):
            if self._checkup_seconds <= _MOST_CHECKUP_PART * self._time_limit:
                self._start_checkup()
            self.keep_generation()
        return metrics

    def keep_generation(self) -> None:
        """Write the network as it is now to a file of its own."""
        path = self._folder.path / GENERATIONS / f"{self._trainer.done}.npz"
        write_file(path, dense_bytes(self._network()))

    def finish(self, log: LogMetrics) -> None:
        """Make sure that the learning curves end with a checkup of the final network."""
        self._collect_checkup(log)
        if not self.checkups or self.checkups[-1].steps < self.step:
            self._start_checkup()
            self._collect_checkup(log)

    def _start_checkup(self) -> None:
        """Submit the games that measure the network so far, for the learning curves."""
        trainer, network, earlier = self._trainer, self._network(), self._earlier_networks
        young = [each for each in earlier if 2 * each.origin["generations"] <= trainer.done]
        half_trained = young[-1] if young else None
        # No later checkup will want a network that is younger than this half-trained one.
        self._earlier_networks = [*young[-1:], *earlier[len(young) :], network]

        random_plies = max(survey.plies for survey in trainer.surveys)
        move_cap = min(round(_CHECKUP_LENGTH_FACTOR * random_plies), MAX_PLIES)
        seed, opening = derive(trainer.settings.seed, "trial"), usual_opening_plies(trainer.games)
        deal = Deal(self._checkup_games, seed, opening, move_cap=move_cap)
        job = partial(play_checkup, trainer.games, network, half_trained, deal)
        self._pending_checkup = self._arena.pool().submit(job)

    def _collect_checkup(self, log: LogMetrics) -> None:
        """Wait for the checkup that is under way, if any, and add it to the learning curves."""
        if not self._pending_checkup:
            return
        checkup, self._pending_checkup = self._pending_checkup(), None
        self.checkups.append(checkup)
        for rival, results in (("random", checkup.win_rate), ("half", checkup.half_share)):
            metrics = {f"against_{rival}/{board}": result for board, result in results.items()}
            log(metrics, checkup.steps)

    def flags(self) -> dict[str, Any]:
        """Return the flags with which `train elite` would reproduce the network as it is now.

        They give a number of generations in place of any time limit.
        """
        trainer, settings, plan = self._trainer, self._trainer.settings, self._trainer.plan
        flags: dict[str, Any] = {
            "algorithm": "self-play",
            "seed": settings.seed,
            "generations": trainer.done,
            "settle_at": [*plan.settle_at] or [trainer.done + 1],
            "games": plan.games,
            "channels": plan.channels,
            "learning_rate": plan.learning_rate,
            "no_symmetry": not plan.uses_symmetry,
            "from": settings.start,
        }
        flags |= settings.model_dump(
            include={"boards", "blocks", "one_network", "survey"}, exclude_defaults=True
        )
        return flags | ({} if plan.reuse == 1 else {"reuse": float(plan.reuse)})

    def _network(self) -> DenseNetwork:
        """Return the network so far, with its recorded games and a note of how it was trained."""
        origin = {
            "command": ladder_command("train elite", self._ladder.origin, **self.flags()),
            "seed": self._trainer.settings.seed,
            "generations": self._trainer.done,
            "steps": self.step,
            "torch": str(torch.__version__),
            "bfloat16": best_device().has_bfloat16,
        }
        if self._earlier_steps:
            origin["earlier_steps"] = self._earlier_steps
        return replace(
            self._trainer.network(),
            origin=origin,
            source=str(self._folder.path / NETWORK_FILE),
            learned={**self._recorded_games},
        )

    def record_networks_own_games(self) -> None:
        """Play a few games with the trained network, and add them to the recorded games.

        Good play exercises rules that the random games never reach.
        """
        networks = self._trainer.network().boards
        for game, survey in zip(self._trainer.games, self._trainer.surveys, strict=True):
            board, dense = str(game.board), networks[str(game.board)]
            played = record_games(game, dense.encoding, dense.best_moves, survey.part)
            self._recorded_games[board] = self._recorded_games[board].extended(game, played)

    def save_checkpoint(self) -> None:
        """Write the network so far, and the state for `--resume`."""
        self.write_files(finished=False)

    def write_files(self, finished: bool) -> DenseNetwork:
        """Write the network's file and the checkpoint together, and return the network.

        `finished` marks the checkpoint as that of a run with no training left to do.
        """
        network = self._network()
        checkpoint = checkpoint_bytes(
            self._trainer, network, self._recipe, self.seconds, self.checkups, finished
        )
        files = {NETWORK_FILE: dense_bytes(network), CHECKPOINT_FILE: checkpoint}
        self._folder.write(files, players=files)
        return network


def _is_kept(generation: int) -> bool:
    """Return whether this generation's network is saved: 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on.

    The gaps double because strength grows with the logarithm of the training.
    """
    odd_factor = generation // (generation & -generation)
    return odd_factor in (1, 3)
