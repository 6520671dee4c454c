"""How one player is measured against another, at any table.

A *cell* is a matchup of two players: the first takes each of the seating's `places` in turn, and
the second fills the other seats. An *opening* is one set of seeds, on which every cell is played.

- With two sides, the two players swap sides on each opening.
- With more, the player sits alone at a table of the opponent, on each side in turn.
- With one, each player fills all the seats itself, and the better result on the opening wins.

A *share* is the fraction of games that the player would take from the opponent if only those two
played. docs/background/statistics.md gives the reasons.
"""

from collections.abc import Sequence
from itertools import product
from typing import TypeVar

import numpy as np

from ...envs.core import Seating
from ..stats import ERROR, Estimate, Moments, score_interval, share_between_two, share_interval
from .outcomes import SCORE_SCALE, WIN, Outcomes
from .totals import PairTotals

_Player = TypeVar("_Player")


def both_seats(player: _Player, opponent: _Player) -> list[tuple[_Player, _Player]]:
    """Return the two cells in which two players meet, with `player` first in the first."""
    return [(player, opponent), (opponent, player)]


def cells_of_pair(
    seating: Seating, player: _Player, opponent: _Player
) -> list[tuple[_Player, _Player]]:
    """Return the cells on which the share of `player` against `opponent` rests."""
    if seating.side_count == 1:
        return [(player, player), (opponent, opponent)]
    return both_seats(player, opponent) if seating.side_count == 2 else [(player, opponent)]


def round_robin_cells(seating: Seating, players: Sequence[str]) -> list[tuple[str, str]]:
    """Return every cell of a tournament. In a game for one, each player has only its own."""
    if seating.seats == 1:
        return [(name, name) for name in players]
    return list(product(players, players))


def pairs_among(
    seating: Seating, players: Sequence[str], cells: Sequence[tuple[str, str]]
) -> list[tuple[str, str]]:
    """Return the pairs of players whose totals these cells give.

    With one or two sides a pair's totals can be reversed, so it is listed only in the players'
    order.
    """
    rank, played = {name: index for index, name in enumerate(players)}, {*cells}
    return [
        (a, b)
        for a, b in (product(players, players) if seating.side_count == 1 else cells)
        if (a != b if seating.side_count > 2 else rank[a] < rank[b])
        and played.issuperset(cells_of_pair(seating, a, b))
    ]


def games_of_pair(seating: Seating) -> int:
    """Return how many games of each opening are in a pair's totals."""
    return max(seating.side_count, 2)


def pair_totals(cells: Sequence[Outcomes]) -> PairTotals:
    """Return a pair's totals, from the games of its `cells_of_pair` on the same openings."""
    own, seating = cells[0], cells[0].seating
    if seating.side_count > 2:
        points, diffs = (own.by_opening(each).sum(axis=1) for each in (own.results, own.diffs))
    elif seating.side_count == 2:
        points, diffs = own.results + WIN - cells[1].results, own.diffs - cells[1].diffs
    else:
        # Success counts before the score. The comparison stands for both games of a pair.
        success, score = (
            own.by_opening(mine - theirs)[:, 0]
            for mine, theirs in ((own.results, cells[1].results), (own.diffs, cells[1].diffs))
        )
        points, diffs = WIN * (1 + np.sign(np.where(success, success, score))), 2 * score
    is_scored = np.all([each.by_opening(each.forfeits < 0).all(axis=1) for each in cells], axis=0)
    counts = np.bincount(points, minlength=games_of_pair(seating) * seating.pot + 1)
    return PairTotals(counts.tolist(), Moments.of(diffs[is_scored]))


def pair_win_rate(
    seating: Seating, points: Sequence[int], distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """Estimate the player's part of the pot in a pair's games, from their `PairTotals.points`."""
    return share_interval(points, distinct, error, par=1 / games_of_pair(seating))


def pair_share(
    seating: Seating, points: Sequence[int], distinct: int | None = None, error: float = ERROR
) -> Estimate:
    """Estimate the player's share against the opponent, from their `PairTotals.points`."""
    return share_between_two(pair_win_rate(seating, points, distinct, error), seating.side_count)


def pair_diff(seating: Seating, diffs: Moments, distinct: int, error: float = ERROR) -> Estimate:
    """Estimate the player's mean lead in score over the opponent, from their `PairTotals.diffs`."""
    return score_interval(diffs, games_of_pair(seating) * SCORE_SCALE, distinct, error)
