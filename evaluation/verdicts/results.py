"""A tournament's results, and the estimates that they give.

A cell is a matchup on one board, named by (first player, second player). All cells play the same
numbered openings. A pair is two players' totals over all seats. A sum adds and subtracts several
cells' figures, opening by opening. A share is a win rate between two, with draws as half.
`play/pairing.py` says what these mean at each kind of table.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...envs.core import DUEL, MAX_PLIES, Board, InputError, Seating, unknown
from ...envs.io import lined_json, sheet_bytes, validate
from ..ladders import Claims
from ..play import (
    SCORE_SCALE,
    Deal,
    PairTotals,
    Start,
    cells_of_pair,
    games_of_pair,
    independent_openings,
    pair_diff,
    pair_share,
    pair_win_rate,
)
from ..stats import ERROR, Estimate, Moments, Rate, error_at_look, score_interval, share_interval
from .results_file import FORMAT, RESULTS, SEATINGS_FORMAT, CellRow, ResultsData, RosterRow

_COLUMNS = ("board", "first", "second", "games", "wins", "draws", "losses", "mean_diff")
_KEYS = {"cells": ("first", "second"), "pairs": ("player", "opponent"), "sums": ("name",)}


def row_key(kind: str, row: Any) -> tuple[Any, ...]:
    """Return the board and names that identify a row of the `kind` "cells", "pairs" or "sums"."""
    return row["board"], *(row[name] for name in _KEYS[kind])


@dataclass(frozen=True)
class Results:
    """The results of a tournament or a gauntlet. `data` is the content of their file."""

    data: ResultsData

    @property
    def players(self) -> list[str]:
        """Return all the players' names in the ladder's order, including those that are no tier."""
        return self.data["players"]

    @property
    def boards(self) -> list[Board]:
        """Return the boards that were played."""
        return self.data["boards"]

    @property
    def has_score(self) -> bool:
        """Return whether the game has a score, besides a winner."""
        return self.data["has_score"]

    @cached_property
    def roster(self) -> dict[str, RosterRow]:
        """Return each player's description and its hash on each board, by name."""
        return {entry["name"]: entry for entry in self.data["roster"]}

    @property
    def tiers(self) -> list[str]:
        """Return the tiers' names, weakest first, without players that were only being measured."""
        return [name for name in self.players if not self.roster[name]["probe"]]

    @property
    def failing_players(self) -> set[str]:
        """Return the names of the players that forfeited a game, or did not repeat their games."""
        return {row["player"] for row in self.data["drift"]} | {
            name
            for cell in self.data["cells"]
            for name, count in zip((cell["first"], cell["second"]), cell["forfeits"], strict=True)
            if count
        }

    @cached_property
    def claims(self) -> Claims:
        """Return the ladder's [verdict] section, which says what the ladder must prove."""
        return validate(Claims, self.data["claims"], RESULTS)

    @cached_property
    def deal(self) -> Deal:
        """Return how the games were set up: their number, seed, random opening, cap and starts."""
        data, starts = self.data, {}
        for row in data.get("starts", ()):
            starts.setdefault(row["board"], []).append(Start(tuple(row["moves"]), row.get("seed")))
        move_cap = data.get("move_cap", MAX_PLIES)
        return Deal(
            data["games"], data["seed"], data["opening_plies"], move_cap=move_cap, starts=starts
        )

    @cached_property
    def _index(self) -> dict[tuple, Any]:
        """Return every row of the cells, pairs and sums, by its kind and its `row_key`."""
        return {(kind, *row_key(kind, row)): row for kind in _KEYS for row in self.data[kind]}

    def board_name(self, board: Board) -> str:
        """Return a board's name for people, such as "8×8"."""
        return self.data["board_names"][self.boards.index(board)]

    @cached_property
    def _seatings(self) -> dict[Board, Seating]:
        """Return each board's seating if the file holds them, or raise `InputError` if damaged."""
        by_board = zip(self.boards, self.data.get("sides", ()), strict=False)
        return {board: Seating.of(sum(map(len, sides)), sides) for board, sides in by_board}

    def seating(self, board: Board) -> Seating:
        """Return the seats and the sides of a board."""
        return self._seatings.get(board, DUEL)

    def cell(self, board: Board, first: str, second: str) -> CellRow:
        """Return the totals of `first` against `second`, seen from `first`.

        Between two sides `first` moves first. Otherwise it sits in each place in turn, with
        `second` in all the other seats.
        """
        if cell := self._index.get(("cells", board, first, second)):
            return cell
        if board not in self.boards:
            raise InputError(f"unknown board {board!r}: these results have {self.boards}")
        if {first, second} <= {*self.players}:
            if self.seating(board).seats == 1:
                raise InputError(f"this game is for one, so {first} has no games with {second}")
            raise InputError(f"{first} did not play {second}: name the newcomer and one other")
        raise InputError(
            unknown("player", second if first in self.players else first, self.players)
        )

    def pair(self, board: Board, player: str, opponent: str) -> PairTotals:
        """Return the totals of two players over all seats, seen from `player`."""
        seating = self.seating(board)
        if row := self._index.get(("pairs", board, player, opponent)):
            points: Any = row["points"]
            if "totals" in row:
                counts = dict(zip(row["totals"], points, strict=True))
                points = [counts.get(n, 0) for n in range(games_of_pair(seating) * seating.pot + 1)]
            return PairTotals(points, Moments(*row["diff_moments"]))
        row = self._index.get(("pairs", board, opponent, player))
        if not row or seating.side_count > 2:
            raise InputError(f"{player} and {opponent} are no pair: name two different players")
        return PairTotals(row["points"], Moments(*row["diff_moments"])).reversed()

    def sum(self, board: Board, name: str) -> Moments:
        """Return the count, total and sum of squares, over openings, of the sum called `name`."""
        return Moments(*self._index["sums", board, name]["moments"])

    def games(self, board: Board, *cells: tuple[str, str]) -> int:
        """Return the number of openings in whichever of these cells has played the fewest."""
        fewest = min(self.cell(board, *pair)["games"] for pair in cells)
        return fewest // len(self.seating(board).places)

    def distinct(self, board: Board, *cells: tuple[str, str]) -> int:
        """Return how many of these cells' shared openings are independent, and not just repeats."""
        different = (self.cell(board, *pair)["distinct_games"] for pair in cells)
        return independent_openings(self.games(board, *cells), different, self.data["distinct_cap"])

    def samples_and_error(
        self, board: Board, *cells: tuple[str, str], total: str = ""
    ) -> tuple[int, float]:
        """Return the sample size and the significance level for an interval on these cells.

        The size counts independent openings. `total` is the name of the sum that the interval is
        on, if any. The level is 0.05, or less in a run that played until decided, since such a run
        looks at its results several times.
        """
        stored = total and self._index["sums", board, total].get("independent")
        error = ERROR
        if "max_games" in self.data:
            error = error_at_look(self.games(board, *cells), self.data["games"])
        return stored or self.distinct(board, *cells), error

    def cells_of_pair(self, board: Board, player: str, opponent: str) -> list[tuple[str, str]]:
        """Return the cells on which the share of `player` against `opponent` rests."""
        return cells_of_pair(self.seating(board), player, opponent)

    def _pair_evidence(self, board: Board, player: str, opponent: str) -> tuple[int, float]:
        """Return `samples_and_error` for the cells of a pair."""
        return self.samples_and_error(board, *self.cells_of_pair(board, player, opponent))

    def share(self, board: Board, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s share against `opponent`, from 0 to 1, over all seats.

        At any table it is the share as it would be between two, so equal players have 0.5.
        """
        evidence = self._pair_evidence(board, player, opponent)
        return pair_share(self.seating(board), self.pair(board, player, opponent).points, *evidence)

    def diff(self, board: Board, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s mean score less `opponent`'s, over all seats."""
        evidence = self._pair_evidence(board, player, opponent)
        return pair_diff(self.seating(board), self.pair(board, player, opponent).diffs, *evidence)

    def cell_estimates(self, board: Board, first: str, second: str) -> dict[str, Estimate]:
        """Estimate how `first` does in its cell: its `share`, its rates, and its score `diff`.

        `points` is its part of the pot, which is a plain win rate with draws shared. `win` is the
        rate of its outright wins, and `loss` of its losses. With one side, all but `loss` and
        `diff` are its rate of success.
        """
        cell, seating = self.cell(board, first, second), self.seating(board)
        evidence, par = self.samples_and_error(board, (first, second)), 1 / games_of_pair(seating)
        wins, draws, losses = cell["wins"], cell["draws"], cell["losses"]
        if seating.side_count <= 2:
            share = points = share_interval([losses, draws, wins], *evidence)
        elif first == second:  # The player has every seat, and so an even part, exactly.
            share, points = (Rate(part, part, part, evidence[0]) for part in (0.5, par))
        else:
            share = self.share(board, first, second)
            points = pair_win_rate(seating, self.pair(board, first, second).points, *evidence)
        return {
            "share": share,
            "points": points,
            "win": share_interval([losses + draws, wins], *evidence, par),
            "loss": share_interval([wins + draws, losses], *evidence, 1 - par),
            "diff": score_interval(Moments(*cell["diff_moments"]), SCORE_SCALE, *evidence),
        }

    def json(self) -> str:
        """Return the text of `results.json`."""
        return lined_json(self.data)

    def csv(self) -> bytes:
        """Return the content of `results.csv`, which has a row for each cell.

        Unless every board is a duel, a row also has its seats, its sides and the first player's
        win rate, which is its part of the pot.
        """
        has_seatings = "sides" in self.data

        def seating_columns(cell: CellRow) -> list[Any]:
            """Return a cell's seats, sides and win rate."""
            seating = self.seating(cell["board"])
            win_rate = self.cell_estimates(cell["board"], cell["first"], cell["second"])["points"]
            return [seating.seats, seating.side_count, round(win_rate.value, 6)]

        rows = [
            [
                *(cell[column] for column in _COLUMNS),
                cell["distinct_games"],
                *cell["forfeits"],
                *([SEATINGS_FORMAT, *seating_columns(cell)] if has_seatings else [FORMAT]),
            ]
            for cell in self.data["cells"]
        ]
        header = [*_COLUMNS, "distinct_games", "first_forfeits", "second_forfeits", "format"]
        header += ["seats", "sides", "win_rate"] if has_seatings else []
        return sheet_bytes([header, *rows], Path("results.csv"), "results")
