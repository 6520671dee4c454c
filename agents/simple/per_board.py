"""A tier that is a different player on some boards."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game
from ..core import Agent, Player
from ..tables import Table
from .composite import CompositePlayer


@dataclass(frozen=True)
class PerBoard(CompositePlayer):
    """A player that plays as `default`, except on the boards for which `boards` has another."""

    default: Player
    boards: Mapping[str, Player]

    def parts(self) -> list[Player]:
        """Return the simple players of the default and of every board."""
        return [part for each in (self.default, *self.boards.values()) for part in each.parts()]

    def varied(self, variety: int) -> Player:
        """Return a copy in which every board's player has this `variety`, if it can."""
        boards = {board: player.varied(variety) for board, player in self.boards.items()}
        return PerBoard(self.default.varied(variety), boards)

    def in_seat(self, seat: int) -> Player:
        """Return a copy that has only each board's player for `seat`."""
        boards = {board: player.in_seat(seat) for board, player in self.boards.items()}
        return PerBoard(self.default.in_seat(seat), boards)

    def on_board(self, game: Game) -> Player:
        """Return the player for the board of `game`."""
        return self.boards.get(str(game.board), self.default).on_board(game)

    def agent(self, game: Game) -> Agent:
        """Return the agent of the player for the board of `game`."""
        return self.on_board(game).agent(game)

    def fingerprint(self, game: Game) -> str:
        """Return the fingerprint of the player for the board of `game`."""
        return self.on_board(game).fingerprint(game)

    def describe(self) -> dict[str, Any]:
        """Return descriptions of the default player and of each board's."""
        boards = {board: player.describe() for board, player in self.boards.items()}
        return {"kind": "per-board", "default": self.default.describe(), "boards": boards}

    def merged(self, game: Game) -> Player:
        """Return one table with a section for each board, or this player if that can't be done.

        It can be done if every board's player is a table, and all have the same variety.
        """
        tables = {
            board: self.on_board(game.on(board)).merged(game).as_table() for board in game.boards
        }
        boards = {str(board): table.on(board) for board, table in tables.items() if table}
        if len(boards) < len(tables) or len({table.variety for table in boards.values()}) > 1:
            return self
        plain = {board: table.adjusted("variety", 0) for board, table in boards.items()}
        return Table(game.name, boards=plain, variety=next(iter(boards.values())).variety)
