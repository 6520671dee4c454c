"""Exact running totals of games.

They are integers, so the order of the games never shows in them. An *opening* is one random start,
and a *cell* is a matchup. A game's *digest* is a hash by which repeats of it are recognised.
"""

import base64
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from ..stats import Moments
from .independence import DISTINCT_CAP
from .outcomes import CAPPED, Example, Outcomes

_DIFF_BITS = 48
"""Any score difference fits in this many bits, so that a result can be sorted above it."""


class PairTotals(NamedTuple):
    """The totals of two players over both seatings of each opening, seen from the first named."""

    points: tuple[int, ...] = (0,) * 5
    """The number of openings in which the player took 0, ½, 1, 1½ and 2 points."""
    diffs: Moments = Moments()
    """The moments of the sum of the player's two score differences in an opening, in
    thousandths."""

    def plus(self, other: "PairTotals") -> "PairTotals":
        """Return the totals of these openings and of `other`'s together."""
        points = tuple(a + b for a, b in zip(self.points, other.points, strict=True))
        return PairTotals(points, self.diffs.plus(other.diffs))

    def reversed(self) -> "PairTotals":
        """Return the same totals, seen from the other player."""
        return PairTotals(self.points[::-1], self.diffs._replace(total=-self.diffs.total))


_Digests = Annotated[
    np.ndarray,
    PlainValidator(lambda text: np.frombuffer(base64.b64decode(text), "<i8")),
    PlainSerializer(lambda digests: base64.b64encode(digests.astype("<i8").tobytes()).decode()),
]
"""An array of games' digests, which is stored as base64 text."""


@dataclass
class CellTotals:
    """The totals of one ordered pair of players on one board, seen from the first mover."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: list[int] = field(default_factory=lambda: [0, 0])
    """The games that each seat forfeited. They are among the wins and losses, and have no score."""
    diffs: Moments = field(default_factory=Moments)
    """The moments of the score differences, in thousandths of a point."""
    capped: int = 0
    """The games that reached the move cap. They are among the draws, with a difference of 0."""
    distinct: int = 0
    """The number of different games, up to `DISTINCT_CAP`."""
    examples: dict[str, Example] = field(default_factory=dict)
    """The "typical", the "best" and the "worst" game."""
    seen: _Digests = field(default_factory=lambda: np.zeros(0, np.int64))
    """The digests of the different games, until there are too many or the cell is complete."""

    @property
    def games(self) -> int:
        """Return the number of games so far."""
        return self.wins + self.draws + self.losses

    def add(self, outcomes: Outcomes, start: int, last: bool) -> None:
        """Add games to the totals. `start` is the number of the first of them.

        `last` says that no more will follow, so that the digests in `seen` can be dropped.
        """
        losses, draws, wins = np.bincount(outcomes.results, minlength=3).tolist()
        self.wins += wins
        self.draws += draws
        self.losses += losses
        scored = np.flatnonzero(outcomes.forfeits < 0)
        if len(scored) < len(outcomes):
            for seat in (0, 1):
                self.forfeits[seat] += int((outcomes.forfeits == seat).sum())
        self.capped += int((outcomes.forfeits == CAPPED).sum())
        self.diffs = self.diffs.plus(Moments.of(outcomes.diffs[scored]))
        if self.distinct < DISTINCT_CAP:
            seen = np.sort(np.concatenate([self.seen, outcomes.digests]))
            self.seen = seen[np.append(True, seen[1:] != seen[:-1])]
            self.distinct = min(len(self.seen), DISTINCT_CAP)
        if last or self.distinct == DISTINCT_CAP:
            self.seen = self.seen[:0].copy()
        if len(scored):
            self._keep_examples(outcomes, scored, start)

    def _keep_examples(self, outcomes: Outcomes, scored: np.ndarray, start: int) -> None:
        """Update the best and the worst game, and if `start` is 0, take the median as typical.

        `scored` holds the indices of the games that nobody forfeited. `start` is the number of the
        first game in `outcomes`.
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
