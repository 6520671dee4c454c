"""The report's words on boards with one side, or more than two, which are no matchup.

With one side, they say how hard each board is. With more, they say how even its seats are.
"""

from collections.abc import Sequence

from ..balance.sides import SideVerdict, even_rate, side_name, side_verdicts, spread_of
from ..presentation.wording import listed, percent, share_text
from .results import TableResult

_MOST_NAMED = 4
"""A sentence names up to this many sides, and counts any more."""


def _puzzles(tables: Sequence[TableResult]) -> list[TableResult]:
    """Return the boards that have one side."""
    return [table for table in tables if len(table.sides) == 1]


def _contests(tables: Sequence[TableResult]) -> list[TableResult]:
    """Return the boards that have more than two sides."""
    return [table for table in tables if len(table.sides) > 1]


def verdicts_of(table: TableResult) -> Sequence[SideVerdict | None]:
    """Return whether each side of a board is above or below even, or None if it has no rival."""
    return side_verdicts(table.joint_rates) if len(table.sides) > 1 else [None]


def uneven_sides(tables: Sequence[TableResult], verdict: SideVerdict) -> list[str]:
    """Return a phrase such as "the first player on 3 (41%)" for each side with this verdict."""
    return [
        f"the {side_name(table.seating, side)} on {table.name} ({percent(rate.value)})"
        for table in tables
        for side, (rate, own) in enumerate(zip(table.win_rates, verdicts_of(table), strict=True))
        if own == verdict
    ]


def table_sentences(tables: Sequence[TableResult]) -> list[str]:
    """Return sentences on the sides that stand out, and on the hardest and easiest boards."""
    sentences = [
        f"{verdict.capitalize()}: {listed(sides, _MOST_NAMED)}."
        for verdict in ("above even", "below even")
        if (sides := uneven_sides(tables, verdict))
    ]
    if _contests(tables) and not sentences:
        sentences.append("Above two sides, no seat is shown to win more or less than is even.")
    if ranked := sorted(_puzzles(tables), key=lambda table: table.win_rates[0].value):
        rates = [f"{percent(table.win_rates[0].value)} on {table.name}" for table in ranked]
        span = f"runs from {rates[0]} to {rates[-1]}" if rates[1:] else f"is {rates[0]}"
        sentences.append(f"Success {span}.")
    return sentences


def seats_table(tables: Sequence[TableResult]) -> list[list[str]]:
    """Return rows of text, headings first, with each side's win rate on each board with rivals."""
    rows = []
    for table in _contests(tables):
        even, spread = percent(even_rate(table.seating)), share_text(spread_of(table.joint_rates))
        about = [spread, f"{table.average_turns:.1f}", f"{table.independent_games:,}"]
        for side, verdict in enumerate(side_verdicts(table.joint_rates)):
            rate, name = share_text(table.win_rates[side]), side_name(table.seating, side)
            rows.append([table.name, name, rate, even, verdict, *([""] * 3 if side else about)])
    headings = ["Board", "Side", "Win rate", "Even", "Verdict"]
    return [[*headings, "Spread", "Turns", "Independent games"], *rows]


def success_table(tables: Sequence[TableResult]) -> list[list[str]]:
    """Return rows of text, headings first, with the rate of success on each board with one side."""
    rows = [
        [
            table.name,
            share_text(table.win_rates[0]),
            f"{table.average_turns:.1f}",
            f"{table.independent_games:,}",
        ]
        for table in _puzzles(tables)
    ]
    return [["Board", "Success", "Turns", "Independent games"], *rows]
