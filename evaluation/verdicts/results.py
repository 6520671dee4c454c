"""A tournament's results, and the estimates that they give.

A cell is a matchup on one board, named by (first mover, second mover). All cells play the same
numbered openings, one game each. A pair is two players' totals over both seats. A sum adds and
subtracts several cells' figures, opening by opening. A share is a win rate with draws as half.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...envs.core import MAX_PLIES, Board, InputError, unknown
from ...envs.io import lined_json, sheet_bytes, validate
from ..ladders import Claims
from ..play import SCORE_SCALE, Deal, PairTotals, Start, both_seats, independent_openings
from ..stats import ERROR, Estimate, Moments, error_at_look, score_interval, share_interval
from .results_file import FORMAT, RESULTS, CellRow, ResultsData, RosterRow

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

    def cell(self, board: Board, first: str, second: str) -> CellRow:
        """Return the totals of `first` moving first against `second`, seen from `first`."""
        if cell := self._index.get(("cells", board, first, second)):
            return cell
        if board not in self.boards:
            raise InputError(f"unknown board {board!r}: these results have {self.boards}")
        if {first, second} <= {*self.players}:
            raise InputError(f"{first} did not play {second}: name the newcomer and one other")
        raise InputError(
            unknown("player", second if first in self.players else first, self.players)
        )

    def pair(self, board: Board, player: str, opponent: str) -> PairTotals:
        """Return the totals of two players over both seats, seen from `player`."""
        if row := self._index.get(("pairs", board, player, opponent)):
            return PairTotals(row["points"], Moments(*row["diff_moments"]))
        if not (row := self._index.get(("pairs", board, opponent, player))):
            raise InputError(f"{player} and {opponent} are no pair: name two different players")
        return PairTotals(row["points"], Moments(*row["diff_moments"])).reversed()

    def sum(self, board: Board, name: str) -> Moments:
        """Return the count, total and sum of squares, over openings, of the sum called `name`."""
        return Moments(*self._index["sums", board, name]["moments"])

    def games(self, board: Board, *cells: tuple[str, str]) -> int:
        """Return the number of games in whichever of these cells has played the fewest."""
        return min(self.cell(board, *pair)["games"] for pair in cells)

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

    def share(self, board: Board, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s share against `opponent`, from 0 to 1, over both seats."""
        evidence = self.samples_and_error(board, *both_seats(player, opponent))
        return share_interval(self.pair(board, player, opponent).points, *evidence)

    def diff(self, board: Board, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s mean score less `opponent`'s, over both seats."""
        evidence = self.samples_and_error(board, *both_seats(player, opponent))
        return score_interval(self.pair(board, player, opponent).diffs, 2 * SCORE_SCALE, *evidence)

    def cell_estimates(self, board: Board, first: str, second: str) -> dict[str, Estimate]:
        """Estimate the first mover's `share`, its `win` and `loss` rates, and its score `diff`."""
        cell, evidence = (
            self.cell(board, first, second),
            self.samples_and_error(board, (first, second)),
        )
        wins, draws, losses = cell["wins"], cell["draws"], cell["losses"]
        return {
            "share": share_interval([losses, draws, wins], *evidence),
            "win": share_interval([losses + draws, wins], *evidence),
            "loss": share_interval([wins + draws, losses], *evidence),
            "diff": score_interval(Moments(*cell["diff_moments"]), SCORE_SCALE, *evidence),
        }

    def json(self) -> str:
        """Return the text of `results.json`."""
        return lined_json(self.data)

    def csv(self) -> bytes:
        """Return the content of `results.csv`, which has a row for each cell."""
        rows = [
            [
                *(cell[column] for column in _COLUMNS),
                cell["distinct_games"],
                *cell["forfeits"],
                FORMAT,
            ]
            for cell in self.data["cells"]
        ]
        header = [*_COLUMNS, "distinct_games", "first_forfeits", "second_forfeits", "format"]
        return sheet_bytes([header, *rows], Path("results.csv"), "results")
