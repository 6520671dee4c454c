"""A run of `train teacher` or `train elite`, in which each generation plays, fits and measures.

A generation draws its randomness from the run's seed and its own number, and all other state is
saved after each one. So a resumed run ends with the same weights as an unbroken one.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from ...agents.core import Player
from ...agents.networks import GENERATIONS, Network, network_bytes
from ...agents.shipped import load_player, shipped_names
from ...envs.core import Game, derive
from ...envs.io import OutputFolder, write_file
from ...evaluation.play import Deal, mean_lead, play_pair
from ...evaluation.running import run_to_resume
from ..candidates import saved_runs
from ..loop import (
    CURVES,
    LogMetrics,
    Metrics,
    Report,
    TrainingRun,
    open_run_folder,
    train_until_finished,
)
from ..optimiser import best_device
from .checkpoint import (
    CHECKPOINT_FILE,
    REPLAY_GENERATIONS,
    Totals,
    checkpoint_bytes,
    read_checkpoint,
    restore_checkpoint,
)
from .labelling import Samples
from .learner import Learner
from .resnet import ResNet
from .settings import NetworkSettings

_RECORD_FORMAT = 1
"""This is the format number of `teacher.json` and `elite.json`."""
_CHECKUP_GAMES = 24
"""After each generation, the network plays this many games in each seat on each board."""
_MOST_OVERTIME = 0.25
"""A network that is not ready trains on for at most this fraction more generations."""


@dataclass(frozen=True)
class NetworkTask:
    """A network to train, and the way to get the samples that it learns from."""

    name: str
    """This is "teacher" or "elite", and names the command and the network's files."""
    games: Sequence[Game]
    """This is the game on each board that is trained on."""
    settings: NetworkSettings
    model: ResNet
    collect_samples: Callable[[Game, Network, int, np.random.Generator], Samples]
    """This plays one board's games, given the network so far and the generation's number from 0."""
    value_loss_weight: float
    """The value's loss counts this much, where the policy's counts 1."""
    fingerprints: Mapping[str, str]
    """These identify the other players in the training, so that `--resume` notices a change."""
    simulations: int | None = None
    """The saved player searches with this many simulations a move, or with None, not at all."""
    is_ready: Callable[[Network], bool] = lambda network: True
    """While this is false after the last planned generation, training goes on a little longer."""


def fingerprints_of(players: Mapping[str, Player], game: Game) -> dict[str, str]:
    """Return a hash of how each named player plays, under the key "fingerprint of NAME"."""
    return {f"fingerprint of {name}": player.fingerprint(game) for name, player in players.items()}


def train_network(
    task: NetworkTask, out: Path, resume: bool, command: str, report: Report | None
) -> Path:
    """Train the task's network in the folder `out`, and return the network's file.

    If `out` already has a network, the new one goes in a subfolder. `resume` carries on from a
    checkpoint. `command` is recorded in the file as what made it, and `report` is told the
    progress.
    """
    with OutputFolder(out, f"train {task.name}", history=True).locked() as folder:
        run = _NetworkRun(task, folder, resume, command)
        with threadpool_limits(1, "blas"):
            train_until_finished(run, run.folder.path / CURVES, report)
        if not run.network_path.exists():  # The resumed run had no generations left.
            run.write_network()
        return run.network_path


