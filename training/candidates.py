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
    return bool(_CANDIDATE.fullmatch(folder.name))


def folders_player(new: Path) -> Path:
    """The file in `--out` itself that the player in `new` is, or is a candidate for."""
    return new.parent.parent / new.name if is_candidate(new.parent) else new


def _candidates(out: Path) -> dict[int, Path]:
    """The candidates' folders by their numbers, the latest first."""
    matches = ((_CANDIDATE.fullmatch(path.name), path) for path in out.glob("candidate-*"))
    return dict(sorted(((int(match[1]), path) for match, path in matches if match), reverse=True))


def saved_runs(out: OutputFolder, name: str) -> list[Path]:
    """Every run's file `name` of saved progress, for `furthest`. The latest run's is first."""
    folders = _candidates(out.path).values()
    later = [path for folder in folders for path in folder.glob(glob.escape(name))]
    return [*later, *out.versions(name)]


def training_folder(
    out: OutputFolder, player: str, resumed: Path | None = None, *, extends: bool = False
) -> OutputFolder:
    """The folder for a run whose player's file is called `player`.

    `resumed` is the saved progress that the run carries on, if any. The run then stays in that
    folder, since the file there is its own snapshot, or the very player that it will end with.
    That is not so if somebody has changed the file, or if the run `extends` one that had finished.
    """
    for path in (*_candidates(out.path).values(), out.path):
        if resumed and resumed.parent == path:
            folder = out if path == out.path else out.inner(path.name)
            if not (extends or folder.is_taken_over(player)):
                out.begin_beside_players()
                return folder
    if not os.path.lexists(out.path / player):
        return out
    out.begin_beside_players()
    return out.inner(f"candidate-{max(_candidates(out.path), default=0) + 1}")


def folder_for(out: OutputFolder, player: str, content: bytes) -> OutputFolder:
    """As `training_folder`, for a player that is written at one go.

    If the file already holds this very `content`, there is nothing to adopt.
    """
    path = out.path / player
    return out if path.is_file() and path.read_bytes() == content else training_folder(out, player)
