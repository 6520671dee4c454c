"""A tier that is a different player on some boards, which are a game's variants, such as sizes.

A player's variety is the number of its first moves that it draws from the near-best ones.
"""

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
        """Return the default player and every board's, with any composite split into its parts."""
        return [part for each in (self.default, *self.boards.values()) for part in each.parts()]

    def varied(self, variety: int) -> Player:
        """Return a copy in which every board's player has this `variety`, if it can."""
        boards = {board: player.varied(variety) for board, player in self.boards.items()}
        return PerBoard(self.default.varied(variety), boards)

    def in_seat(self, seat: int) -> Player:
        """Return a copy in which each board's player is narrowed to its player for `seat`."""
        boards = {board: player.in_seat(seat) for board, player in self.boards.items()}
        return PerBoard(self.default.in_seat(seat), boards)

    def on_board(self, game: Game) -> Player:
        """Return the player for the board of `game`."""
        return self.boards.get(str(game.board), self.default).on_board(game)

    def agent(self, game: Game) -> Agent:
        """Return the agent of the player for the board of `game`."""
        return self.on_board(game).agent(game)

    def fingerprint(self, game: Game) -> str:
        """Return the hash that identifies the moves of the player for the board of `game`."""
        return self.on_board(game).fingerprint(game)

    def describe(self) -> dict[str, Any]:
        """Return descriptions of the default player and of each board's."""
        boards = {board: player.describe() for board, player in self.boards.items()}
        return {"kind": "per-board", "default": self.default.describe(), "boards": boards}

    def merged(self, game: Game) -> Player:
        """Return one weights table with a section for each board, or else this player unchanged.

        The table is possible if every board's player is a table with no manner, and all have the
        same variety.
        """
        tables = {
            board: self.on_board(game.on(board)).merged(game).as_table() for board in game.boards
        }
        boards = {
            str(board): table.on(board)
            for board, table in tables.items()
            if table and not table.manner
        }
        if len(boards) < len(tables) or len({table.variety for table in boards.values()}) > 1:
            return self
        plain = {board: table.adjusted("variety", 0) for board, table in boards.items()}
        return Table(game.name, boards=plain, variety=next(iter(boards.values())).variety)
