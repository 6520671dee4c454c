"""A PPO run on disk: plain arrays and JSON, so loading it can run no code."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import tomlkit
from pydantic import AfterValidator, Field

from ..agents.shipped import CHECKPOINT
from ..envs.core import MAX_FEATURE, MAX_FILE_BYTES, GameReference, InputError, relative
from ..envs.io import OutputFolder, Strict, archive_bytes, as_json, home_of, read_archive, stored
from ..evaluation.ladders import Checkup, RunRecord

FORMAT = 1


class Checkpoint(Strict):
    """The header. The arrays beside it are the trainer's own."""

    format: int = FORMAT
    settings: dict[str, Any]
    game: RunRecord
    features: list[str]
    norm: float = Field(gt=0, le=MAX_FEATURE)
    origin: Annotated[dict[str, Any], AfterValidator(lambda data: tomlkit.item(data).unwrap())]
    """It goes into the table's file, so TOML must be able to hold it."""
    trials: list[Checkup]
    behaviour: list[dict[str, str]] = Field(default_factory=list)
    """Of the game on each board, which shows an edit to a file that it reads."""


def save_checkpoint(
    folder: OutputFolder, record: Checkpoint, arrays: dict[str, np.ndarray]
) -> None:
    folder.write({CHECKPOINT: archive_bytes(as_json(record), arrays)}, players=[CHECKPOINT])


def moved_checkpoint(folder: Path, destination: Path) -> bytes:
    """The checkpoint in `folder`, with its paths as they are seen from the folder `destination`."""
    record, arrays = load_checkpoint(folder)
    run, was, now = record.game, home_of(folder), home_of(destination)
    paths: dict[str, Any] = {"working_folder": relative(was / run.working_folder, now)}
    if isinstance(run.reference, GameReference):
        paths["reference"] = run.reference.found_from(was).seen_from(now)
    moved = record.model_copy(update={"game": run.model_copy(update=paths)})
    return archive_bytes(as_json(moved), arrays)


def load_checkpoint(folder: Path) -> tuple[Checkpoint, dict[str, np.ndarray]]:
    path, what = folder / CHECKPOINT if folder.is_dir() else folder, "checkpoint of `train hard`"
    header, arrays = read_archive(path, what, FORMAT, 64 * MAX_FILE_BYTES)
    record = stored(Checkpoint, header, path, what, "train again")
    history = arrays.get("history", np.zeros(0))
    fits = history.shape[1:] == (len(record.features),) and history.dtype.kind == "f"
    if not fits or not len(history) or not np.isfinite(history).all():
        raise InputError(f"{path}: is not a {what}, or its weights are damaged; train again")
    return record, arrays
