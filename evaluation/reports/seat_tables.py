"""The tables that tell of seats, teams and partners, for pages and terminals.

A table is rows of text, of which the first is its header. It has no rows at all if no board has its
kind of seating. A *win rate* is a player's part of the games, with each shared win split.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ...envs.core import Board
from ..presentation.seats import side_noun
from ..presentation.wording import diff_text, percent, points_text, share_text
from ..verdicts import Results, Verdict, partner_gain, seat_advantages, success_rates

Rows = list[list[str]]


def boards_with_one_side(results: Results) -> list[Board]:
    """Return the boards that are played alone, or in co-operation."""
    return [board for board in results.boards if results.seating(board).side_count == 1]


def boards_with_two_sides(results: Results) -> list[Board]:
    """Return the boards on which two seats, or two teams, play against each other."""
    return [board for board in results.boards if results.seating(board).side_count == 2]


def boards_with_many_sides(results: Results) -> list[Board]:
    """Return the boards that have three sides or more."""
    return [board for board in results.boards if results.seating(board).side_count > 2]


def _header(results: Results, title: str, boards: Sequence[Board]) -> list[str]:
    """Return the header of a table that has a column for each of `boards`."""
    return [title, *map(results.board_name, boards)]


def table_win_rows(verdict: Verdict) -> Rows:
    """Return each tier's win rate at a table of the tier below, above an equal player's."""
    results, rows = verdict.results, {}
    boards = boards_with_many_sides(results)
    for step in (step for step in verdict.steps if step.board in boards):
        win_rate = results.cell_estimates(step.board, step.upper, step.lower)["points"]
        label = f"{step.upper} at a table of {step.lower}"
        rows.setdefault(label, [label]).append(percent(win_rate.value))
    even = ["an equal player", *(percent(1 / results.seating(b).side_count) for b in boards)]
    return [_header(results, "win rate", boards), *rows.values(), even] if rows else []


def seat_rows(results: Results) -> Rows:
    """Return each side's win rate among equal players, above two sides, and then the even rate."""
    by_board = {board: seat_advantages(results, board) for board in results.boards}
    by_board = {board: sides for board, sides in by_board.items() if sides}
    if not by_board:
        return []
    seatings = [*map(results.seating, by_board)]
    widest, rows = max(seatings, key=lambda seating: seating.side_count), []
    for index in range(widest.side_count):
        texts = (
            share_text(own[index].win_rate) if own[index:] else "–" for own in by_board.values()
        )
        rows.append([f"{widest.seat_name(index)} {side_noun(seatings)}", *texts])
    even = ["no advantage", *(percent(sides[0].even) for sides in by_board.values())]
    return [_header(results, "win rate among equals", [*by_board]), *rows, even]


def success_rows(results: Results) -> Rows:
    """Return how often each player succeeds on each board with one side, playing every seat."""
    boards = boards_with_one_side(results)
    by_board = [success_rates(results, board) for board in boards]
    rows = [[name, *(share_text(rates[name]) for rates in by_board)] for name in results.players]
    return [_header(results, "success", boards), *rows] if boards else []


def partner_rows(results: Results) -> Rows:
    """Return how the lowest tier does beside itself and beside the highest, in co-operation."""
    rows = []
    for board in results.boards:
        if gain := partner_gain(results, board):
            lowest, *_, top = results.tiers
            cells = (results.cell_estimates(board, lowest, partner) for partner in (lowest, top))
            if results.has_score:
                texts = [*(f"{cell['diff'].value:.1f}" for cell in cells), diff_text(gain)]
            else:
                texts = [*(percent(cell["win"].value) for cell in cells), points_text(gain)]
            rows.append([results.board_name(board), *texts])
    if not rows:
        return []
    lowest, *_, top = results.tiers
    title = f"{'score' if results.has_score else 'success'} with {lowest} in one seat"
    return [[title, f"beside {lowest}", f"beside {top}", "gain"], *rows]


def seating_tables(verdict: Verdict) -> list[Rows]:
    """Return those of the above tables that have any rows, for the terminal."""
    results = verdict.results
    tables = table_win_rows(verdict), seat_rows(results), success_rows(results)
    return [rows for rows in (*tables, partner_rows(results)) if rows]


@dataclass(frozen=True)
class PlaceColumns:
    """The last columns of a page's table of pairs, which tell how a player did on each side."""

    results: Results
    in_turns: bool = False
    """This is true if the seats are known never to choose at once."""

    @property
    def has_win_rate(self) -> bool:
        """Return whether some board's share is no plain win rate, so that one is shown too."""
        return boards_with_two_sides(self.results) != self.results.boards

    @property
    def _side_heads(self) -> list[str]:
        """Return a heading for each side of the largest table, or none if no board has rivals."""
        seatings = [*map(self.results.seating, self.results.boards)]
        if self.in_turns and all(seating.is_duel for seating in seatings):
            return ["Moving first", "Second"]
        if not (contested := [seating for seating in seatings if seating.side_count > 1]):
            return []
        widest = max(contested, key=lambda seating: seating.side_count)
        first, *rest = (widest.seat_name(n).capitalize() for n in range(widest.side_count))
        return [f"{first} {side_noun(contested)}", *rest]

    @property
    def heads(self) -> list[str]:
        """Return the columns' headings."""
        rate = "Win rate" if self._side_heads else "Success"
        return [rate] * self.has_win_rate + self._side_heads

    def texts(self, board: Board, player: str, opponent: str) -> list[str]:
        """Return the text of each column for `player` against `opponent`."""
        results, seating = self.results, self.results.seating(board)
        if seating.side_count == 1:
            rates, by_side = success_rates(results, board), []
            rate = f"{percent(rates[player].value)} ({opponent}: {percent(rates[opponent].value)})"
        else:
            by_side = self._win_rates_by_side(board, player, opponent)
            mean, even = sum(by_side) / len(by_side), 1 / seating.side_count
            rate = f"{percent(mean)} (even: {percent(even)})"
        texts = [rate] * self.has_win_rate + [*map(percent, by_side)]
        return texts + ["–"] * (len(self.heads) - len(texts))

    def _win_rates_by_side(self, board: Board, player: str, opponent: str) -> list[float]:
        """Return the win rate of `player` on each of two or more sides."""
        results, seating = self.results, self.results.seating(board)
        if seating.side_count == 2:
            there, back = (
                results.cell_estimates(board, *cell)["share"].value
                for cell in results.cells_of_pair(board, player, opponent)
            )
            return [there, 1 - back]
        most = seating.pot * results.games(board, (player, opponent))
        places = results.cell(board, player, opponent).get("places", [])
        return [place["points"] / most for place in places]
