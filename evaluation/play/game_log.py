"""The optional log of every game. It streams to disk, and agrees with the totals after a resume."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ...envs.core import Board, InputError
from ...envs.io import digest
from .outcomes import CAPPED, SCORE_SCALE, Outcomes

FORMAT = 1
LOG = "games.jsonl"


class GameLog:
    """The writer of `games.jsonl`, which has a line for each game.

    Lines go to a hidden draft file, whose first `size` bytes are known to be good. Any bytes after
    those, from an interrupted attempt, are overwritten, and `finish` cuts off what remains of them.
    """

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        """Name the draft in `folder` after the run's `settings`, so that no other run shares it."""
        self._path, self._draft = folder / LOG, folder / f".games-{digest(settings)}.jsonl"
        self.size = 0

    def resume(self, size: int) -> None:
        """Go on after the first `size` bytes, which a resumed run has already written."""
        self.size = max(self.size, size)

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        """Open the draft at `size` for writing, and afterwards flush it and update `size`."""
        try:
            if not self._draft.exists() and self.size and _file_size(self._path) == self.size:
                # A run that had finished is being resumed.
                shutil.copyfile(self._path, self._draft)
            if _file_size(self._draft) < self.size:
                raise InputError(f"{self._draft}: is gone or cut short; leave out --resume")
            self._draft.touch()
            with self._draft.open("r+b") as file:
                file.seek(self.size)
                yield file
                file.flush()
                os.fsync(file.fileno())
                self.size = file.tell()
        except OSError as error:
            raise InputError(
                f"{self._path}: can't be written ({error.strerror}); free some space and --resume"
            ) from None

    def add(self, board: Board, start: int, block: Mapping[tuple[str, str], Outcomes]) -> None:
        """Append a block of games, of which each matchup's first has the number `start`.

        `block` has the games by (first player, second player). Lines are ordered by game and then
        by matchup, so that the file is the same whatever the size of the blocks.
        """
        with self._open() as file:
            for game in range(len(next(iter(block.values())))):
                for (first, second), games in block.items():
                    opening, place = divmod(game, games.places)
                    row = {"format": FORMAT, "board": board, "number": start + opening}
                    row |= {"first": first, "second": second}
                    if games.seating.side_count != 2 or games.seating.has_partners:
                        row["seats"] = games.seating.line_up(first, second, place)
                    row["result"] = games.results[game] / games.seating.pot
                    row |= {"diff": games.diffs[game] / SCORE_SCALE, "moves": games.line(game)}
                    if games.forfeits[game] >= 0:
                        row |= {"diff": None, "forfeit": int(games.forfeits[game])}
                    if games.forfeits[game] == CAPPED:
                        row["capped"] = True
                    file.write(json.dumps(row, separators=(",", ":")).encode() + b"\n")

    def finish(self) -> Path:
        """Cut the draft to its final size and return its path, for the caller to rename."""
        with self._open() as file:
            file.truncate()
        return self._draft


def _file_size(path: Path) -> int:
    """Return a file's size in bytes, or 0 if it does not exist."""
    return path.stat().st_size if path.exists() else 0
