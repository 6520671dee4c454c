"""What a tournament shows of a game that is not between two sides: its seats, and its partners.

With more than two sides, one may have the advantage. With one side, the tiers succeed more or less
often, and a better partner may or may not help a weak player. None of this decides the verdict.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...envs.core import Board, Seating
from ..play import SCORE_SCALE, CellTerm
from ..stats import Estimate, gap_interval, mean_share, score_interval
from .results import Results
from .steps import step_sums

_PARTNER = "the best partner"


class SeatAdvantage(NamedTuple):
    """How one side does when every seat is played by the same tier."""

    seats: tuple[int, ...]
    win_rate: Estimate
    """This is its part of the pot. The intervals of all the sides hold together, 19 times in 20."""
    even: float
    """With no advantage, it would have this part."""

    @property
    def is_clear(self) -> bool:
        """Return whether the side is better or worse than even, beyond chance."""
        return not self.win_rate.low <= self.even <= self.win_rate.high


def tournament_sums(
    tiers: Sequence[str], has_score: bool, seating: Seating
) -> dict[str, list[CellTerm]]:
    """Return the terms of every sum that a tournament keeps on one board, by name."""
    sums = step_sums(tiers, has_score, seating)
    if seating.side_count > 2 and tiers:
        for place in range(seating.side_count):
            sums[f"side {place}"] = [CellTerm(1, "result", tier, tier, place) for tier in tiers]
    if _has_partners_only(seating) and len(tiers) > 1:
        figure, lowest = "diff" if has_score else "result", tiers[0]
        sums[_PARTNER] = [
            CellTerm(1, figure, lowest, tiers[-1]),
            CellTerm(-1, figure, lowest, lowest),
        ]
    return sums


def seat_advantages(results: Results, board: Board) -> list[SeatAdvantage]:
    """Return each side's win rate in the tiers' games against themselves, above two sides."""
    seating, tiers = results.seating(board), results.tiers
    if seating.side_count <= 2 or not tiers:
        return []
    found, even, cells = [], 1 / seating.side_count, [(tier, tier) for tier in tiers]
    for place, seats in enumerate(seating.sides):
        distinct, error = results.samples_and_error(board, *cells, total=f"side {place}")
        points, most = results.sum(board, f"side {place}"), seating.pot * len(tiers)
        win_rate = mean_share(points, most, distinct, error / seating.side_count, even)
        found.append(SeatAdvantage(seats, win_rate, even))
    return found


def success_rates(results: Results, board: Board) -> dict[str, Estimate]:
    """Return how often each player succeeds when it has every seat, if the game has one side."""
    if results.seating(board).side_count > 1:
        return {}
    return {name: results.cell_estimates(board, name, name)["win"] for name in results.players}


def partner_gain(results: Results, board: Board) -> Estimate | None:
    """Estimate what the lowest tier gains from the highest as its partner, in place of itself.

    The gain is in score if the game has one, and otherwise a `Rate` of success. Return None unless
    the game is co-operative and there are two tiers.
    """
    seating, tiers = results.seating(board), results.tiers
    if not _has_partners_only(seating) or len(tiers) < 2:
        return None
    cells = (tiers[0], tiers[-1]), (tiers[0], tiers[0])
    gains = results.sum(board, _PARTNER)
    distinct, error = results.samples_and_error(board, *cells, total=_PARTNER)
    if results.has_score:
        return score_interval(gains, seating.seats * SCORE_SCALE, distinct, error)
    return gap_interval(gains, seating.seats * seating.pot, 1, distinct, error)


def _has_partners_only(seating: Seating) -> bool:
    """Return whether several seats co-operate, with no rival."""
    return seating.side_count == 1 and seating.has_partners
