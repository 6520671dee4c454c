"""What a tournament shows besides its verdict: ratings, the first move's worth, and oddities."""

from collections.abc import Sequence
from itertools import pairwise, product
from statistics import fmean

import numpy as np
import scipy

from ...envs.core import Board
from ..ladders import Anchor
from ..play import both_seats, games_of_pair
from ..stats import Estimate, Fit, Meeting, fit_ratings, pair_dispersion
from .results import Results
from .results_file import CellRow

_DECIDING_WIN_RATE = 0.75


def ratings(results: Results, boards: Sequence[Board], anchor: Anchor | None = None) -> Fit:
    """Fit Elo ratings to the games on these boards, in the order of `results.players`.

    `anchor` fixes one player's rating. Without it, the ratings are centred on 0.
    """
    meetings = []
    played = {(cell["board"], cell["first"], cell["second"]) for cell in results.data["cells"]}
    for (index, board), (i, a), (j, b) in product(
        enumerate(boards), enumerate(results.players), enumerate(results.players)
    ):
        if results.seating(board).side_count != 2:
            cells = results.cells_of_pair(board, a, b)
            if a != b and all((board, *cell) in played for cell in cells):
                games, share = _as_games_between_two(results, board, a, b)
                meetings.append(Meeting(i, j, games, share * games, index, has_first_mover=False))
            continue
        if (board, a, b) not in played:
            continue
        cell, back = results.cell(board, a, b), results.cell(board, b, a)
        games, dispersion = cell["games"], 1.0
        points, back_points = (c["wins"] + c["draws"] / 2 for c in (cell, back))
        if a != b:
            distinct = results.distinct(board, (a, b), (b, a))
            pairs = results.pair(board, a, b).points
            dispersion = pair_dispersion(pairs, points / games, back_points / games, distinct)
        meetings.append(Meeting(i, j, games, points, index, dispersion))
    return fit_ratings(
        meetings, anchor=anchor and (results.players.index(anchor.player), anchor.rating)
    )


def _as_games_between_two(
    results: Results, board: Board, player: str, opponent: str
) -> tuple[float, float]:
    """Return how many games between two would tell as much as a pair's did, and the pair's share.

    Among K sides, a game tells 4(K - 1) / K² as much as one between two, and an opening has K. With
    one side an opening is one comparison, which the pair in the other order shares.
    """
    share, seating = results.share(board, player, opponent), results.seating(board)
    sides = games_of_pair(seating)
    per_opening = 4 * (sides - 1) / sides if seating.side_count > 1 else 0.5
    return per_opening * share.samples, share.value


def first_move_advantage(results: Results, board: Board, player: str) -> dict[str, Estimate]:
    """Return how the first mover does when `player` meets itself.

    "share" is its win rate from 0 to 1 with draws as half, and "diff" is its mean lead in score.
    """
    estimates = results.cell_estimates(board, player, player)
    return {name: estimates[name] for name in ("share", "diff")}


def seat_that_decides(results: Results, board: Board) -> tuple[str, float] | None:
    """Return ("first" or "second", its win rate) if one seat wins over 75% of games, or else None.

    Only games between neighbouring tiers count. If skill alone decided, each seat would win half of
    them. A game that is not between two sides gives None, and `seat_advantages` tells of its seats.
    """
    if results.seating(board).side_count != 2:
        return None
    index = results.boards.index(board)
    fingerprints = {name: row["fingerprints"][index] for name, row in results.roster.items()}
    steps = [(a, b) for a, b in pairwise(results.tiers) if fingerprints[a] != fingerprints[b]]
    cells = [results.cell(board, *seats) for step in steps for seats in both_seats(*step)]
    for seat, key in (("first", "wins"), ("second", "losses")):
        if (
            cells
            and (won := fmean(cell[key] / cell["games"] for cell in cells)) > _DECIDING_WIN_RATE
        ):
            return seat, won
    return None


def beat_cycles(results: Results, board: Board) -> list[list[str]]:
    """Return the cycles of players in which each clearly beats the next, and the last the first.

    For each player that is in any, the shortest is given. No cycle is listed twice.
    """
    names = results.players
    beats = np.array(
        [[a != b and results.share(board, a, b).low > 0.5 for b in names] for a in names]
    )
    distance, previous = scipy.sparse.csgraph.shortest_path(
        beats, unweighted=True, return_predecessors=True
    )
    cycles: dict[frozenset, list[str]] = {}
    for start in range(len(names)):
        closing = np.where(beats[:, start], distance[start], np.inf)
        if np.isfinite(closing.min()):
            path = [int(closing.argmin())]
            while path[-1] != start:
                path.append(int(previous[start, path[-1]]))
            cycles.setdefault(frozenset(path), [names[i] for i in reversed(path)])
    return list(cycles.values())


def disagreements(results: Results) -> list[CellRow]:
    """Return the matchups in which one side wins more games, but the other scores more points.

    At least one of those two leads must be beyond chance.
    """
    found = []
    for cell in results.data["cells"]:
        is_between_two = results.seating(cell["board"]).side_count == 2
        if is_between_two and (cell["wins"] - cell["losses"]) * cell["mean_diff"] < 0:
            estimates = results.cell_estimates(cell["board"], cell["first"], cell["second"])
            gaps = estimates["share"].shifted(-0.5), estimates["diff"]
            if any(gap.low > 0 or gap.high < 0 for gap in gaps):
                found.append(cell)
    return found
