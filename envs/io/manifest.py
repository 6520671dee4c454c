"""A folder's record of the files that we wrote in it."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from .documents import read_stored
from .validation import Strict

MANIFEST = ".ladderproof.json"

_RELEASE_MARKS = (".progress.json", "run.json", "setup.json", "checkpoint.npz", "progress.npz")
_RELEASE_PLAYERS = {
    "train hard": "hard.toml checkpoint.npz tensorboard",
    "calibrate": "tier-*.toml",
}
_RELEASE_REPORTS = (
    "results.json results.csv verdict.json run.json games.jsonl report.html score_diff.png "
    "win_rate.png calibration.png metrics.json metrics.png rows.png cards.png setup.json "
    "setup-cards.* sweep.json sweep.csv sweep.png exploit.json best-game.txt"
)


@dataclass(frozen=True)
class Written:
    digest: str
    """Of the file as we left it. Empty for a folder, and where we can't tell."""
    run: str = ""
    """The command whose run it is part of. Empty if it stands alone, as an export does."""
    player: bool = False
    """Ladders may name it, so it outlasts other commands' runs in its folder."""


class Manifest(Strict):
    format: Literal[1] = 1
    files: dict[Annotated[str, Field(pattern=r"^[^/\\]*[^/\\.][^/\\]*$")], Written]

    def text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def file_digest(path: Path) -> str:
    """Empty for anything but a plain file that can be read."""
    if path.is_symlink() or not path.is_file():
        return ""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""


def read_manifest(folder: Path) -> dict[str, Written]:
    """Raises InputError if something else has the manifest's name."""
    if os.path.lexists(path := folder / MANIFEST):
        return dict(read_stored(path, Manifest, "list of written files", "remove it").files)
    if not any((folder / mark).exists() for mark in _RELEASE_MARKS):
        return {}
    # Version 0.1 kept no record. What it may have written is set aside in time, never removed.
    return {
        file.name: Written("", run, run in _RELEASE_PLAYERS)
        for run, patterns in {"an earlier version": _RELEASE_REPORTS, **_RELEASE_PLAYERS}.items()
        for pattern in patterns.split()
        for file in folder.glob(pattern)
    }
