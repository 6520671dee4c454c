"""Exact running totals of games.

They are integers, so the order of the games never shows in them. An *opening* is one random start,
and a *cell* is a matchup. A game's *digest* is a hash by which repeats of it are recognised.
"""

import base64
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from ..stats import Moments
from .independence import DISTINCT_CAP
from .outcomes import CAPPED, Example, Outcomes

_DIFF_BITS = 48
"""Any score difference fits in this many bits, so that a result can be sorted above it."""


class PairTotals(NamedTuple):
    """The totals of two players over all their games of each opening, seen from the first named."""

    points: tuple[int, ...] = (0,) * 5
    """The number of openings in which the player took 0, 1, 2 and so on of the pots' points.

    With one or two sides, those are half points, and so run to 4.
    """
    diffs: Moments = Moments()
    """The moments of the sum of the player's leads in an opening, in thousandths of a point."""

    def plus(self, other: "PairTotals") -> "PairTotals":
        """Return the totals of these openings and of `other`'s together."""
        points = tuple(a + b for a, b in zip_longest(self.points, other.points, fillvalue=0))
        return PairTotals(points, self.diffs.plus(other.diffs))

    def reversed(self) -> "PairTotals":
        """Return the same totals, seen from the other player. It is wrong above two sides."""
        return PairTotals(self.points[::-1], self.diffs._replace(total=-self.diffs.total))


_Digests = Annotated[
    np.ndarray,
    PlainValidator(lambda text: np.frombuffer(base64.b64decode(text), "<i8")),
    PlainSerializer(lambda digests: base64.b64encode(digests.astype("<i8").tobytes()).decode()),
]
"""An array of games' digests, which is stored as base64 text."""


class PlaceTotals(NamedTuple):
    """The totals of a cell's first player in one place, where it has a game for each opening."""

    wins: int = 0
    draws: int = 0
    points: int = 0
    """These are its points from all the games' pots."""


@dataclass
class CellTotals:
    """The totals of one ordered pair of players on one board, seen from the first."""

    wins: int = 0
    draws: int = 0
    """A win that was shared with another side counts here."""
    losses: int = 0
    forfeits: list[int] = field(default_factory=lambda: [0, 0])
    """The games that each player forfeited. They count as wins and losses, and have no score."""
    diffs: Moments = field(default_factory=Moments)
    """The moments of the score differences, in thousandths of a point."""
    capped: int = 0
    """The games that reached the move cap. Nobody won them, and their difference is 0."""
    distinct: int = 0
    """The number of openings whose games differ, up to `DISTINCT_CAP`."""
    examples: dict[str, Example] = field(default_factory=dict)
    """The "typical", the "best" and the "worst" game."""
    seen: _Digests = field(default_factory=lambda: np.zeros(0, np.int64))
    """The digests of the different games, until there are too many or the cell is complete."""
    places: list[PlaceTotals] = field(default_factory=list)
    """Unless there are two sides, these are the first player's totals in each of its places."""

    @property
    def games(self) -> int:
        """Return the number of games so far."""
        return self.wins + self.draws + self.losses

    def add(self, outcomes: Outcomes, start: int, last: bool) -> None:
        """Add games to the totals. `start` is the number of their first opening.

        `last` says that no more will follow, so that the digests in `seen` can be dropped.
        """
        results = outcomes.by_opening(outcomes.results)
        is_win = results == outcomes.seating.pot
        is_draw = (results > 0) & ~is_win
        self.wins += int(is_win.sum())
        self.draws += int(is_draw.sum())
        self.losses += int((results == 0).sum())
        if outcomes.seating.side_count != 2:
            by_place = np.array([is_win, is_draw, results]).sum(axis=1).T + (self.places or 0)
            self.places = [PlaceTotals(*row) for row in by_place.tolist()]
        scored = np.flatnonzero(outcomes.forfeits < 0)
        if len(scored) < len(outcomes):
            for player in (0, 1):
                self.forfeits[player] += int((outcomes.forfeits == player).sum())
        self.capped += int((outcomes.forfeits == CAPPED).sum())
        self.diffs = self.diffs.plus(Moments.of(outcomes.diffs[scored]))
        if self.distinct < DISTINCT_CAP:
            seen = np.sort(np.append(self.seen, outcomes.by_opening(outcomes.digests).sum(axis=1)))
            self.seen = seen[np.append(True, seen[1:] != seen[:-1])]
            self.distinct = min(len(self.seen), DISTINCT_CAP)
        if last or self.distinct == DISTINCT_CAP:
            self.seen = self.seen[:0].copy()
        if len(scored):
            self._keep_examples(outcomes, scored, start)

    def _keep_examples(self, outcomes: Outcomes, scored: np.ndarray, start: int) -> None:
        """Update the best and the worst game, and if `start` is 0, take the median as typical.

        `scored` holds the indices of the games that nobody forfeited. `start` is the number of the
        first opening in `outcomes`.
        """

        def rank(kept: Example) -> tuple[float, float]:
            """Return the key that orders games: by result, and then by score difference."""
            return kept["result"], kept["diff"]

        order = (outcomes.results[scored] << _DIFF_BITS) + outcomes.diffs[scored]
        if start == 0:
            middle = np.argsort(order, kind="stable")[len(order) // 2]
            self.examples["typical"] = outcomes.example(scored[middle], start)
        for name, index, better in (("best", order.argmax(), max), ("worst", order.argmin(), min)):
            new = outcomes.example(scored[index], start)
            self.examples[name] = better(self.examples.get(name, new), new, key=rank)
