"""The table of matchups and the list of boards, for the terminal, the page and a spreadsheet.

`results.py` says what sides, pairings and shares are.
"""

import math
from collections.abc import Sequence
from pathlib import Path

from ...envs.core import counted
from ...envs.io import Value, sheet_bytes
from ..balance.setup import line_up_text
from ..balance.sides import side_name
from ..play import mostly_repeats
from ..presentation.pages import page
from ..presentation.wording import figure_table, listed, percent, share_text
from ..reports.heatmaps import PALETTES, SEATS, Heatmap, Panel, Tile
from ..stats import Estimate
from .results import FORMAT, Matchups
from .tables import seats_table, success_table, table_sentences, uneven_sides, verdicts_of

PAGE, PICTURE, SHEET = "report.html", "matchups.png", "matchups.csv"
_NO_FIGURE = "–"
_MOST_NAMED = 4
"""A sentence names up to this many sides or boards, and counts any more."""


def _title(matchups: Matchups) -> str:
    """Return a heading that names the game and the players."""
    players = line_up_text(matchups.players, is_duel=matchups.format == FORMAT)
    boards = counted(len(matchups.boards) + len(matchups.tables), "board")
    return f"{matchups.settings.get('game')}, {boards}: {players}"


def _deals(matchups: Matchups) -> int:
    """Return how many deals each board had, each of which was played once for each line-up."""
    if matchups.format == FORMAT:
        return matchups.boards[0].games // (1 + matchups.exchanged_seats)
    return matchups.settings.get("games", 0)


def _games_and_seed(matchups: Matchups) -> str:
    """Return the size and the seed of the run in words, as in "100 games a board, seed 42"."""
    if matchups.format == FORMAT:
        games = counted(matchups.boards[0].games, "game")
    else:
        games = counted(_deals(matchups), "deal" if matchups.exchanged_seats else "game")
    return f"{games} a board, seed {matchups.settings.get('seed')}"


def _sides_judged(matchups: Matchups, verdict: str) -> list[str]:
    """Return each side that has this verdict with its overall share, as in "aggro at 64%"."""
    return [
        f"{side} at {percent(standing.share.value)}"
        for side, standing in matchups.standings.items()
        if standing.verdict == verdict
    ]


def _headline(matchups: Matchups) -> str:
    """Return what stands out on the tables, and on the boards with two sides."""
    two_sided = [_two_sided_headline(matchups)] if matchups.boards else []
    return " ".join([*table_sentences(matchups.tables), *two_sided])


def _first_side(matchups: Matchups) -> str:
    """Return what the side with the first seat is called on the boards with two sides."""
    return "player" if matchups.format == FORMAT else "side"


def _two_sided_headline(matchups: Matchups) -> str:
    """Return which sides stand out, or if there are none, how the boards favour the first seat."""
    if not matchups.pairings:
        ranked = sorted(matchups.boards, key=lambda board: board.share.value)
        low, high = (f"{percent(ranked[end].share.value)} on {ranked[end].name}" for end in (0, -1))
        span = f"runs from {low} to {high}" if ranked[1:] else f"is {low}"
        return f"The first {_first_side(matchups)}'s share {span}."
    if not matchups.standings:
        return "No two sides met from both seats, so none has an overall share."
    found = [
        f"{verdict.capitalize()}: {listed(sides, _MOST_NAMED)}."
        for verdict in ("strong", "weak")
        if (sides := _sides_judged(matchups, verdict))
    ]
    return " ".join(found) or "No side is shown to be strong or weak overall."


def _notes(matchups: Matchups) -> list[str]:
    """Return sentences on how the games were played, and on what the table leaves out."""
    notes, sides, pairings = [*matchups.stale], matchups.sides, matchups.pairings
    if matchups.exchanged_seats and matchups.format != FORMAT:
        notes.append(
            "Each deal was played until every player had sat everywhere, so the figures favour "
            "no player. A wide gap in skill pulls the sides' win rates towards even."
        )
    elif matchups.exchanged_seats:
        notes.append(
            "Each deal was played twice, with the players' seats exchanged, so the figures favour "
            "neither player. A wide gap in skill pulls them towards 50%."
        )
    repeating = [
        board.name
        for board in (*matchups.boards, *matchups.tables)
        if mostly_repeats(board.independent_games, _deals(matchups))
    ]
    if repeating:
        notes.append(
            f"Most games are repeats on {listed(repeating, _MOST_NAMED)}: raise --opening-plies."
        )
    missing = [
        f"{first} vs {second}"
        for first in sides
        for second in sides
        if first != second and (first, second) not in pairings
    ]
    if missing:
        notes.append(
            f"Not played: {listed(missing, _MOST_NAMED)}. A side's overall share counts only the "
            "opponents that it met from both seats."
        )
    if not (pairings or matchups.tables):
        notes.append('For a table of matchups, name each board for its two sides, as in "A vs B".')
    elif pairings and (others := [board.name for board in matchups.boards if not board.sides]):
        notes.append(
            f"Not in the table: {listed(others, _MOST_NAMED)}. It takes one board for each name "
            'of the form "A vs B".'
        )
    return notes


