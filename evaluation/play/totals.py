"""Exact running totals of games. They are integers, so no order or cut of the games shows."""

import base64
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from ..stats import Moments
from .independence import DISTINCT_CAP
from .outcomes import CAPPED, Example, Outcomes


class PairTotals(NamedTuple):
    """Two players over both seatings of each opening, seen from the one named first."""

    points: tuple[int, ...] = (0,) * 5
    """Openings in which it took 0, ½, 1, 1½ and 2 points."""
    diffs: Moments = Moments()
    """Of its two score differences added up."""

    def plus(self, other: "PairTotals") -> "PairTotals":
        points = tuple(a + b for a, b in zip(self.points, other.points, strict=True))
        return PairTotals(points, self.diffs.plus(other.diffs))

    def reversed(self) -> "PairTotals":
        return PairTotals(self.points[::-1], self.diffs._replace(total=-self.diffs.total))


_Digests = Annotated[
    np.ndarray,
    PlainValidator(lambda text: np.frombuffer(base64.b64decode(text), "<i8")),
    PlainSerializer(lambda digests: base64.b64encode(digests.astype("<i8").tobytes()).decode()),
]


@dataclass
class CellTotals:
    """One ordered pair on one board, seen from the first mover."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: list[int] = field(default_factory=lambda: [0, 0])
    """By seat. They are among the wins and losses too, and have no score."""
    diffs: Moments = field(default_factory=Moments)
    capped: int = 0
    """Stopped at the move cap. They are among the draws, with no score difference."""
    distinct: int = 0
    examples: dict[str, Example] = field(default_factory=dict)
    """The typical, best and worst game."""
    seen: _Digests = field(default_factory=lambda: np.zeros(0, np.int64))
    """Digests of the distinct games, until there are too many or the cell is complete."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, outcomes: Outcomes, start: int, last: bool) -> None:
        """Count the games numbered from `start`."""
        losses, draws, wins = np.bincount(outcomes.results, minlength=3).tolist()
        self.wins += wins
        self.draws += draws
        self.losses += losses
        played = np.flatnonzero(outcomes.forfeits < 0)
        if len(played) < len(outcomes):
            for seat in (0, 1):
                self.forfeits[seat] += int((outcomes.forfeits == seat).sum())
        self.capped += int((outcomes.forfeits == CAPPED).sum())
        self.diffs = self.diffs.plus(Moments.of(outcomes.diffs[played]))
        if self.distinct < DISTINCT_CAP:
            seen = np.sort(np.concatenate([self.seen, outcomes.digests]))
            self.seen = seen[np.append(True, seen[1:] != seen[:-1])]
            self.distinct = min(len(self.seen), DISTINCT_CAP)
        if last or self.distinct == DISTINCT_CAP:
            self.seen = self.seen[:0].copy()
        if len(played):
            self._keep_examples(outcomes, played, start)

    def _keep_examples(self, outcomes: Outcomes, played: np.ndarray, start: int) -> None:
        def rank(kept: Example) -> tuple[float, float]:
            return kept["result"], kept["diff"]

        order = (outcomes.results[played] << 48) + outcomes.diffs[played]
        if start == 0:
            middle = np.argsort(order, kind="stable")[len(order) // 2]
            self.examples["typical"] = outcomes.example(played[middle], start)
        for name, index, better in (("best", order.argmax(), max), ("worst", order.argmin(), min)):
            new = outcomes.example(played[index], start)
            self.examples[name] = better(self.examples.get(name, new), new, key=rank)
