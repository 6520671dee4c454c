"""A tier that is a different player on some boards."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game
from ..core import Agent, Player
from ..tables import Table
from .several import Several


@dataclass(frozen=True)
class PerBoard(Several):
    default: Player
    boards: Mapping[str, Player]

    def parts(self) -> list[Player]:
        return [part for each in (self.default, *self.boards.values()) for part in each.parts()]

    def varied(self, variety: int) -> Player:
        boards = {board: player.varied(variety) for board, player in self.boards.items()}
        return PerBoard(self.default.varied(variety), boards)

    def in_seat(self, seat: int) -> Player:
        boards = {board: player.in_seat(seat) for board, player in self.boards.items()}
        return PerBoard(self.default.in_seat(seat), boards)

    def on_board(self, game: Game) -> Player:
        return self.boards.get(str(game.board), self.default).on_board(game)

    def agent(self, game: Game) -> Agent:
        return self.on_board(game).agent(game)

    def fingerprint(self, game: Game) -> str:
        return self.on_board(game).fingerprint(game)

    def describe(self) -> dict[str, Any]:
        boards = {board: player.describe() for board, player in self.boards.items()}
        return {"kind": "per-board", "default": self.default.describe(), "boards": boards}

    def merged(self, game: Game) -> Player:
        tables = {
            board: self.on_board(game.on(board)).merged(game).as_table() for board in game.boards
        }
        boards = {str(board): table.on(board) for board, table in tables.items() if table}
        if len(boards) < len(tables) or len({table.variety for table in boards.values()}) > 1:
            return self
        plain = {board: table.adjusted("variety", 0) for board, table in boards.items()}
        return Table(game.name, boards=plain, variety=next(iter(boards.values())).variety)
