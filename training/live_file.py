"""Replacing the file of a live player, which a ladder may be playing, and its training's files."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

from ..agents.networks import GENERATIONS
from ..agents.shipped import CHECKPOINT, trained_players
from ..envs.core import MAX_FILE_BYTES
from ..envs.io import OutputFolder, read_bytes, reporting_write_errors
from .checkpoints import moved_checkpoint
from .loop import CURVES

LARGEST_FILE = 64 * MAX_FILE_BYTES
"""A player's file may have at most this many bytes."""
_NETWORK_CHECKPOINTS = ("self-play.npz", "progress.npz")


def replace_live_file(new: Path, live: Path, content: bytes) -> Path | None:
    """Write `content`, the player from the file `new`, into the file `live`, and keep the old one.

    The files of the old player's training are set aside, and those of the new one's are copied in.
    Return the path of the old player's copy, or None if `live` was absent or already the same. The
    file is replaced in one step, so a ladder finds a whole player there at every moment.
    """
    if live.is_file() and read_bytes(live, LARGEST_FILE) == content:
        return None
    live = live.resolve() if live.is_symlink() else live
    folder, outdated = OutputFolder(live.parent), _files_of_training_run(live)
    # The lock keeps this out of a folder in which a training is under way.
    with folder.locked() if outdated else nullcontext():
        companions = _companion_files(new, live) if outdated and new.name == live.name else {}
        kept = folder.keep_copy(live.name) if live.is_file() else None
        folder.set_aside(*outdated)
        folder.write({live.name: content}, players=[live.name])
        folder.write(companions, players=companions)
        if GENERATIONS in companions:
            with reporting_write_errors(copy := live.parent / GENERATIONS):
                shutil.copytree(new.parent / GENERATIONS, copy, dirs_exist_ok=True)
    return kept


def _files_of_training_run(live: Path) -> list[str]:
    """Return the names of the files that the training of `live` left beside it.

    They describe that player alone, so they are set aside when it is replaced.
    """
    if live not in trained_players(live.parent):
        return []
    # Only the first kind of file proves that the player was trained in this folder.
    if live.suffix == ".npz":
        proofs = [*_NETWORK_CHECKPOINTS, GENERATIONS]
        others = [f"{live.stem}.json", CURVES]
    else:
        proofs = [CHECKPOINT] if live.stem == "hard" else []
        others = [CURVES]
    found = [name for name in (*proofs, *others) if os.path.lexists(live.parent / name)]
    return found if set(proofs) & set(found) else []


def _companion_files(new: Path, live: Path) -> dict[str, bytes | None]:
    """Return the files beside the player's file `new` that must be copied beside `live`, by name.

    They are a table's checkpoint, or a network's record and earlier generations, which other
    commands read. A value is the file's content, or None for a folder.
    """
    found: dict[str, bytes | None] = {}
    if new.suffix == ".npz":
        if (record := new.with_suffix(".json")).is_file():
            found[record.name] = read_bytes(record)
        if (new.parent / GENERATIONS).is_dir():
            found[GENERATIONS] = None
    elif (new.parent / CHECKPOINT).is_file():
        found[CHECKPOINT] = moved_checkpoint(new.parent, live.parent)
    return found
