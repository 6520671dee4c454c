"""Replacing the file of a player that is in use, along with what its training left beside it."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

from ..agents.networks import GENERATIONS
from ..agents.shipped import CHECKPOINT, trained_players
from ..envs.core import MAX_FILE_BYTES
from ..envs.io import OutputFolder, failing_as, read_bytes
from .checkpoints import moved_checkpoint

LARGEST_FILE = 64 * MAX_FILE_BYTES
"""In bytes, of a player's file."""
_NETWORKS_PROGRESS = ("self-play.npz", "progress.npz")


def replace_live_file(new: Path, live: Path, content: bytes) -> Path | None:
    """Give the file `live` the `content` of the player in `new`. Returns where the old one is kept.

    The file is replaced in one step, so a ladder finds a whole player there at every moment.
    """
    if live.is_file() and read_bytes(live, LARGEST_FILE) == content:
        return None
    live = live.resolve() if live.is_symlink() else live
    folder, outdated = OutputFolder(live.parent), _left_by_training(live)
    # The lock keeps this out of a folder in which a training is under way.
    with folder.held() if outdated else nullcontext():
        companions = _companions(new, live) if outdated and new.name == live.name else {}
        kept = folder.keep_copy(live.name) if live.is_file() else None
        folder.set_aside(*outdated)
        folder.write({live.name: content}, players=[live.name])
        folder.write(companions, players=companions)
        if GENERATIONS in companions:
            with failing_as(copy := live.parent / GENERATIONS):
                shutil.copytree(new.parent / GENERATIONS, copy, dirs_exist_ok=True)
    return kept


def _left_by_training(live: Path) -> list[str]:
    """The files of the run that trained this player, which would be wrong beside another."""
    if live not in trained_players(live.parent):
        return []
    if live.suffix == ".npz":
        marks, others = (*_NETWORKS_PROGRESS, GENERATIONS), (f"{live.stem}.json", "tensorboard")
    else:
        marks, others = (CHECKPOINT,) if live.stem == "hard" else (), ("tensorboard",)
    found = [name for name in (*marks, *others) if os.path.lexists(live.parent / name)]
    return found if set(marks) & set(found) else []


def _companions(new: Path, live: Path) -> dict[str, bytes | None]:
    """What commands read beside a player's file, for the folder of `live`. None is a folder.

    `export` reads a table's checkpoint, and `calibrate` a network's earlier generations.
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
