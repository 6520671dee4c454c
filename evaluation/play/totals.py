"""Exact running totals of games. They are integers, so no order or cut of the games shows."""

import base64
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ..stats.moments import Moments
from .outcomes import SCORE_SCALE, Outcomes

DISTINCT_CAP = 10_000


@dataclass
class PairTotals:
    """Two players over both seatings of each opening, seen from the one named first."""

    points: list[int] = field(default_factory=lambda: [0] * 5)
    """Openings in which it took 0, ½, 1, 1½ and 2 points."""
    diffs: Moments = field(default_factory=Moments)
    """Of its two score differences added up."""

    def __add__(self, other: "PairTotals") -> "PairTotals":
        points = [a + b for a, b in zip(self.points, other.points, strict=True)]
        return PairTotals(points, self.diffs + other.diffs)

    def reversed(self) -> "PairTotals":
        count, total, squares = self.diffs.data()
        return PairTotals(self.points[::-1], Moments(count, -total, squares))


@dataclass
class CellTotals:
    """One ordered pair on one board, seen from the first mover."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: list[int] = field(default_factory=lambda: [0, 0])
    """By seat. They are among the wins and losses too, and have no score."""
    diffs: Moments = field(default_factory=Moments)
    distinct: int = 0
    examples: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The typical, best and worst game: number, diff, result and moves."""
    seen: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    """Digests of the distinct games, until there are too many or the cell is complete."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    def add(self, outcomes: Outcomes, start: int, last: bool) -> None:
        """Count the games numbered from `start`."""
        losses, draws, wins = np.bincount(outcomes.results, minlength=3).tolist()
        self.wins, self.draws, self.losses = (
            self.wins + wins,
            self.draws + draws,
            self.losses + losses,
        )
        played = np.flatnonzero(outcomes.forfeits < 0)
        if len(played) < len(outcomes):
            for seat in (0, 1):
                self.forfeits[seat] += int((outcomes.forfeits == seat).sum())
        self.diffs.add(outcomes.diffs[played])
        if self.distinct < DISTINCT_CAP:
            seen = np.sort(np.concatenate([self.seen, outcomes.digests]))
            self.seen = seen[np.append(True, seen[1:] != seen[:-1])]
            self.distinct = min(len(self.seen), DISTINCT_CAP)
        if last or self.distinct == DISTINCT_CAP:
            self.seen = self.seen[:0].copy()
        if len(played):
            self._keep_examples(outcomes, played, start)

    def _keep_examples(self, outcomes: Outcomes, played: np.ndarray, start: int) -> None:
        def example(game: Any) -> dict[str, Any]:
            return {
                "number": start + int(game),
                "result": int(outcomes.results[game]) / 2,
                "diff": int(outcomes.diffs[game]) / SCORE_SCALE,
                "moves": " ".join(map(str, outcomes.line(game))),
            }

        def rank(kept: dict[str, Any]) -> tuple[float, float]:
            return kept["result"], kept["diff"]

        order = (outcomes.results[played] << 48) + outcomes.diffs[played]
        if start == 0:
            middle = np.argsort(order, kind="stable")[len(order) // 2]
            self.examples["typical"] = example(played[middle])
        for name, index, better in (("best", order.argmax(), max), ("worst", order.argmin(), min)):
            new = example(played[index])
            self.examples[name] = better(self.examples.get(name, new), new, key=rank)

    def save(self) -> dict[str, Any]:
        seen = base64.b64encode(self.seen.astype("<i8").tobytes()).decode()
        return asdict(self) | {"diffs": self.diffs.data(), "seen": seen}

    @staticmethod
    def load(saved: dict[str, Any]) -> "CellTotals":
        seen = np.frombuffer(base64.b64decode(saved["seen"]), "<i8")
        copies = {"forfeits": list(saved["forfeits"]), "examples": dict(saved["examples"])}
        return CellTotals(**saved | copies | {"diffs": Moments(*saved["diffs"]), "seen": seen})
