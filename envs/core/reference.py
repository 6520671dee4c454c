"""The `GameReference`, which a run stores so that its game can be made again later."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


def relative_path(path: str | Path, folder: Path) -> str:
    """Return `path` relative to `folder`, so that a project can move with its runs inside it."""
    try:
        return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return Path(path).resolve().as_posix()


@dataclass(frozen=True)
class GameReference:
    """A game's name and options. Its paths are absolute, except while it is stored in a file."""

    spec: str
    """This is the name as it was typed, such as `my_game.py:MyGame` or `openspiel:othello`."""
    folder: str | None = None
    """`spec` is relative to this folder, which is None for a game that is installed."""
    files: dict[str, str] = field(default_factory=dict)
    """These are the game's options that name a file, such as `cards`."""
    numbers: dict[str, float] = field(default_factory=dict)
    """These are the game's tunables that are not at their defaults."""

    def _with_paths(self, change: Callable[[str], str]) -> "GameReference":
        """Return a copy in which `change` has been applied to every path."""
        files = {name: change(path) for name, path in self.files.items()}
        return GameReference(self.spec, self.folder and change(self.folder), files, self.numbers)

    def with_relative_paths(self, folder: Path) -> "GameReference":
        """Return a copy whose paths are relative to `folder`, for storing in a file there."""
        return self._with_paths(lambda path: relative_path(path, folder))

    def with_absolute_paths(self, folder: Path) -> "GameReference":
        """Return a copy with absolute paths, given the folder to which they are now relative."""
        return self._with_paths(lambda path: str((folder / path).resolve()))

    def ladder_keys(self, folder: Path) -> dict[str, Any]:
        """Return the settings that name this game in a ladder (config) file kept in `folder`.

        They are "game", and where needed "game_folder", "options" and a key for each of `files`.
        """
        seen = self.with_relative_paths(folder)
        home = {} if seen.folder in (None, ".") else {"game_folder": str(seen.folder)}
        options = {"options": self.numbers} if self.numbers else {}
        return {"game": self.spec, **home, **seen.files, **options}