def _boards_table(matchups: Matchups, with_pairings: bool) -> list[list[str]]:
    """Return rows of text, headings first, for the boards, with or without those in the table."""
    rows = [
        [
            board.name,
            share_text(board.share),
            percent(board.draws / board.games),
            f"{board.average_turns:.1f}",
            f"{board.independent_games:,}",
        ]
        for board in matchups.boards
        if with_pairings or not board.sides
    ]
    share = f"First {_first_side(matchups)}'s share"
    return [["Board", share, "Draws", "Turns", "Independent games"], *rows]


def _standings_table(matchups: Matchups) -> list[list[str]]:
    """Return rows of text, headings first, with each side's overall share, strongest first."""
    rows = [
        [side, share_text(standing.share), str(standing.opponents), standing.verdict]
        for side, standing in matchups.standings.items()
    ]
    return [["Side", "Overall share", "Opponents", "Verdict"], *rows]


def _grid(matchups: Matchups) -> list[list[str]]:
    """Return rows of text, headings first, with each first side's share against each second."""
    rows = [["First \\ second", *matchups.sides]]
    for side in matchups.sides:
        shares = (matchups.share_moving_first(side, other) for other in matchups.sides)
        rows.append([side, *(share_text(share) if share else _NO_FIGURE for share in shares)])
    return rows


def matchups_text(matchups: Matchups) -> str:
    """Return the summary for the terminal."""
    tables = (
        _grid(matchups),
        _standings_table(matchups),
        seats_table(matchups.tables),
        success_table(matchups.tables),
        _boards_table(matchups, with_pairings=False),
    )
    about = "A share is wins plus half of draws, with its 95% interval."
    if matchups.tables:
        about = "Each rate has its 95% interval. Rivals split a draw, or a win that they share."
    about += " A cell has the row's share when it moves first." if matchups.pairings else ""
    return "\n\n".join(
        [
            f"{_title(matchups)}. {_games_and_seed(matchups)}\n{about}",
            *(figure_table(table) for table in tables if table[1:]),
            "\n".join([_headline(matchups), *_notes(matchups)]),
        ]
    )


def matchups_sheet(matchups: Matchups) -> bytes:
    """Return matchups.csv, with a row for each board and then for each side, in percent."""

    def percentages(share: Estimate) -> list[float]:
        """Return a share and the ends of its interval, from 0 to 100."""
        return [round(100 * each, 2) for each in (share.value, share.low, share.high)]

    rows: list[Sequence[Value]] = [["board", "side", "against", "share", "low", "high", "verdict"]]
    for board in matchups.boards:
        rows.append([board.name, *(board.sides or (None, None)), *percentages(board.share), None])
    for table in matchups.tables:
        for side, (rate, verdict) in enumerate(
            zip(table.win_rates, verdicts_of(table), strict=True)
        ):
            name = side_name(table.seating, side) if verdict else None
            rows.append([table.name, name, None, *percentages(rate), verdict])
    for side, standing in matchups.standings.items():
        rows.append(["overall", side, None, *percentages(standing.share), standing.verdict])
    return sheet_bytes(rows, Path(SHEET), "matchups")


def _tile(share: Estimate | None) -> Tile:
    """Return the tile that shows a share above its interval, or a grey one for None."""
    if share is None:
        return Tile(math.nan, _NO_FIGURE)
    interval = f"{100 * share.low:.0f} to {100 * share.high:.0f}"
    return Tile(100 * share.value, percent(share.value), interval)


def _heatmap(matchups: Matchups, colour_blind: bool) -> Heatmap:
    """Return the table of matchups, in a panel for the first seat and one for both together."""
    sides = matchups.sides
    shares = {SEATS[0]: matchups.share_moving_first, "Both seats": matchups.share_in_both_seats}
    panels = [
        Panel("", place, title, [[_tile(share(row, column)) for column in sides] for row in sides])
        for place, (title, share) in enumerate(shares.items())
    ]
    caption = f"Row's share against column, above its 95% interval. {_games_and_seed(matchups)}."
    palette = PALETTES["diverging"][colour_blind]
    return Heatmap("Matchups", caption, sides, panels, palette, low=0, high=100, unit="%")


def page_and_picture(matchups: Matchups, colour_blind: bool = False) -> dict[str, str | bytes]:
    """Return the contents of report.html and, if there are pairings, matchups.png, by name."""
    from ..reports.heatmap_picture import heatmap_png

    heatmap = _heatmap(matchups, colour_blind) if matchups.pairings else None
    stands_out = _sides_judged(matchups, "strong") or _sides_judged(matchups, "weak")
    stands_out += uneven_sides(matchups.tables, "above even")
    stands_out += uneven_sides(matchups.tables, "below even")
    report = page(
        "matchups.html",
        title=_title(matchups),
        about=_games_and_seed(matchups),
        headline=_headline(matchups),
        tone="amber" if stands_out else "plain",
        notes=_notes(matchups),
        heatmap=heatmap,
        standings=_standings_table(matchups),
        seats=seats_table(matchups.tables),
        success=success_table(matchups.tables),
        boards=_boards_table(matchups, with_pairings=True),
        command=matchups.command,
    )
    return {PICTURE: heatmap_png(heatmap), PAGE: report} if heatmap else {PAGE: report}
