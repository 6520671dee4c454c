"""Games from a library, whose boards are that library's own parameters."""

import json
import re
from typing import Any

from ..core import Board, Game, InputError


class ParameterGame(Game):
    """Any board such as "rows=5 columns=6" can be asked for, besides "default"."""

    def __init__(self, board: Board | None = None) -> None:
        super().__init__(board)
        self.boards = tuple(dict.fromkeys(["default", self.board]))

    @property
    def default_boards(self) -> tuple[Board, ...]:
        return ("default",)

    def find_board(self, board: Board) -> Board:
        board_parameters(board)
        return str(board).strip()


def board_parameters(board: Board) -> dict[str, Any]:
    """The keyword arguments in a board's name, for a library whose games take parameters."""
    if str(board).strip() == "default":
        return {}
    pairs = [word.partition("=") for word in re.split(r"[\s,;]+", str(board).strip())]
    if not all(key and value for key, _, value in pairs):
        raise InputError(
            f'unknown board {board!r}: this game\'s boards are "default", or its own parameters, '
            'such as "rows=5 columns=6"'
        )
    return {key: _literal(value) for key, _, value in pairs}


def _literal(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
