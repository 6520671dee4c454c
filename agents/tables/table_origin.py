"""Weights that stray into a table's origin, which stands last in the file and changes no move."""

import difflib
import re
from pathlib import Path
from typing import Any

from ...envs.core import Game, InputError
from ...envs.io import fold, is_number, notify, read_text
from ...envs.registry import BUILT_IN, make_game
from .table import Table

RECORDED = (
    "seed",
    "steps",
    "env_version",
    "generations",
    "games",
    "cpu_seconds",
    "start_fingerprint",
)
"""The numbers that training records, which a game is free to use as names of features too."""
_SECTIONS = ("weights", "endgame", "board")


def misplaced(key: str, value: Any, game: Game | None) -> bool:
    """Whether a line of the origin is plainly a weight or a setting."""
    if isinstance(value, dict):
        return key in _SECTIONS
    if not _is_strange_number(key, value):
        return False
    names = ["temperature", "switch", *map(fold, game.features if game else ())]
    return bool(difflib.get_close_matches(fold(key), names, 1, 0.85))


def check_origin(table: Table, path: Path, game: Game | None) -> None:
    """Refuse what is misplaced in a TOML file's origin, and name any other number added to it."""
    numbers = [key for key, value in table.origin.items() if _is_strange_number(key, value)]
    if numbers and game is None and table.game in BUILT_IN:
        game = make_game(table.game)
    for key, value in table.origin.items():
        if misplaced(key, value, game):
            home = "under [weights]"
            if fold(key) in ("temperature", "switch", *_SECTIONS):
                home = "to its own section" if key in _SECTIONS else "above the first section"
            raise InputError(
                f"{path}: {_line(path, key)}{key!r} is under [origin], which changes no move: "
                f"move it {home}, or give it another name if it is only a record"
            )
    if added := [key for key in numbers if not isinstance(table.origin[key], str)]:
        notify(path, f"ignored {', '.join(map(repr, added))} under [origin]")


def _is_strange_number(key: str, value: Any) -> bool:
    return key not in RECORDED and is_number(str(value))


def _line(path: Path, key: str) -> str:
    """The key's first line from the origin on, as the start of a message."""
    text = read_text(path)
    start = re.search(r"(?m)^\W*origin\b", text)
    pattern = re.compile(rf"(?m)^[^#\n]*?(?<!\w){re.escape(key)}[\"']?\s*[=.\]]")
    found = pattern.search(text, start.start() if start else 0)
    return f"line {len(text[: found.end()].splitlines())}: " if found else ""
