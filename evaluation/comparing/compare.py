"""Is A stronger than B? A sequential test that stops as soon as it knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...envs.core import InputError
from ..ladders import Ladder, stale_notes
from ..play import Series
from ..presentation.wording import percent, signed
from ..running import Arena
from ..stats import Estimate, elo_gap
from ..stats.sequential import log_likelihood_ratio, sprt_bounds

_FEWEST_PAIRS = 20


@dataclass(frozen=True)
class Comparison:
    names: tuple[str, str]
    outcome: Literal["stronger", "not stronger", "undecided"]
    ratio: float
    bound: float
    margins: tuple[float, float]
    boards: list[Series]
    stale: Sequence[str] = ()
    """A sentence for each player that learned another game."""

    @property
    def games(self) -> int:
        return 2 * sum(series.games for series in self.boards)

    @property
    def elo(self) -> Estimate:
        return elo_gap(_evidence(self.boards))


def _evidence(boards: Sequence[Series]) -> list[float]:
    """Openings in which A took 0, ½, 1, 1½ and 2 points. A game that repeats is no new evidence."""
    counts = [np.array(s.totals.points) * s.independent / s.games for s in boards]
    return np.sum(counts, axis=0).tolist()


def compare(
    ladder: Ladder, arena: Arena, elo0: float = 0, elo1: float = 20, error: float = 0.05
) -> Comparison:
    """Test the ladder's first player against its second, for up to `games` a seat and board."""
    if not -800 <= elo0 < elo1 <= 800:
        raise InputError(f"--elo0 must be below --elo1, both within ±800, not {elo0} and {elo1}")
    if not 0 < error < 0.5:
        raise InputError(f"--error is a chance between 0 and 0.5, not {error}")
    (a, player), (b, opponent) = ladder.players.items()
    boards = [Series(game, player, opponent, ladder.judging_deal) for game in ladder.games]
    bound, ratio, outcome = sprt_bounds(error)[1], 0.0, "undecided"
    while outcome == "undecided" and (played := boards[0].games) < ladder.deal.games:
        size = min(max(-(-_FEWEST_PAIRS // len(boards)), played // 10), ladder.deal.games - played)
        arena.run(batches := [series.batch(size, (a, b)) for series in boards])
        for series, batch in zip(boards, batches, strict=True):
            series.add(batch)
        ratio = log_likelihood_ratio(_evidence(boards), elo0, elo1)
        if abs(ratio) >= bound:
            outcome = "stronger" if ratio > 0 else "not stronger"
    stale = stale_notes(ladder.players, ladder.games)
    return Comparison((a, b), outcome, ratio, bound, (elo0, elo1), boards, stale)


def comparison_summary(comparison: Comparison) -> list[str]:
    (a, b), elo, (elo0, elo1) = comparison.names, comparison.elo, comparison.margins
    advice = [series.advice for series in comparison.boards]
    fix = advice[-1] if all(advice) else "raise --games"
    opening = {
        "stronger": f"{a} is stronger than {b}.",
        "not stronger": f"{a} is not stronger than {b}"
        + (f": {b} is the stronger." if elo.high < 0 else f" by {elo1:g} Elo or more."),
        "undecided": f"Undecided whether {a} is stronger than {b}: {fix}.",
    }[comparison.outcome]
    shares = (
        f"{s.game.board_name(s.game.board)} {percent(s.share.value)}" for s in comparison.boards
    )
    return [
        opening,
        f"After {comparison.games:,} games, {a} is {signed(elo.value, 0)} Elo "
        f"({signed(elo.low, 0)} to {signed(elo.high, 0)}). Its share: {', '.join(shares)}.",
        f"SPRT of {elo0:g} against {elo1:g} Elo: log-likelihood ratio {comparison.ratio:.2f}, "
        f"bounds ±{comparison.bound:.2f}.",
        *comparison.stale,
    ]
