"""The file from which self-play is resumed: plain arrays and JSON, so loading it runs no code.

A recipe is the settings and boards that a resumed run must match. `games` is the game on each
board. A checkpoint holds the network so far, whose recorded games show whether the game has changed
since. Format 1 has digests of the game in its recipe instead, and its network is in the files
beside it. Format 3 has the run's whole `Plan`, of which the earlier formats have only a part.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, StrictInt

from ...agents.core import is_exact
from ...agents.networks import GENERATIONS, DenseNetwork, dense_parts, load_network, network_from
from ...envs.core import Game, InputError
from ...envs.io import (
    StrictModel,
    archive_bytes,
    as_json,
    read_archive,
    reporting_damage,
    validate_stored,
)
from ...evaluation.ladders import Checkup
from ...evaluation.running import SavedProgress, cannot_resume, run_to_resume
from .late_actions import LateActions
from .plan import WIDE, Plan, settling_from
from .settings import SETTLING_STEPS, Channels, Generation, SelfPlaySettings
from .survey import Survey
from .trainer import SelfPlay

FORMAT = 3
NETWORK_FILE = "elite.npz"
CHECKPOINT_FILE = "self-play.npz"
_MOST_BYTES = 1 << 32
_DESCRIPTION = "saved training run"
_NETWORK_PREFIX = "network/"
"""The arrays of the network's own file are stored under their names with this prefix."""
_FORMAT_1_DIGESTS = ("the game's", "play")
"""Only a recipe of format 1 has these keys. They are ignored when recipes are compared."""
_EARLY_RATE, _EARLY_NOISY_RATE = 0.02, 0.01
"""These were the default learning rates until format 3, without and with luck or secrets."""


class _Header(StrictModel):
    """The JSON part of a checkpoint. From `games` to `settle_at`, it is the run's `Plan`."""

    format: int = FORMAT
    recipe: dict[str, Any]
    """These are the run's settings and boards. A resumed run must have the same."""
    generations: int = Field(ge=1)
    """This many generations have been trained."""
    seconds: float = Field(ge=0)
    """The run has spent this much of its time."""
    games: int = Field(ge=1, le=100_000)
    reuse: float = Field(ge=1, le=1000)
    channels: Channels = WIDE
    learning_rate: float | None = Field(default=None, gt=0, le=1)
    uses_symmetry: bool = False
    settle_at: list[Generation] = Field(default_factory=list, max_length=SETTLING_STEPS)
    settle_from: int | None = Field(default=None, ge=1)
    """Until format 3, this stood in place of `settle_at`."""
    trials: list[Checkup]
    """These are the points of the learning curves so far."""
    finished: bool
    network: dict[str, Any] | None = None
    """This is the header of the network's own file. Format 1 has none."""
    late_actions: list[list[StrictInt | str]] = Field(default_factory=list)
    """These are the keys of each stem's `LateActions`."""

    def plan(self, game: Game, settings: SelfPlaySettings) -> Plan:
        """Return the plan of the run, which trains on `game` with these settings."""
        early_rate = _EARLY_RATE if is_exact(game) else _EARLY_NOISY_RATE
        return Plan(
            games=self.games,
            reuse=self.reuse,
            channels=self.channels,
            learning_rate=self.learning_rate or settings.learning_rate or early_rate,
            uses_symmetry=self.uses_symmetry,
            settle_at=settling_from(self.settle_from) if self.settle_from else self.settle_at,
        )


class Checkpoint(NamedTuple):
    """A saved run of self-play, as it was read from the file `path`."""

    header: _Header
    arrays: Mapping[str, np.ndarray]
    network: DenseNetwork
    path: Path

    def restore_trainer(
        self, games: Sequence[Game], surveys: Sequence[Survey], settings: SelfPlaySettings
    ) -> SelfPlay:
        """Return the trainer as it was saved.

        `surveys` has what random play showed of each board. The encodings of positions in them are
        replaced by those that the saved network was trained with.
        """
        header, network = self.header, self.network
        with reporting_damage(self.path):
            late_keys = header.late_actions or [()] * len(games)
            late_actions = [LateActions(tuple(keys)) for keys in late_keys]
            encodings = [
                late.training_encoding(network.boards[str(game.board)].encoding)
                for game, late in zip(games, cycle(late_actions))  # Boards may share one stem.
            ]
            surveys = [
                replace(survey, encoding=encoding)
                for survey, encoding in zip(surveys, encodings, strict=True)
            ]
            plan = header.plan(games[0], settings)
            trainer = SelfPlay(games, surveys, network.payoff, settings, plan)
            trainer.restore(self.arrays, late_actions)
        return trainer


