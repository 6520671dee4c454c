"""The loop that the teacher and Elite share: play, train, measure, save.

A generation draws its chance from the run's seed and its own number, and all else is saved after
each one. So a resumed run ends with the same weights as an unbroken one.
"""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import Field
from threadpoolctl import threadpool_limits
from torch.utils.tensorboard import SummaryWriter

from ...agents.core import Player
from ...agents.networks import Network, network_bytes
from ...agents.shipped import load_player, shipped_names
from ...envs.core import Game, derive
from ...envs.io import (
    OutputFolder,
    Strict,
    archive_bytes,
    read_archive,
    restoring,
    stored,
    write_file,
)
from ...evaluation.play import Deal, mean_lead, play_both_seats
from ...evaluation.running import Saved, furthest
from ..candidates import saved_runs, training_folder
from ..optimiser import best_device
from ..settings import Report
from .labelling import Examples
from .learner import Learner
from .resnet import ResNet
from .settings import NetworkSettings

_PROGRESS, _FORMAT = "progress.npz", 1
_WINDOW = 6
"""The generations whose games are kept to train on."""
_FOLDERS = ("tensorboard", "generations")
_CHECK_GAMES = 24


@dataclass(frozen=True)
class Course:
    """What a trainer asks of the loop."""

    name: str
    games: Sequence[Game]
    settings: NetworkSettings
    model: ResNet
    play: Callable[[Game, Network, int, np.random.Generator], Examples]
    """One generation's examples on one board, given the network so far and their number."""
    value_weight: float
    inputs: Mapping[str, str]
    """Fingerprints of the other players that the weights depend on."""
    simulations: int | None = None
    """The budget of the saved player, if it searches."""
    unready: Callable[[Network], bool] = lambda _: False
    """While this holds at the end, training goes on for up to a quarter more generations."""


def follow(course: Course, out: Path, resume: bool, command: str, report: Report | None) -> Path:
    """Train, keep the run's folder in `out` up to date, and return the network's file."""
    with OutputFolder(out, f"train {course.name}", history=True).held() as folder:
        return _train(course, folder, resume, command, report)


