"""How to find a game again."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


def relative(path: str | Path, folder: Path) -> str:
    """`path` as seen from `folder`, so that a project can move with its runs inside it."""
    try:
        return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()
    except ValueError:  # Another drive.
        return Path(path).resolve().as_posix()


@dataclass(frozen=True)
class GameReference:
    """A game's name, and all that goes with it. Its paths are absolute, except in a file."""

    spec: str
    """As it was typed: `my_game.py:MyGame`, `openspiel:othello`."""
    folder: str | None = None
    """Where a user's code is named from. None for a game that is installed."""
    files: dict[str, str] = field(default_factory=dict)
    """Its options that name a file, such as `cards`."""
    numbers: dict[str, float] = field(default_factory=dict)
    """Its tunables that are not at their defaults."""

    def _with_paths(self, change: Callable[[str], str]) -> "GameReference":
        files = {name: change(path) for name, path in self.files.items()}
        return GameReference(self.spec, self.folder and change(self.folder), files, self.numbers)

    def seen_from(self, folder: Path) -> "GameReference":
        """As a file in `folder` should have it."""
        return self._with_paths(lambda path: relative(path, folder))

    def found_from(self, folder: Path) -> "GameReference":
        """What `seen_from` gave, made absolute again."""
        return self._with_paths(lambda path: str((folder / path).resolve()))

    def ladder_keys(self, folder: Path) -> dict[str, Any]:
        """The keys of a ladder file in `folder`."""
        seen = self.seen_from(folder)
        home = {} if seen.folder in (None, ".") else {"game_folder": str(seen.folder)}
        options = {"options": self.numbers} if self.numbers else {}
        return {"game": self.spec, **home, **seen.files, **options}
