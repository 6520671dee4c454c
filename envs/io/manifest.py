"""A folder's manifest: the hidden record of which run it holds, and of the files we wrote in it.

A *run* is the set of output files that one command leaves in a folder.
"""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ..core import InputError
from .documents import read_json, read_stored
from .text import folder_of
from .validation import StrictModel

MANIFEST = ".ladderproof.json"
FORMAT = 2
"""Format 1 had no `kind` and no `main_file`."""

RunKind = Literal[
    "tournament",
    "gauntlet",
    "training",
    "batch",
    "matchups",
    "sweep",
    "blend sweep",
    "tune",
    "people",
    "personality",
    "diff",
]
"""The kinds of finished run that commands such as `report` and `replay` can open.

A kind is not a command. `calibrate`, `build` and the trainers all end in a "tournament", and
"training" is a training run that played none. A "sweep" is of a weight or of a game's numbers.
`simulate` ends in a "batch" on one board, and in "matchups" on several.
"""

_FileName = Annotated[str, Field(pattern=r"^[^/\\]*[^/\\.][^/\\]*$")]


@dataclass(frozen=True)
class Written:
    """What the manifest records about one file."""

    digest: str
    """The digest of the file as we left it. It is empty for a folder, and when it is unknown."""
    run: str = ""
    """The command whose run the file is part of. It is empty if the file stands alone."""
    player: bool = False
    """Whether ladders may name the file, so that it must outlast other commands' runs."""


class Manifest(StrictModel):
    """The content of a folder's manifest."""

    format: Literal[1, 2] = FORMAT
    kind: RunKind | None = None
    """The kind of the finished run in the folder, if there is one."""
    main_file: _FileName | None = None
    """The name of the file that holds that run's results."""
    files: dict[_FileName, Written]

    def text(self) -> str:
        """Return the manifest as JSON, in the newest format."""
        return self.model_copy(update={"format": FORMAT}).model_dump_json(indent=1) + "\n"


class SavedRun(NamedTuple):
    """A finished run on disk."""

    kind: RunKind
    main_file: Path
    """The file that holds the run's results."""


def file_digest(path: Path) -> str:
    """Return a short hash of a file's content, or "" unless it is a plain file that can be read."""
    if path.is_symlink() or not path.is_file():
        return ""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""


def read_manifest(folder: Path) -> Manifest:
    """Return the folder's manifest, or raise `InputError` if that file is damaged or is not ours.

    If there is no such file, the result lists only the files that version 0.1 may have written.
    """
    if os.path.lexists(path := folder / MANIFEST):
        return read_stored(path, Manifest, "list of written files", "remove it", FORMAT)
    return Manifest(files=_files_of_version_0_1(folder))


def find_run(path: Path) -> SavedRun | None:
    """Return the finished run at `path`, which is its folder or its main file, or else None.

    A `run.json` or `setup.json` stands for its folder. Any other file is taken for renamed results,
    and raises `InputError` if it is not JSON of ours.
    """
    if not path.exists():
        return None
    folder = folder_of(path)
    if path.name in _RECORDS_OF_A_RUN:
        path = folder
    with suppress(InputError):  # A damaged manifest must not lock anyone out of their results.
        manifest = read_manifest(folder)
        if manifest.kind and manifest.main_file:
            main_file = folder / manifest.main_file
            if path in (folder, main_file) and main_file.is_file():
                return SavedRun(manifest.kind, main_file)
    return _unrecorded_run(path)


# Migrations, for what no manifest describes.

_RECORDS_OF_A_RUN: dict[str, RunKind] = {"run.json": "training", "setup.json": "batch"}
"""The files that say how a run was asked for, and the kind of a run that has left nothing else."""
_KIND_BY_MAIN_FILE: dict[str, RunKind] = {
    "results.json": "tournament",
    "gauntlet.json": "gauntlet",
    "metrics.json": "batch",
    "matchups.json": "matchups",
    "sweep.json": "sweep",
    "people.json": "people",
    "personality.json": "personality",
    "tuned.json": "tune",
    "diff.json": "diff",
    **_RECORDS_OF_A_RUN,
}
"""If a folder has several of these files, the first decides."""
_ANY_FORMAT = 2**31
"""Any format passes here, since the file's own reader refuses those that are too new."""

_VERSION_0_1_MARKS = (".progress.json", "run.json", "setup.json", "checkpoint.npz", "progress.npz")
_VERSION_0_1_PLAYERS = {
    "train hard": "hard.toml checkpoint.npz tensorboard",
    "calibrate": "tier-*.toml",
}
_VERSION_0_1_REPORTS = (
    "results.json results.csv verdict.json run.json games.jsonl report.html score_diff.png "
    "win_rate.png calibration.png metrics.json metrics.png rows.png cards.png setup.json "
    "setup-cards.* sweep.json sweep.csv sweep.png exploit.json best-game.txt"
)


def _unrecorded_run(path: Path) -> SavedRun | None:
    """Infer the kind of a run from its files, when no manifest records it.

    That is so for a folder whose manifest is missing or at format 1, and for results that the user
    has moved or renamed.
    """
    file = path
    if path.is_dir():
        file = next((path / name for name in _KIND_BY_MAIN_FILE if (path / name).is_file()), None)
    if file is None:
        return None
    kind = _KIND_BY_MAIN_FILE.get(file.name)
    if kind is None:
        data = read_json(file, "results file", _ANY_FORMAT)
        kind = "batch" if "metrics" in data else "tournament"
    elif kind == "sweep" and "from" in read_json(file, "sweep", _ANY_FORMAT):
        kind = "blend sweep"
    return SavedRun(kind, file)


def _files_of_version_0_1(folder: Path) -> dict[str, Written]:
    """Return the files that version 0.1, which kept no manifest, may have written in `folder`.

    Their digests are unknown, so a new run sets them aside and never removes them.
    """
    if not any((folder / mark).exists() for mark in _VERSION_0_1_MARKS):
        return {}
    patterns_by_run = {"an earlier version": _VERSION_0_1_REPORTS, **_VERSION_0_1_PLAYERS}
    return {
        file.name: Written("", run, player=run in _VERSION_0_1_PLAYERS)
        for run, patterns in patterns_by_run.items()
        for pattern in patterns.split()
        for file in folder.glob(pattern)
    }
