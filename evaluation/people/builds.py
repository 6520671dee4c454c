"""Checking that a logged game was played against the very tier whose rating we have.

A *build* is one export of the tiers into a game, and a log of people's games may give its name in
each row. That name holds a short mark of each tier's *fingerprint*, a hash that changes whenever
the tier's moves do.
"""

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
    """Return a lookup of the fingerprints in the `saved` tournament, or else of the ladder's."""

    def fingerprints(name: str, board: Board | None) -> list[str]:
        """Return the named player's fingerprint on one board, or on each if `board` is None."""
        boards = ladder.boards if board is None else [board]
        if saved:
            return [saved.roster[name]["fingerprints"][saved.boards.index(on)] for on in boards]
        return [ladder.player(name).fingerprint(ladder.game.on(on)) for on in boards]

    return fingerprints


class BuildCheck:
    """Checks each row's `build` against the rated tiers. A row that names none is trusted."""

    def __init__(self, fingerprints: Fingerprints) -> None:
        """Begin with no rows seen. `fingerprints` are those of the tiers that are rated."""
        self._marks_of_build = Spellings(marks_in)
        self._marks_of_tier = cache(
            lambda name, board: {tier_mark(name, each) for each in fingerprints(name, board)}
        )
        self._mismatches_by_tier = Counter[str]()
        self._rows_with_build = self._rows_without_build = 0

    def check(self, cell: Any, tiers: Iterable[str], board: Board | None) -> None:
        """Raise BadRow if any of these `tiers` differed in the build that a row's `cell` names.

        A `board` of None means any. The row is also counted, for `notes`.
        """
        marks = self._marks_of_build.of(cell)
        if not marks:
            self._rows_without_build += 1
            return
        self._rows_with_build += 1
        for tier in tiers:
            if marks.isdisjoint(self._marks_of_tier(tier, board)):
                self._mismatches_by_tier[tier] += 1
                raise BadRow(f"was played against another build's {tier}")

    def mismatch_text(self) -> str:
        """Return how many games came from another build and how to rate them, or "" if none did."""
        mismatches = self._mismatches_by_tier
        if not mismatches:
            return ""
        return (
            f"{counted(mismatches.total(), 'game')} against {listed(mismatches)} came from "
            "another build, whose tiers played otherwise. To rate those, give that build's ladder "
            "with --ladder, or its tournament with --results."
        )

    def notes(self) -> list[str]:
        """Return the report's notes on rows from other builds, and on rows that name no build."""
        notes = [self.mismatch_text()] if self._mismatches_by_tier else []
        if self._rows_with_build and self._rows_without_build:
            notes.append(
                f"No build is named in {counted(self._rows_without_build, 'row')}, so those games "
                "were taken to be against these tiers."
            )
        return notes
