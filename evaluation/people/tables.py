"""What changes in a survey of people when the game is not a duel: counts, points and notes."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...envs.core import Board, Seating, counted
from ..play import games_of_pair
from ..presentation.wording import percent
from ..stats import share_interval
from ..verdicts import Results
from .cells import DRAW, LOSS, WIN
from .survey_file import Range

_ENOUGH_GAMES = 10
"""Between two, with fewer, an interval is over 400 Elo wide even against a perfect match."""
_STALL_TRIES = 5
"""Between two, someone has stalled who tried this often and never won."""
_FREQUENT_TIES = 0.05
"""If this part of the tiers' wins are shared, it matters whether people's were."""


def enough_games(seating: Seating) -> int:
    """Return how many games give more than a rough rating. A larger table's games tell less."""
    sides = games_of_pair(seating)
    return math.ceil(_ENOUGH_GAMES * sides**2 / (4 * (sides - 1)))


def stall_tries(seating: Seating) -> int:
    """Return how many tries without a win are a stall, which is as unlikely at every table."""
    return math.ceil(_STALL_TRIES / -math.log2(1 - 1 / games_of_pair(seating)))


def points_of(games: np.ndarray, seating: Seating, sharers: Mapping[int, int]) -> np.ndarray:
    """Return the person's part of the pot in each of these finished `careers.GAMES`.

    `sharers` has the number of winning sides by row. Without one, a win is the person's alone, and
    a draw is shared by all the sides.
    """
    winners = np.where(games["result"] == DRAW, seating.side_count, 1)
    if sharers:
        known = np.array([sharers.get(row, 0) for row in games["row"].tolist()])
        winners = np.where(known, known, winners)
    return (games["result"] != LOSS) / winners


def tiers_success(results: Results, boards: Sequence[Board]) -> dict[str, Range]:
    """Return how often each player succeeds in every seat over these boards, if it has no rival."""
    if results.seating(boards[0]).side_count > 1:
        return {}
    rates = {}
    for name in results.players:
        cells = [results.cell(board, name, name) for board in boards]
        counts = [sum(cell[result] for cell in cells) for result in ("losses", "wins")]
        distinct = sum(results.distinct(board, (name, name)) for board in boards)
        rates[name] = Range.of(*share_interval(counts, distinct), places=4)
    return rates


def table_notes(
    results: Results, boards: Sequence[Board], games: np.ndarray, sharers: Mapping[int, int]
) -> list[str]:
    """Return notes on how to read the ratings of these rated `games`, which were on `boards`."""
    seating, notes = results.seating(boards[0]), []
    if seating.side_count == 1:
        notes.append(
            "With one side, people and tiers are rated by success alone, and not by score, so "
            "these ratings are not the tournament's."
        )
        rates = tiers_success(results, boards).values()
        if max(rate.low for rate in rates) <= min(rate.high for rate in rates):
            notes.append(
                "On a board where the tiers succeed about equally often, a place among them says "
                "little. More --games may tell them apart."
            )
    elif seating.has_partners:
        notes.append(
            "A person is one seat of a team, whose other seats are taken to be the tier's. So the "
            "ratings are for one seat: the tournament's, divided by the size of a team."
        )
    if seating.side_count > 2:
        notes.append(
            "Above two sides, a share is as it would be between two: 50% is an even part of the "
            "wins at the table."
        )
        notes += _shared_wins_notes(results, boards, games, sharers)
    return notes


def _shared_wins_notes(
    results: Results, boards: Sequence[Board], games: np.ndarray, sharers: Mapping[int, int]
) -> list[str]:
    """Return a warning if wins are often shared, and the log doesn't show which were."""
    cells = [cell for cell in results.data["cells"] if cell["board"] in boards]
    whole, shared = (sum(cell[result] for cell in cells) for result in ("wins", "draws"))
    unknown = int((~np.isin(games["row"][games["result"] == WIN], [*sharers])).sum())
    if not unknown or shared <= _FREQUENT_TIES * (whole + shared):
        return []
    return [
        f"On {results.board_name(boards[0])}, {percent(shared / (whole + shared))} of the tiers' "
        f"wins are shared, and nothing says so of people's {counted(unknown, 'win')}, so ratings "
        "may be too high. Log `shared by`, or log the moves and raise --check-games."
    ]
