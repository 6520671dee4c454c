"""A tier that is a different player on some boards."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game
from ..core import Agent, Player
from ..tables import Table


@dataclass(frozen=True)
class PerBoard(Player):
    default: Player
    boards: Mapping[str, Player]

    @property
    def fingerprint_is_sampled(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return any(
            player.fingerprint_is_sampled for player in (self.default, *self.boards.values())
        )

    def on_board(self, game: Game) -> Player:
        return self.boards.get(str(game.board), self.default)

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
        return Table(game.name, boards=boards) if len(boards) == len(tables) else self
