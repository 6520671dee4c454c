"""Whether a logged game was played against the very tier whose rating we have."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from ...agents.core import marks_in, tier_mark
from ...envs.core import Board, counted
from ..ladders import Ladder
from ..presentation.wording import listed
from ..verdicts import Results
from .cells import BadRow
from .log import Spellings

Fingerprints = Callable[[str, Board | None], Iterable[str]]
"""Gives a player's fingerprint on a board, or for None, on each of the boards that are rated."""


def rated_fingerprints(ladder: Ladder, saved: Results | None) -> Fingerprints:
    """Of the players whose ratings are used: those in `saved`, or else the ladder's own."""

    def fingerprints(name: str, board: Board | None) -> list[str]:
        boards = ladder.boards if board is None else [board]
        if saved:
            return [saved.roster[name]["fingerprints"][saved.boards.index(on)] for on in boards]
        return [ladder.player(name).fingerprint(ladder.game.on(on)) for on in boards]

    return fingerprints


class BuildCheck:
    """Holds each row's `build` to the tiers. A row that names no build is taken on trust."""

    def __init__(self, fingerprints: Fingerprints) -> None:
        self._builds = Spellings(marks_in)
        self._marks = cache(lambda name, on: {tier_mark(name, f) for f in fingerprints(name, on)})
        self._changed, self._named, self._unnamed = Counter[str](), 0, 0

    def check(self, cell: Any, opponent: str, board: Board | None) -> None:
        """Raise BadRow if the build in `cell` held another player under the opponent's name."""
        if not (marks := self._builds.of(cell)):
            self._unnamed += 1
            return
        self._named += 1
        if marks.isdisjoint(self._marks(opponent, board)):
            self._changed[opponent] += 1
            raise BadRow(f"was played against another build's {opponent}")

    def mismatch(self) -> str:
        """What was left out and how to rate it, or "" if every build matched."""
        if not self._changed:
            return ""
        return (
            f"{counted(self._changed.total(), 'game')} against {listed(self._changed)} came from "
            "another build, whose tiers played otherwise. To rate those, give that build's ladder "
            "with --ladder, or its tournament with --results."
        )

    def notes(self) -> list[str]:
        notes = [self.mismatch()] if self._changed else []
        if self._named and self._unnamed:
            notes.append(
                f"No build is named in {counted(self._unnamed, 'row')}, so those games were taken "
                "to be against these tiers."
            )
        return notes
