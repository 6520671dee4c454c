"""What the cells show beyond the steps: ratings, the first move's worth, cycles and oddities."""

from collections.abc import Sequence
from itertools import pairwise, product
from statistics import fmean

import numpy as np
import scipy

from ...envs.core import Board
from ..ladders import Anchor
from ..play import both_seats
from ..stats import Estimate, Fit, Meeting, fit_ratings, pair_dispersion
from .results import Results
from .results_file import CellRow

_DECIDING_WIN_RATE = 0.75


def ratings(results: Results, boards: Sequence[Board], anchor: Anchor | None = None) -> Fit:
    """Fit Elo ratings to the games on these boards, in the order of `results.players`."""
    meetings, played = [], {(cell["first"], cell["second"]) for cell in results.data["cells"]}
    for (index, board), (i, a), (j, b) in product(
        enumerate(boards), enumerate(results.players), enumerate(results.players)
    ):
        if (a, b) not in played:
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


def first_move_advantage(results: Results, board: Board, player: str) -> dict[str, Estimate]:
    """Estimate the first mover's `share` and `diff` when `player` meets itself."""
    estimates = results.cell_estimates(board, player, player)
    return {name: estimates[name] for name in ("share", "diff")}


def seat_that_decides(results: Results, board: Board) -> tuple[str, float] | None:
    """Return the seat ("first" or "second") that decides most games and its win rate, if any.

    Only games between neighbouring tiers count. If skill alone decided, each seat would win half of
    them. Above three quarters, one seat must have won both games of most openings.
    """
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
    """Return rings of players in which each clearly beats the next: the shortest through each."""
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
    """Return the cells where one side wins more and the other scores more, at least one clearly."""
    found = []
    for cell in results.data["cells"]:
        if (cell["wins"] - cell["losses"]) * cell["mean_diff"] < 0:
            estimates = results.cell_estimates(cell["board"], cell["first"], cell["second"])
            gaps = estimates["share"].shifted(-0.5), estimates["diff"]
            if any(gap.low > 0 or gap.high < 0 for gap in gaps):
                found.append(cell)
    return found
