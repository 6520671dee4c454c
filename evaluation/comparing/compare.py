"""Is A stronger than B? A sequential test that stops as soon as it knows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...envs.core import InputError
from ..ladders import Ladder
from ..play import Duels
from ..presentation.wording import percent, signed
from ..running import Arena
from ..stats import Estimate, elo_gap, share_interval
from ..stats.sequential import log_likelihood_ratio, sprt_bounds

_FEWEST_PAIRS = 20


@dataclass(frozen=True)
class Comparison:
    names: tuple[str, str]
    outcome: Literal["stronger", "not stronger", "undecided"]
    ratio: float
    bound: float
    margins: tuple[float, float]
    points: dict[str, list[int]]
    """By board's name: opening pairs in which A took 0, ½, 1, 1½ and 2 points."""

    @property
    def pooled(self) -> list[int]:
        return np.sum(list(self.points.values()), axis=0).tolist()

    @property
    def elo(self) -> Estimate:
        return elo_gap(self.pooled)


def compare(
    ladder: Ladder, arena: Arena, elo0: float = 0, elo1: float = 20, error: float = 0.05
) -> Comparison:
    """Test the ladder's first player against its second, for up to `games` a seat and board."""
    if not -800 <= elo0 < elo1 <= 800:
        raise InputError(f"--elo0 must be below --elo1, both within ±800, not {elo0} and {elo1}")
    if not 0 < error < 0.5:
        raise InputError(f"--error is a chance between 0 and 0.5, not {error}")
    a, b = ladder.players
    games, bound = ladder.games, sprt_bounds(error)[1]
    points, evidence = np.zeros((len(games), 5), int), np.zeros(5)
    played, ratio, outcome = 0, 0.0, "undecided"
    while outcome == "undecided" and played < ladder.deal.games:
        size = max(-(-_FEWEST_PAIRS // len(games)), played // 10)
        deal = replace(ladder.deal, start=played, games=min(size, ladder.deal.games - played))
        batch = [Duels(game, ladder.players, [(a, b)], deal) for game in games]
        arena.run(batch)
        for row, duels in zip(points, batch, strict=True):
            row += duels.pair(a, b).points
            # A game that merely repeats another is no new evidence.
            evidence += np.array(duels.pair(a, b).points) * duels.distinct(a, b) / deal.games
        played += deal.games
        ratio = log_likelihood_ratio(evidence.tolist(), elo0, elo1)
        if abs(ratio) >= bound:
            outcome = "stronger" if ratio > 0 else "not stronger"
    by_board = {g.board_name(g.board): row.tolist() for g, row in zip(games, points, strict=True)}
    return Comparison((a, b), outcome, ratio, bound, (elo0, elo1), by_board)


def comparison_summary(comparison: Comparison) -> list[str]:
    (a, b), elo, (elo0, elo1) = comparison.names, comparison.elo, comparison.margins
    opening = {
        "stronger": f"{a} is stronger than {b}.",
        "not stronger": f"{a} is not stronger than {b}"
        + (f": {b} is the stronger." if elo.high < 0 else f" by {elo1:g} Elo or more."),
        "undecided": f"Undecided whether {a} is stronger than {b}: raise --games.",
    }[comparison.outcome]
    shares = (
        f"{board} {percent(share_interval(p).value)}" for board, p in comparison.points.items()
    )
    return [
        opening,
        f"After {2 * sum(comparison.pooled):,} games, {a} is {signed(elo.value, 0)} Elo "
        f"({signed(elo.low, 0)} to {signed(elo.high, 0)}). Its share: {', '.join(shares)}.",
        f"SPRT of {elo0:g} against {elo1:g} Elo: log-likelihood ratio {comparison.ratio:.2f}, "
        f"bounds ±{comparison.bound:.2f}.",
    ]
