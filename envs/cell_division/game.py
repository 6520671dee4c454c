"""Cell Division behind the game interface."""

import copy
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from ..core import Board, Game, InputError, State
from .engine import CellDivisionEngine
from .features import NAMES, NOTES

_engine = cache(CellDivisionEngine)


class CellDivision(Game):
    """Take turns filling an n×n board; cells score for the axes on which they have company."""

    name = "cell-division"
    version = 1
    boards = (3, 4, 5, 6, 7, 8)
    features = NAMES
    feature_notes = NOTES
    feature_range = (0.0, 1.0)
    export_templates = MappingProxyType({"typescript": Path(__file__).with_name("features.ts")})

    def __init__(self, board: Board | None = None) -> None:
        super().__init__(board)
        if str(self.board) not in tuple("12345678"):  # A subclass may list any boards.
            raise InputError(
                f"board {self.board}: {self.name}'s engine holds at most 8×8 squares: "
                "for larger boards, start from examples/cell_division"
            )
        self.size = int(self.board)
        self.num_actions = self.length = self.size**2

    @property
    def default_boards(self) -> tuple[Board, ...]:
        return self.boards[1:]

    @property
    def engine(self) -> CellDivisionEngine:
        return _engine(self.size)

    def new_state(self, seed: int = 0) -> "CellDivisionState":
        return CellDivisionState(self.size)

    def symmetries(self) -> dict[str, list[int]]:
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
        return f"{board}×{board}"


class CellDivisionState(State):
    """Action `row * size + column`, named like a spreadsheet's cell: a1 is top left."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.position = _engine(size).start(1)
        self._empty = list(range(size * size))

    def to_move(self) -> int | None:
        return (self.size**2 - len(self._empty)) % 2 if self._empty else None

    def legal_actions(self) -> list[int]:
        return self._empty.copy()

    def play(self, action: int) -> None:
        if action not in self._empty:
            raise ValueError(f"action {action!r} is not an empty square of this board")
        self._empty.remove(action)
        _engine(self.size).play(self.position, np.array([action]))

    def scores(self) -> tuple[int, int]:
        first, second = _engine(self.size).scores(self.position)[0].tolist()
        return first, second

    def winner(self) -> int | None:
        first, second = self.scores()
        return None if self._empty or first == second else int(second > first)

    def action_features(self) -> np.ndarray:
        return _engine(self.size).features(self.position, np.float64)[0].T[self._empty]

    def action_name(self, action: int) -> str:
        row, column = divmod(action, self.size)
        return f"{'abcdefgh'[column]}{row + 1}"

    def grid(self) -> list[list[int]]:
        first, second = self.position[0].tolist()
        rows = [range(8 * row, 8 * row + self.size) for row in range(self.size)]
        return [[(first >> s & 1) + 2 * (second >> s & 1) - 1 for s in row] for row in rows]

    def observation(self, seat: int) -> Any:
        return {"grid": self.grid()}

    def render(self, seat: int | None = None) -> str:
        lines = ["  " + " ".join("abcdefgh"[: self.size])]
        for number, row in enumerate(self.grid(), 1):
            lines.append(f"{number} " + " ".join("XO."[owner] for owner in row))
        return "\n".join([*lines, "X {}  O {}".format(*self.scores())])

    def search_copy(self, seed: int) -> "CellDivisionState":
        twin = copy.copy(self)
        twin.position, twin._empty = self.position.copy(), self._empty.copy()
        return twin