def checkpoint_bytes(
    trainer: SelfPlay,
    network: DenseNetwork,
    recipe: dict[str, Any],
    seconds: float,
    checkups: list[Checkup],
    finished: bool,
) -> bytes:
    """Return the content of a checkpoint of `trainer`, which has run for `seconds` so far.

    `network` is its player as it now stands, and `checkups` are its learning curves' points.
    """
    network_header, network_arrays = dense_parts(network)
    header = _Header(
        recipe=recipe,
        generations=trainer.done,
        seconds=seconds,
        trials=checkups,
        finished=finished,
        network=network_header,
        late_actions=[[*late.keys] for late in trainer.late_actions],
        **vars(trainer.plan),
    )
    arrays = {_NETWORK_PREFIX + name: array for name, array in network_arrays.items()}
    return archive_bytes(as_json(header), trainer.arrays() | arrays)


def find_checkpoint(
    paths: Sequence[Path], recipe: dict[str, Any], games: Sequence[Game]
) -> Checkpoint | None:
    """Return the furthest checkpoint at `paths` that has this recipe, or None if there is none.

    The latest run's path comes first. Raise `InputError` if that run can't be resumed with these
    settings and these games, and no earlier one can either.
    """
    read = partial(_read_checkpoint, games)
    try:
        saved = run_to_resume(paths, read, recipe)
    except _GameHasChanged:
        # The game may have been put back as it was for a run that has been set aside.
        for first in range(1, len(paths)):
            with suppress(InputError):
                if saved := run_to_resume(paths[first:], read, recipe):
                    return saved.content
        raise
    return saved.content if saved else None


class _GameHasChanged(InputError):
    """The error for a checkpoint whose network learned the game as it was before a change."""


def _read_checkpoint(games: Sequence[Game], path: Path) -> SavedProgress:
    """Read a checkpoint for `run_to_resume`, with a `Checkpoint` as the result's `content`.

    Raise `_GameHasChanged` if the game has changed since its network was trained.
    """
    data, arrays = read_archive(path, _DESCRIPTION, FORMAT, _MOST_BYTES)
    header = validate_stored(_Header, data, path, _DESCRIPTION, "leave out --resume to start again")
    network = _saved_network(header, arrays, path)
    for game in (game for game in games if str(game.board) in network.boards):
        try:
            changes = network.staleness(game)
        except InputError as error:  # It is for another game altogether.
            changes = str(error)
        if changes:
            reason = f"it learned the game as it was before. {changes.removesuffix('.')}"
            raise _GameHasChanged(str(cannot_resume(path.parent, reason)))
    recipe = {key: value for key, value in header.recipe.items() if key not in _FORMAT_1_DIGESTS}
    return SavedProgress(
        path, recipe, header.generations, Checkpoint(header, arrays, network, path)
    )


def _saved_network(header: _Header, arrays: Mapping[str, np.ndarray], path: Path) -> DenseNetwork:
    """Return the network inside the checkpoint at `path`, or for format 1, one from beside it."""
    if header.network:
        network_arrays = {
            name.removeprefix(_NETWORK_PREFIX): array
            for name, array in arrays.items()
            if name.startswith(_NETWORK_PREFIX)
        }
        with reporting_damage(path):
            network = network_from(header.network, network_arrays, path)
    else:  # Every generation has the same encoding, and only the last may have been replaced.
        first = path.parent / GENERATIONS / "1.npz"
        network = load_network(first if first.is_file() else path.with_name(NETWORK_FILE))
    if not isinstance(network, DenseNetwork):
        raise cannot_resume(path.parent, "its network is not the one that it trained")
    return network
