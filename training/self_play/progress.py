"""A run of self-play on disk: plain arrays and JSON, so loading it can run no code.

Format 2 holds the network so far, whose recorded games show whether the game has changed since.
Format 1 had digests of the game in its recipe, and left the network to the files beside it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, StrictInt

from ...agents.networks import GENERATIONS, DenseNetwork, dense_parts, load_network, network_from
from ...envs.core import Game, InputError
from ...envs.io import Strict, archive_bytes, as_json, read_archive, restoring, stored
from ...evaluation.ladders import Checkup
from ...evaluation.running import Saved, cannot_resume, furthest
from .late_actions import LateActions
from .plan import Plan
from .settings import SelfPlaySettings
from .survey import Survey
from .trainer import SelfPlay

FORMAT = 2
FILE, PROGRESS = "elite.npz", "self-play.npz"
_WHAT = "saved training run"
_NETWORK = "network/"
_GAMES_DIGESTS = ("the game's", "play")


class _Header(Strict):
    format: int = FORMAT
    recipe: dict[str, Any]
    generations: int = Field(ge=1)
    seconds: float = Field(ge=0)
    games: int = Field(ge=1, le=100_000)
    reuse: float = Field(ge=1, le=1000)
    settle_from: int | None = Field(ge=1)
    trials: list[Checkup]
    finished: bool
    network: dict[str, Any] | None = None
    """The header of the network's own file."""
    late_actions: list[list[StrictInt | str]] = Field(default_factory=list)
    """By board."""


class Progress(NamedTuple):
    """A saved run."""

    header: _Header
    arrays: Mapping[str, np.ndarray]
    network: DenseNetwork
    path: Path
    """The file that it was read from."""

    def trainer(
        self, games: Sequence[Game], surveys: Sequence[Survey], settings: SelfPlaySettings
    ) -> SelfPlay:
        """The trainer as it was. It keeps its encodings, whatever today's surveys would choose."""
        header, network = self.header, self.network
        with restoring(self.path):
            late = [LateActions((*keys,)) for keys in header.late_actions or [()] * len(games)]
            surveys = [
                replace(survey, encoding=own.taken_out_of(network.boards[str(game.board)].encoding))
                for game, survey, own in zip(games, surveys, late, strict=True)
            ]
            plan = Plan(header.games, header.reuse, header.settle_from)
            trainer = SelfPlay(games, surveys, network.payoff, settings, plan)
            trainer.restore(self.arrays, late)
        return trainer


def progress_bytes(
    trainer: SelfPlay,
    network: DenseNetwork,
    recipe: dict[str, Any],
    seconds: float,
    trials: list[Checkup],
    finished: bool,
) -> bytes:
    network_header, network_arrays = dense_parts(network)
    header = _Header(
        recipe=recipe,
        generations=trainer.done,
        seconds=seconds,
        trials=trials,
        finished=finished,
        network=network_header,
        late_actions=[[*late.keys] for late in trainer.late_actions],
        **vars(trainer.plan),
    )
    arrays = {_NETWORK + name: array for name, array in network_arrays.items()}
    return archive_bytes(as_json(header), trainer.arrays() | arrays)


def find_progress(
    paths: Sequence[Path], recipe: dict[str, Any], games: Sequence[Game]
) -> Progress | None:
    """The run of these games with this recipe that got furthest. The latest run is `paths[0]`."""
    read = partial(_read, games)
    try:
        saved = furthest(paths, read, recipe)
    except _GameHasChanged:
        # The game may have been put back as it was for a run that has been set aside.
        for first in range(1, len(paths)):
            with suppress(InputError):
                if saved := furthest(paths[first:], read, recipe):
                    return saved.content
        raise
    return saved.content if saved else None


class _GameHasChanged(InputError):
    """The saved run learned another game."""


def _read(games: Sequence[Game], path: Path) -> Saved:
    data, arrays = read_archive(path, _WHAT, FORMAT, 1 << 32)
    header = stored(_Header, data, path, _WHAT, "leave out --resume to start again")
    network = _network_of(header, arrays, path)
    for game in (game for game in games if str(game.board) in network.boards):
        try:
            changes = network.staleness(game)
        except InputError as error:  # It is for another game altogether.
            changes = str(error)
        if changes:
            reason = f"it learned the game as it was before. {changes.removesuffix('.')}"
            raise _GameHasChanged(str(cannot_resume(path.parent, reason)))
    recipe = {key: value for key, value in header.recipe.items() if key not in _GAMES_DIGESTS}
    return Saved(path, recipe, header.generations, Progress(header, arrays, network, path))


def _network_of(header: _Header, arrays: Mapping[str, np.ndarray], path: Path) -> DenseNetwork:
    if header.network:
        own = {n.removeprefix(_NETWORK): a for n, a in arrays.items() if n.startswith(_NETWORK)}
        with restoring(path):
            network = network_from(header.network, own, path)
    else:  # Every generation has the same encoding, and only the last may have been replaced.
        first = path.parent / GENERATIONS / "1.npz"
        network = load_network(first if first.is_file() else path.with_name(FILE))
    if not isinstance(network, DenseNetwork):
        raise cannot_resume(path.parent, "its network is not the one that it trained")
    return network
