"""The log that `play --log` adds to, for `people` and `fit` to read."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ...agents.core import build_name, tier_mark
from ...envs.core import CHANCE, InputError
from ...envs.io import SUFFIXES, failing_as, prepare_folder
from ..balance.setup import Setup
from ..people.log import FORMAT
from .terminal_game import PersonsGame


@contextmanager
def play_log(
    path: Path, setup: Setup, person: str, seat: int
) -> Iterator[Callable[[PersonsGame], None]]:
    """Yields what adds a game. A file that won't do is refused before the game is played."""
    if path.suffix.lower() in SUFFIXES:
        raise InputError(f"--log: {path} would hold JSON Lines: end it in .jsonl")
    if not person.strip():
        raise InputError("--person: give a name")
    prepare_folder(path.parent)
    with failing_as(path):
        file = path.open("a+b", buffering=0)
    with file:
        file.seek(0)
        if (start := file.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()) and not (
            start.startswith(b'{"') and b'"person"' in start.partition(b"\n")[0]
        ):
            raise InputError(f"--log: {path} is no log of people's games: name another file")

        def add(played: PersonsGame) -> None:
            game, opponent = setup.game, setup.names[1 - seat]
            mark = tier_mark(opponent, setup.players[1 - seat].fingerprint(game))
            row = {"format": FORMAT, "game": game.name, "person": person}
            row |= {"opponent": opponent, "build": build_name([mark])}
            row |= {"board": game.board, "seat": seat}
            row |= {"seed": setup.seeds(0)[CHANCE], **played._asdict()}
            row["time"] = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            with failing_as(path):
                file.seek(max(file.seek(0, 2) - 1, 0))
                gap = b"" if file.read(1) in (b"", b"\n") else b"\n"  # An editor may have cut it.
                file.write(gap + json.dumps(row, separators=(",", ":")).encode() + b"\n")

        yield add
