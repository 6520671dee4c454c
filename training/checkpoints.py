"""The checkpoint of a `train hard` run. It holds plain arrays and JSON, so loading runs no code.

`export` and `adopt` read it too, so this module needs no torch.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import tomlkit
from pydantic import AfterValidator, Field

from ..agents.shipped import CHECKPOINT
from ..envs.core import MAX_FEATURE, MAX_FILE_BYTES, GameReference, InputError, relative_path
from ..envs.io import (
    OutputFolder,
    StrictModel,
    archive_bytes,
    as_json,
    home_of,
    read_archive,
    validate_stored,
)
from ..evaluation.ladders import Checkup, RunRecord

FORMAT = 1


class Checkpoint(StrictModel):
    """The JSON header of a checkpoint. The arrays beside it come from `HardTrainer.arrays`."""

    format: int = FORMAT
    settings: dict[str, Any]
    """This is all that decides the weights. A resumed run must have the same."""
    game: RunRecord
    """This record finds the game and the ladder again."""
    features: list[str]
    """These are the features' names, in the order of the weights."""
    norm: float = Field(gt=0, le=MAX_FEATURE)
    """An exported table's weights are scaled to this L1 norm."""
    origin: Annotated[dict[str, Any], AfterValidator(lambda data: tomlkit.item(data).unwrap())]
    """This becomes the `[origin]` of the table's file, so TOML must be able to hold it."""
    trials: list[Checkup]
    """These are the points of the learning curves so far."""
    behaviour: list[dict[str, str]] = Field(default_factory=list)
    """These digests of play, one set for each board, reveal an edit to a file that rules read."""


def save_checkpoint(
    folder: OutputFolder, record: Checkpoint, arrays: dict[str, np.ndarray]
) -> None:
    """Write a checkpoint with this header and these arrays into `folder`."""
    folder.write({CHECKPOINT: archive_bytes(as_json(record), arrays)}, players=[CHECKPOINT])


def moved_checkpoint(folder: Path, destination: Path) -> bytes:
    """Return the bytes that the checkpoint in `folder` must have if it is moved to `destination`.

    The relative paths by which it finds its game are rewritten for that folder. Nothing is written.
    """
    record, arrays = load_checkpoint(folder)
    run, old_home, new_home = record.game, home_of(folder), home_of(destination)
    paths: dict[str, Any] = {
        "working_folder": relative_path(old_home / run.working_folder, new_home)
    }
    if isinstance(run.reference, GameReference):
        paths["reference"] = run.reference.with_absolute_paths(old_home).with_relative_paths(
            new_home
        )
    moved = record.model_copy(update={"game": run.model_copy(update=paths)})
    return archive_bytes(as_json(moved), arrays)


def load_checkpoint(folder: Path) -> tuple[Checkpoint, dict[str, np.ndarray]]:
    """Return the header and arrays of a checkpoint, given its file or its run's folder.

    Raise `InputError` if the file is damaged. The array `history` is known to hold finite weights,
    with the shape (rounds, features).
    """
    path, what = folder / CHECKPOINT if folder.is_dir() else folder, "checkpoint of `train hard`"
    header, arrays = read_archive(path, what, FORMAT, 64 * MAX_FILE_BYTES)
    record = validate_stored(Checkpoint, header, path, what, "train again")
    history = arrays.get("history", np.zeros(0))
    has_right_shape = history.shape[1:] == (len(record.features),) and history.dtype.kind == "f"
    if not has_right_shape or not len(history) or not np.isfinite(history).all():
        raise InputError(f"{path}: is not a {what}, or its weights are damaged; train again")
    return record, arrays
