"""The JSON Lines log of a person's games that `play --log` adds to, for `people` and `fit`."""

import codecs
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...agents.core import build_name, tier_mark
from ...envs.core import CHANCE, InputError
from ...envs.io import SUFFIXES, prepare_folder, reporting_write_errors
from ..balance.setup import Setup
from ..people.log import FORMAT
from .terminal_game import PersonGame

_INSPECTED_BYTES = 4096
"""This much of a file's start is read, to tell whether the file is a log."""


@contextmanager
def play_log(
    path: Path, setup: Setup, person: str, seat: int
) -> Iterator[Callable[[PersonGame], None]]:
    """Open the log at `path`, and yield a function that appends a game by `person` in `seat`.

    An unsuitable file raises `InputError` at once, before the person has played.
    """
    if path.suffix.lower() in SUFFIXES:
        raise InputError(f"--log: {path} would hold JSON Lines: end it in .jsonl")
    if not person.strip():
        raise InputError("--person: give a name")
    prepare_folder(path.parent)
    with reporting_write_errors(path):
        file = path.open("a+b", buffering=0)
    with file:
        file.seek(0)
        if not _is_empty_or_log(file.read(_INSPECTED_BYTES)):
            raise InputError(f"--log: {path} is no log of people's games: name another file")

        def append_game(played: PersonGame) -> None:
            """Append one game to the log, on a line of its own."""
            line = json.dumps(_log_row(setup, person, seat, played), separators=(",", ":"))
            with reporting_write_errors(path):
                # An editor may have removed the newline at the end of the file.
                size = file.seek(0, os.SEEK_END)
                file.seek(max(size - 1, 0))
                separator = b"" if file.read(1) in (b"", b"\n") else b"\n"
                file.write(separator + line.encode() + b"\n")

        yield append_game


def _is_empty_or_log(start: bytes) -> bool:
    """Return whether a file that begins with `start` is blank, or is a log of people's games."""
    first_line, _, _ = start.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
    return not first_line or (first_line.startswith(b'{"') and b'"person"' in first_line)


def _log_row(setup: Setup, person: str, seat: int, played: PersonGame) -> dict[str, Any]:
    """Return the log's row for a game that `person` has just played in `seat`."""
    game, opponent = setup.game, setup.names[0]
    mark = tier_mark(opponent, setup.players[0].fingerprint(game))
    return {
        "format": FORMAT,
        "game": game.name,
        "person": person,
        "opponent": opponent,
        "build": build_name([mark]),
        "board": game.board,
        "seat": seat,
        "seed": setup.seeds(0)[CHANCE],
        **{key: value for key, value in played._asdict().items() if value is not None},
        "time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
