"""A tournament's results, and the estimates that they give."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...envs.core import Board, InputError, unknown
from ...envs.io import lined_json, sheet_bytes, validate
from ..ladders import Claims
from ..play import SCORE_SCALE, PairTotals, independent
from ..stats import Estimate, Moments, score_interval, share_interval
from .results_file import FORMAT, RESULTS, CellRow, ResultsData, RosterRow

_COLUMNS = ("board", "first", "second", "games", "wins", "draws", "losses", "mean_diff")


@dataclass(frozen=True)
class Results:
    """`data` is the content of `results.json`; the methods are views of it."""

    data: ResultsData

    @property
    def players(self) -> list[str]:
        return self.data["players"]

    @property
    def boards(self) -> list[Board]:
        return self.data["boards"]

    @property
    def has_score(self) -> bool:
        return self.data["has_score"]

    @cached_property
    def roster(self) -> dict[str, RosterRow]:
        return {entry["name"]: entry for entry in self.data["roster"]}

    @property
    def tiers(self) -> list[str]:
        return [name for name in self.players if not self.roster[name]["probe"]]

    @cached_property
    def claims(self) -> Claims:
        return validate(Claims, self.data["claims"], RESULTS)

    @cached_property
    def _index(self) -> dict[tuple, Any]:
        keys = {"cells": ("first", "second"), "pairs": ("player", "opponent"), "sums": ("name",)}
        return {
            (kind, row["board"], *(row[name] for name in names)): row
            for kind, names in keys.items()
            for row in self.data[kind]
        }

    def board_name(self, board: Board) -> str:
        return self.data["board_names"][self.boards.index(board)]

    def cell(self, board: Board, first: str, second: str) -> CellRow:
        """One board and ordered pair, seen from the first mover."""
        if cell := self._index.get(("cells", board, first, second)):
            return cell
        if board not in self.boards:
            raise InputError(f"unknown board {board!r}: these results have {self.boards}")
        raise InputError(
            unknown("player", second if first in self.players else first, self.players)
        )

    def pair(self, board: Board, player: str, opponent: str) -> PairTotals:
        if row := self._index.get(("pairs", board, player, opponent)):
            return PairTotals(row["points"], Moments(*row["diff_moments"]))
        if not (row := self._index.get(("pairs", board, opponent, player))):
            raise InputError(f"{player} and {opponent} are no pair: name two different players")
        return PairTotals(row["points"], Moments(*row["diff_moments"])).reversed()

    def sum(self, board: Board, name: str) -> Moments:
        return Moments(*self._index["sums", board, name]["moments"])

    def distinct(self, board: Board, *cells: tuple[str, str]) -> int:
        """The openings that count as independent in these cells."""
        different = (self.cell(board, *pair)["distinct_games"] for pair in cells)
        return independent(self.data["games"], different, self.data["distinct_cap"])

    def share(self, board: Board, player: str, opponent: str) -> Estimate:
        """Wins plus half the draws, over both seats."""
        distinct = self.distinct(board, (player, opponent), (opponent, player))
        return share_interval(self.pair(board, player, opponent).points, distinct)

    def diff(self, board: Board, player: str, opponent: str) -> Estimate:
        """The mean score difference, over both seats."""
        distinct = self.distinct(board, (player, opponent), (opponent, player))
        return score_interval(self.pair(board, player, opponent).diffs, 2 * SCORE_SCALE, distinct)

    def cell_estimates(self, board: Board, first: str, second: str) -> dict[str, Estimate]:
        """The first mover's `share`, `win` and `loss` rates, and `diff`."""
        cell, distinct = self.cell(board, first, second), self.distinct(board, (first, second))
        wins, draws, losses = cell["wins"], cell["draws"], cell["losses"]
        return {
            "share": share_interval([losses, draws, wins], distinct),
            "win": share_interval([losses + draws, wins], distinct),
            "loss": share_interval([wins + draws, losses], distinct),
            "diff": score_interval(Moments(*cell["diff_moments"]), SCORE_SCALE, distinct),
        }

    def json(self) -> str:
        return lined_json(self.data)

    def csv(self) -> bytes:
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
