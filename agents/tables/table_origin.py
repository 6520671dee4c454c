"""Catching weights that a designer typed under a table's [origin] by mistake.

The origin records how the table was made, and changes no move. It stands last in the file, so a
line that is added at the end lands there.
"""

import difflib
import re
from pathlib import Path
from typing import Any

from ...envs.core import Game, InputError
from ...envs.io import is_number, normalize_name, read_text, warn_once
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
"""These keys hold the numbers that training records. A game may use them for features too."""
TYPO_CUTOFF = 0.85
"""A name at least this similar to a feature's, by difflib's ratio, is taken for that feature."""
_SECTIONS = ("weights", "endgame", "board")


def misplaced(key: str, value: Any, game: Game | None) -> bool:
    """Return whether the origin's entry `key` = `value` is plainly a weight, setting or section.

    Weights are recognised by the features' names, and so only if `game` is given.
    """
    if isinstance(value, dict):
        return key in _SECTIONS
    if not _is_unrecorded_number(key, value):
        return False
    names = ["temperature", "switch", *map(normalize_name, game.features if game else ())]
    return bool(difflib.get_close_matches(normalize_name(key), names, 1, TYPO_CUTOFF))


def check_origin(table: Table, path: Path, game: Game | None) -> None:
    """Raise `InputError` for a `misplaced` entry of the origin, and warn of other added numbers.

    `table` was read from `path`, and `game` gives the features' names if it is known.
    """
    numbers = [key for key, value in table.origin.items() if _is_unrecorded_number(key, value)]
    if numbers and game is None and table.game in BUILT_IN:
        game = make_game(table.game)
    for key, value in table.origin.items():
        if misplaced(key, value, game):
            home = "under [weights]"
            if normalize_name(key) in ("temperature", "switch", *_SECTIONS):
                home = "to its own section" if key in _SECTIONS else "above the first section"
            raise InputError(
                f"{path}: {_line_prefix(path, key)}{key!r} is under [origin], which changes no "
                f"move: move it {home}, or give it another name if it is only a record"
            )
    if added := [key for key in numbers if not isinstance(table.origin[key], str)]:
        warn_once(path, f"ignored {', '.join(map(repr, added))} under [origin]")


def _is_unrecorded_number(key: str, value: Any) -> bool:
    """Return whether an entry of the origin is a number that training did not write."""
    return key not in RECORDED and is_number(str(value))


def _line_prefix(path: Path, key: str) -> str:
    """Return "line N: " for the first line of the origin that sets `key`, or "" if none is
    found.
    """
    text = read_text(path)
    start = re.search(r"(?m)^\W*origin\b", text)
    pattern = re.compile(rf"(?m)^[^#\n]*?(?<!\w){re.escape(key)}[\"']?\s*[=.\]]")
    found = pattern.search(text, start.start() if start else 0)
    return f"line {len(text[: found.end()].splitlines())}: " if found else ""
