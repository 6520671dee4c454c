"""Cell Division's `Game` and `State`, which play one game at a time through the engine."""

import copy
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from ..core import Board, Game, InputError, State
from .engine import CellDivisionEngine
from .features import NAMES, NOTES
from .rules import WIDTH

_engine = cache(CellDivisionEngine)
_COLUMN_LETTERS = "abcdefgh"


class CellDivision(Game):
    """A game of filling an n×n board in turns, where cells score for neighbours of their colour."""

    name = "cell-division"
    version = 1
    boards = (3, 4, 5, 6, 7, 8)
    features = NAMES
    feature_notes = NOTES
    feature_range = (0.0, 1.0)
    export_templates = MappingProxyType({"typescript": Path(__file__).with_name("features.ts")})

    def __init__(self, board: Board | None = None) -> None:
        super().__init__(board)
        if str(self.board) not in map(str, range(1, WIDTH + 1)):  # A subclass may list any boards.
            raise InputError(
                f"board {self.board}: {self.name}'s engine holds at most 8×8 squares: "
                "for larger boards, start from examples/cell_division"
            )
        self.size = int(self.board)
        self.num_actions = self.length = self.size**2

    @property
    def default_boards(self) -> tuple[Board, ...]:
        """Return every board but 3×3."""
        return self.boards[1:]

    @property
    def engine(self) -> CellDivisionEngine:
        """Return the compiled rules for this board, which all games of its size share."""
        return _engine(self.size)

    def new_state(self, seed: int = 0) -> "CellDivisionState":
        """Return an empty board. The game has no chance, so the seed is not used."""
        return CellDivisionState(self.size)

    def symmetries(self) -> dict[str, list[int]]:
        """Return the board's seven rotations and reflections, by name.

        Each is a list whose item `a` is the action that it maps action `a` to.
        """
        grid = np.arange(self.size**2).reshape(self.size, self.size)
        images = {
            "half turn": grid[::-1, ::-1],
            "left-right mirror": grid[:, ::-1],
            "top-bottom mirror": grid[::-1],
            "diagonal mirror": grid.T,
            "antidiagonal mirror": grid[::-1, ::-1].T,
            "quarter turn": np.rot90(grid),
            "three-quarter turn": np.rot90(grid, 3),
        }
        return {name: image.ravel().tolist() for name, image in images.items()}

    def board_name(self, board: Board) -> str:
        """Return a board's name, such as "6×6"."""
        return f"{board}×{board}"


class CellDivisionState(State):
    """One game of Cell Division. An action is `row * size + column`."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.position = _engine(size).start(1)
        self._empty = list(range(size * size))

    def to_move(self) -> int | None:
        """Return the seat to move, or None once the board is full."""
        return (self.size**2 - len(self._empty)) % 2 if self._empty else None

    def legal_actions(self) -> list[int]:
        """Return the empty squares, in rising order."""
        return self._empty.copy()

    def play(self, action: int) -> None:
        """Put the mover's cell on a square, or raise ValueError if the square is not empty."""
        if action not in self._empty:
            raise ValueError(f"action {action!r} is not an empty square of this board")
        self._empty.remove(action)
        _engine(self.size).play(self.position, np.array([action]))

    def scores(self) -> tuple[int, int]:
        """Return the points of the first and the second seat."""
        first, second = _engine(self.size).scores(self.position)[0].tolist()
        return first, second

    def winner(self) -> int | None:
        """Return the seat with more points, or None for a draw or while the board is not full."""
        first, second = self.scores()
        return None if self._empty or first == second else int(second > first)

    def action_features(self) -> np.ndarray:
        """Return the mover's features, with one row for each empty square."""
        return _engine(self.size).features(self.position, np.float64)[0].T[self._empty]

    def action_name(self, action: int) -> str:
        """Return a square's name as in a spreadsheet, where a1 is at the top left."""
        row, column = divmod(action, self.size)
        return f"{_COLUMN_LETTERS[column]}{row + 1}"

    def grid(self) -> list[list[int]]:
        """Return the rows of the board, with each square's owner: 0, 1, or -1 if it is empty."""
        first, second = self.position[0].tolist()
        rows = [range(WIDTH * row, WIDTH * row + self.size) for row in range(self.size)]
        return [[(first >> s & 1) + 2 * (second >> s & 1) - 1 for s in row] for row in rows]

    def observation(self, seat: int) -> Any:
        """Return the whole grid, which both seats see alike."""
        return {"grid": self.grid()}

    def render(self, seat: int | None = None) -> str:
        """Return the board and the scores as text. The first seat is X, and the second is O."""
        lines = ["  " + " ".join(_COLUMN_LETTERS[: self.size])]
        for number, row in enumerate(self.grid(), 1):
            lines.append(f"{number} " + " ".join("XO."[owner] for owner in row))
        return "\n".join([*lines, "X {}  O {}".format(*self.scores())])

    def search_copy(self, seed: int) -> "CellDivisionState":
        """Return an exact copy, since the game hides nothing."""
        twin = copy.copy(self)
        twin.position, twin._empty = self.position.copy(), self._empty.copy()
        return twin
