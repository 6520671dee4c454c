"""Where a training run writes, so that it never replaces a player that a ladder may be playing.

We can't know which ladders name a file, so every player's file is taken to be in use. The first run
writes into `--out` itself. Each later one gets a new folder inside it, `candidate-N`, and its
player stays there until it is adopted.
"""

import glob
import os
import re
from pathlib import Path

from ..envs.io import OutputFolder

_CANDIDATE = re.compile(r"candidate-(\d+)")


def is_candidate(folder: Path) -> bool:
    """Return whether the folder is named `candidate-N`, and so holds a player not yet adopted."""
    return bool(_CANDIDATE.fullmatch(folder.name))


def live_file_for(new: Path) -> Path:
    """Return the file in `--out` that adopting the candidate's file `new` would replace.

    Return `new` itself if it is in no `candidate-N` folder.
    """
    return new.parent.parent / new.name if is_candidate(new.parent) else new


def _candidate_folders(out: Path) -> dict[int, Path]:
    """Return the `candidate-N` folders in `out` by their numbers, the latest first."""
    matches = ((_CANDIDATE.fullmatch(path.name), path) for path in out.glob("candidate-*"))
    return dict(sorted(((int(match[1]), path) for match, path in matches if match), reverse=True))


def saved_runs(out: OutputFolder, name: str) -> list[Path]:
    """Return the paths at which runs in `out` may have a checkpoint called `name`.

    Those of the candidates come first, from the latest. Then comes that of `out` itself, which may
    not exist, and its copies in `earlier-N` folders.
    """
    folders = _candidate_folders(out.path).values()
    later = [path for folder in folders for path in folder.glob(glob.escape(name))]
    return [*later, *out.versions(name)]


def training_folder(
    out: OutputFolder, player: str, resumed: Path | None = None, *, extends: bool = False
) -> OutputFolder:
    """Return the folder for a run whose player's file is called `player`: `out`, or a candidate's.

    `resumed` is the checkpoint that the run carries on, if any. The run then stays in that
    checkpoint's folder, unless somebody has changed the player's file there, or the run `extends`
    one that had finished. Any other run gets `out` if that has no such player, and otherwise a new
    `candidate-N`.

    Except when it takes an `out` with no player, this clears the last run's other outputs, such as
    its report, out of `out`.
    """
    for path in (*_candidate_folders(out.path).values(), out.path):
        if resumed and resumed.parent == path:
            folder = out if path == out.path else out.subfolder(path.name)
            if not (extends or folder.is_taken_over(player)):
                out.clear_all_but_players()
                return folder
    if not os.path.lexists(out.path / player):
        return out
    out.clear_all_but_players()
    return out.subfolder(f"candidate-{max(_candidate_folders(out.path), default=0) + 1}")


def folder_for_content(out: OutputFolder, player: str, content: bytes) -> OutputFolder:
    """Return the folder for a finished player's file called `player`, as `training_folder` does.

    If that file in `out` already holds this very `content`, there is nothing to adopt, so return
    `out`.
    """
    path = out.path / player
    return out if path.is_file() and path.read_bytes() == content else training_folder(out, player)
