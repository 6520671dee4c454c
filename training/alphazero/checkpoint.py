"""The file from which `train teacher` or `train elite` is resumed: plain arrays and JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from ...envs.io import StrictModel, archive_bytes, read_archive, reporting_damage, validate_stored
from ...evaluation.running import SavedProgress
from .labelling import Samples
from .learner import Learner

CHECKPOINT_FILE = "progress.npz"
REPLAY_GENERATIONS = 6
"""Each board's replay buffer holds the samples of this many latest generations."""
_FORMAT = 1
_DESCRIPTION = "saved training run"
_MOST_BYTES = 1 << 36


class Totals(StrictModel):
    """How much training a run has done, and the time that it has taken."""

    generations: int = Field(default=0, ge=0)
    positions: int = 0
    wall_seconds: float = 0
    cpu_seconds: float = 0


class _Header(StrictModel):
    """The JSON part of a checkpoint."""

    format: int
    recipe: dict[str, Any]
    """This is all that decides the weights. A resumed run must have the same."""
    progress: Totals


def checkpoint_bytes(
    recipe: Mapping[str, Any],
    totals: Totals,
    learner: Learner,
    replay_buffers: Sequence[Sequence[Samples]],
) -> bytes:
    """Return the content of a checkpoint's file.

    `recipe` is the settings that a resumed run must match. `replay_buffers` has a list for each
    board, with the training positions of each recent generation, oldest first.
    """
    arrays = {
        f"{field}_{board}_{slot}": array
        for board, buffer in enumerate(replay_buffers)
        for slot, samples in enumerate(buffer)
        for field, array in samples._asdict().items()
    }
    header = {"format": _FORMAT, "recipe": recipe, "progress": totals.model_dump()}
    return archive_bytes(header, arrays | learner.arrays())


def read_checkpoint(path: Path) -> SavedProgress:
    """Read a checkpoint for `run_to_resume` to choose from. Raise `InputError` if it is damaged."""
    data, arrays = read_archive(path, _DESCRIPTION, _FORMAT, _MOST_BYTES)
    header = validate_stored(_Header, data, path, _DESCRIPTION, "leave out --resume to start again")
    return SavedProgress(
        path, header.recipe, header.progress.generations, (header.progress, arrays)
    )


def restore_checkpoint(
    saved: SavedProgress, learner: Learner, boards: int
) -> tuple[Totals, list[list[Samples]]]:
    """Load a checkpoint into `learner`, and return its totals and each board's replay buffer.

    `saved` is what `read_checkpoint` returned, and `boards` is the number of boards trained on.
    """
    totals, arrays = saved.content
    slots = range(min(totals.generations, REPLAY_GENERATIONS))
    with reporting_damage(saved.path):
        learner.restore(arrays)
        replay_buffers = [
            [
                Samples(*(arrays[f"{field}_{board}_{slot}"] for field in Samples._fields))
                for slot in slots
            ]
            for board in range(boards)
        ]
    return totals, replay_buffers
