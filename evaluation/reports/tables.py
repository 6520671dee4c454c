"""The tables of ratings, move times, obvious mistakes and landmarks, for pages and terminals."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from ...envs.core import Board
from ..ladders import Anchor, Landmark, MoveTime
from ..presentation.wording import duration, figure_table, percent, share_text, signed
from ..stats import Fit
from ..verdicts import Believability, Results, ratings

_BELIEVABLE_WORDS = {"holds": "yes", "fails": "no", "undecided": "unsure"}


def rating_fits(results: Results, anchor: Anchor | None) -> dict[str, Fit]:
    """Return the ratings on each board, and over all of them if there are several, by heading."""
    fits = {results.board_name(b): ratings(results, [b], anchor) for b in results.boards}
    if len(fits) > 1:
        fits = {"All boards": ratings(results, results.boards, anchor), **fits}
    return fits


def rating_text(elo: float, anchor: Anchor | None) -> str:
    """Write a rating. It takes a sign, unless an anchor puts it on a scale of the user's own."""
    return str(round(elo)) if anchor and anchor.rating else signed(elo, 0)


def ratings_data(results: Results, anchor: Anchor | None) -> dict[str, Any]:
    """Return the ratings and their anchor as JSON data. A board of None stands for all boards."""
    fits = [(None, ratings(results, results.boards, anchor))]
    fits += [(board, ratings(results, [board], anchor)) for board in results.boards]
    rows = [
        {"board": board, "player": name, "elo": round(elo, 1), "error": round(error, 1)}
        for board, fit in fits
        for name, elo, error in zip(
            results.players, fit.elo.tolist(), fit.error.tolist(), strict=True
        )
    ]
    return {**({"anchor": vars(anchor)} if anchor else {}), "ratings": rows}


def timing_rows(results: Results, timing: Sequence[MoveTime]) -> list[list[str]]:
    """Return a row for each player: its name, and its mean and slowest move on each board."""
    texts = dict.fromkeys(product(results.players, results.boards), "–")
    for row in timing:
        texts[row.player, row.board] = f"{duration(row.mean)} ({duration(row.slowest)})"
    return [[name, *(texts[name, board] for board in results.boards)] for name in results.players]


def mistake_rows(results: Results, judged: Sequence[Believability]) -> list[list[str]]:
    """Return a header, and a row of obvious mistakes for each tier and board that was watched.

    There are no rows at all if none was, as in a game where nothing is obvious.
    """
    rows = []
    for each in (each for each in judged if each.counts.games):
        texts = [
            f"{percent(count / chances)} of {chances:,}" if chances else "no chance"
            for count, chances in each.counts.tallies().values()
        ]
        limits = f"{percent(each.limits['missed_wins'])}, {percent(each.limits['absurd'])}"
        name = _on_board(results, each.tier, each.board)
        rows.append([name, *texts, limits, _BELIEVABLE_WORDS[each.status]])
    header = ["tier", "missed wins", "missed blocks", "absurd games", "limits", "believable"]
    return [header, *rows] if rows else []


def landmark_rows(results: Results, landmarks: Sequence[Landmark]) -> list[list[str]]:
    """Return a header, and a row of the tiers' shares against each landmark, if there are any."""
    rows = [
        [
            _on_board(results, each.name, each.board),
            *(share_text(each.shares[t]) if t in each.shares else "–" for t in results.tiers),
        ]
        for each in landmarks
    ]
    return [["against", *results.tiers], *rows] if rows else []


def _on_board(results: Results, name: str, board: Board) -> str:
    """Return a row's label, with its board if several were played."""
    return f"{name}, {results.board_name(board)}" if len(results.boards) > 1 else name


def optional_tables(
    results: Results, anchor: Anchor | None, timing: Sequence[MoveTime] | None
) -> list[str]:
    """Return the terminal's tables: ratings if there is an anchor, and times if there are any."""
    tables = []
    if anchor:
        fits = rating_fits(results, anchor)
        rows = [[f"Elo, with {anchor.player} at {anchor.rating:g}", *fits]]
        for index, name in enumerate(results.players):
            texts = (
                rating_text(fit.elo[index], anchor)
                + ("" if name == anchor.player else f" ± {fit.error[index]:.0f}")
                for fit in fits.values()
            )
            rows.append([name, *texts])
        tables.append(figure_table(rows))
    if timing:
        header = ["time a move: mean (slowest)", *results.data["board_names"]]
        tables.append(figure_table([header, *timing_rows(results, timing)]))
    return tables