class _NetworkRun(TrainingRun):
    """The state of a run: the learner, the latest network, and each board's replay buffer."""

    def __init__(self, task: NetworkTask, out: OutputFolder, resume: bool, command: str) -> None:
        """Start a run in `out`, or with `resume`, carry on the furthest with the same settings.

        This prepares the run's folder, and sets torch's number of threads for the whole process.
        """
        super().__init__()
        self._task, self._learner = task, Learner(task.model)
        game = task.games[0]
        self._recipe = {"trainer": task.name, "game": game.name, **task.settings.model_dump()}
        self._recipe |= task.fingerprints

        self._totals = Totals()
        self._replay_buffers: list[list[Samples]] = [[] for _ in task.games]
        checkpoints = saved_runs(out, CHECKPOINT_FILE)
        saved = run_to_resume(checkpoints, read_checkpoint, self._recipe) if resume else None
        if saved:
            self._totals, self._replay_buffers = restore_checkpoint(
                saved, self._learner, len(task.games)
            )

        file = f"{task.name}.npz"
        resumed = saved.path if saved else None
        self.folder = open_run_folder(out, file, (CURVES, GENERATIONS), resumed)
        self.network_path = self.folder.path / file
        device = best_device()
        origin = {
            "command": command,
            **self._recipe,
            "torch": str(torch.__version__),
            "device": device.name,
            "bfloat16": device.has_bfloat16,
        }
        self._network = Network(game.name, game.version, self._learner.layers(), origin=origin)
        torch.set_num_threads(task.settings.threads)

    @property
    def step(self) -> int:
        """Return the number of generations that have been trained."""
        return self._totals.generations

    def is_finished(self) -> bool:
        """Return whether to stop: the planned generations are done, and `task.is_ready` agrees.

        It may hold the run back by at most `_MOST_OVERTIME` of the planned generations.
        """
        planned = self._task.settings.generations
        if self.step < planned:
            return False
        is_overdue = self.step >= int(planned * (1 + _MOST_OVERTIME))
        return is_overdue or self._task.is_ready(self._network)

    def progress(self) -> tuple[int, int]:
        """Return the generations trained, and the generations in all."""
        return self.step, max(self.step, self._task.settings.generations)

    def train_generation(self, log: LogMetrics) -> Metrics:
        """Play new games, fit the network to the replay buffers, and measure the result."""
        task, settings, generation = self._task, self._task.settings, self.step
        wall_start, cpu_start = time.monotonic(), time.process_time()
        random = np.random.default_rng(derive(settings.seed, f"generation {generation}"))

        # Play each board, and drop the oldest generation from its replay buffer.
        for game, buffer in zip(task.games, self._replay_buffers, strict=True):
            buffer.append(task.collect_samples(game, self._network, generation, random))
            del buffer[:-REPLAY_GENERATIONS]
        new_positions = sum(len(buffer[-1].positions) for buffer in self._replay_buffers)
        cpu_after_play = time.process_time()

        # Fit the network, at a learning rate that falls in a straight line over the run.
        fraction_done = min(generation, settings.generations - 1) / settings.generations
        metrics = self._learner.fit(
            task.games,
            [Samples.join(buffer) for buffer in self._replay_buffers],
            draws=round(new_positions * settings.reuse),
            learning_rate=settings.learning_rate * (1 - fraction_done),
            value_loss_weight=task.value_loss_weight,
            random=random,
        )
        self._network = replace(self._network, layers=self._learner.layers())
        metrics["time/play"] = cpu_after_play - cpu_start
        metrics["time/fit"] = time.process_time() - cpu_after_play

        # Measure the new network, for the learning curves.
        checkup_seed = derive(settings.seed, f"check {generation}")
        metrics |= _margins_over_best_table(task.games, self._network, checkup_seed)

        self._totals = Totals(
            generations=generation + 1,
            positions=self._totals.positions + new_positions,
            wall_seconds=self._totals.wall_seconds + time.monotonic() - wall_start,
            cpu_seconds=self._totals.cpu_seconds + time.process_time() - cpu_start,
        )
        return metrics

    def save_checkpoint(self) -> None:
        """Write the network, a copy of it for this generation, and the state for `--resume`."""
        write_file(self.folder.path / GENERATIONS / f"{self.step}.npz", self.write_network())
        state = checkpoint_bytes(self._recipe, self._totals, self._learner, self._replay_buffers)
        self.folder.write({CHECKPOINT_FILE: state}, players=[CHECKPOINT_FILE])

    def write_network(self) -> bytes:
        """Write the network's file and the JSON record beside it, and return the file's bytes."""
        content = network_bytes(self._network, self._task.simulations)
        record: dict[str, Any] = {
            "format": _RECORD_FORMAT,
            **self._network.origin,
            "digest": self._network.describe()["digest"],
            "spent": {key: round(value) for key, value in self._totals.model_dump().items()},
        }
        files = {
            self.network_path.name: content,
            f"{self._task.name}.json": json.dumps(record, indent=2) + "\n",
        }
        self.folder.write(files, players=files)
        return content


def _margins_over_best_table(games: Sequence[Game], network: Network, seed: int) -> Metrics:
    """Return the network's mean lead in points on each board, over a built-in player.

    That is the first of "hard", "medium" and "random" that the game has. The network plays without
    search, and these games never affect its training.
    """
    rival = next(name for name in ("hard", "medium", "random") if name in shipped_names(games[0]))
    margins, table = {}, load_player(rival, games[0])
    for game in games:
        agents = network.agent(game), table.agent(game)
        played = play_pair(game, agents, Deal(_CHECKUP_GAMES, seed))
        margins[f"margin over {rival}/{game.board}"] = mean_lead(*played)
    return margins