def _train(
    course: Course, out: OutputFolder, resume: bool, command: str, report: Report | None
) -> Path:
    settings, games, learner = course.settings, course.games, Learner(course.model)
    recipe = {"trainer": course.name, "game": games[0].name, **settings.model_dump()}
    recipe |= course.inputs
    saved = furthest(saved_runs(out, _PROGRESS), _read, recipe) if resume else None
    progress, windows = _restore(saved, learner, len(games))
    file = f"{course.name}.npz"
    out = training_folder(out, file, saved.path if saved else None)
    if saved and saved.path.parent == out.path:
        out.carry_on(_PROGRESS)
    else:
        out.write(dict.fromkeys(_FOLDERS), players=_FOLDERS)
    device, bfloat16 = best_device()
    origin = {"command": command, **recipe, "torch": str(torch.__version__), "device": device}
    origin["bfloat16"] = bfloat16
    network = Network(games[0].name, games[0].version, learner.layers(), origin=origin)
    torch.set_num_threads(settings.threads)

    def write_player() -> bytes:
        weights = network_bytes(network, course.simulations)
        spent = {key: round(value) for key, value in progress.items()}
        files = {file: weights, f"{course.name}.json": _record(origin, spent, network)}
        out.write(files, players=files)
        return weights

    first = progress["generations"]
    with (
        SummaryWriter(out.path / "tensorboard", purge_step=first + 1) as log,
        threadpool_limits(1, "blas"),
    ):
        for generation in range(first, settings.generations * 5 // 4):
            if generation >= settings.generations and not course.unready(network):
                break
            wall, cpu = time.monotonic(), time.process_time()
            random = np.random.default_rng(derive(settings.seed, f"generation {generation}"))
            for game, window in zip(games, windows, strict=True):
                window[:] = [*window, course.play(game, network, generation, random)][-_WINDOW:]
            played = time.process_time()
            fresh = sum(len(window[-1].positions) for window in windows)
            spent_part = min(generation, settings.generations - 1) / settings.generations
            rate = settings.learning_rate * (1 - spent_part)
            figures = learner.fit(
                games, [Examples.join(window) for window in windows],
                round(fresh * settings.reuse), rate, course.value_weight, random,
            )  # fmt: skip
            network = replace(network, layers=learner.layers())
            figures |= {"time/play": played - cpu, "time/fit": time.process_time() - played}
            figures |= _check(games, network, derive(settings.seed, f"check {generation}"))

            progress["generations"] = done = generation + 1
            progress["positions"] += fresh
            progress["wall_seconds"] += time.monotonic() - wall
            progress["cpu_seconds"] += time.process_time() - cpu
            write_file(out.path / "generations" / f"{done}.npz", write_player())
            out.write({_PROGRESS: _progress_bytes(recipe, progress, learner, windows)}, [_PROGRESS])
            for name, value in figures.items():
                log.add_scalar(name, value, done)
            if report:
                report(done, max(done, settings.generations), figures)
    if not (out.path / file).exists():  # It carried on a run that had no generations left.
        write_player()
    return out.path / file


def draw_seats(count: int, opponents: int, usual: int, random: np.random.Generator) -> np.ndarray:
    """Seats for `labelled_games`: `usual`, but each opponent takes a seat in one game of ten."""
    seats, guests = np.full((count, 2), usual), random.integers(10, size=count)
    seats[np.arange(count), random.integers(2, size=count)] = np.where(
        guests < opponents, guests, usual
    )
    return seats


def fingerprints(players: Mapping[str, Player], game: Game) -> dict[str, str]:
    return {f"fingerprint of {name}": player.fingerprint(game) for name, player in players.items()}


def _check(games: Sequence[Game], network: Network, seed: int) -> dict[str, float]:
    """A few games without search against the best shipped table. They never affect training."""
    rival = next(name for name in ("hard", "medium", "random") if name in shipped_names(games[0]))
    figures, table = {}, load_player(rival, games[0])
    for game in games:
        agents = network.agent(game), table.agent(game)
        played = play_both_seats(game, agents, Deal(_CHECK_GAMES, seed))
        figures[f"margin over {rival}/{game.board}"] = mean_lead(*played)
    return figures


def _record(origin: Mapping[str, Any], spent: Mapping[str, int], network: Network) -> str:
    record = {"format": _FORMAT, **origin, "digest": network.describe()["digest"], "spent": spent}
    return json.dumps(record, indent=2) + "\n"


def _progress_bytes(
    recipe: Mapping[str, Any], progress: Mapping[str, Any], learner: Learner,
    windows: Sequence[Sequence[Examples]],
) -> bytes:  # fmt: skip
    arrays = {
        f"{name}_{board}_{age}": array
        for board, window in enumerate(windows)
        for age, examples in enumerate(window)
        for name, array in examples._asdict().items()
    }
    header = {"format": _FORMAT, "recipe": recipe, "progress": progress}
    return archive_bytes(header, arrays | learner.arrays())


class _Spent(Strict):
    generations: int = Field(default=0, ge=0)
    positions: int = 0
    wall_seconds: float = 0
    cpu_seconds: float = 0


class _Header(Strict):
    format: int
    recipe: dict[str, Any]
    progress: _Spent


def _read(path: Path) -> Saved:
    data, arrays = read_archive(path, "saved training run", _FORMAT, 1 << 36)
    header = stored(_Header, data, path, "saved training run", "leave out --resume to start again")
    return Saved(path, header.recipe, header.progress.generations, (header.progress, arrays))


def _restore(
    saved: Saved | None, learner: Learner, boards: int
) -> tuple[dict[str, Any], list[list[Examples]]]:
    """The progress so far and each board's kept games, with `learner` as it was then."""
    if not saved:
        return _Spent().model_dump(), [[] for _ in range(boards)]
    spent, arrays = saved.content
    ages = range(min(spent.generations, _WINDOW))
    with restoring(saved.path):
        learner.restore(arrays)
        windows = [
            [Examples(*(arrays[f"{n}_{board}_{age}"] for n in Examples._fields)) for age in ages]
            for board in range(boards)
        ]
    return spent.model_dump(), windows
