"""What games from any library have in common."""

import json
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from ..admission import BOTH_SEATS_MOVE, OutsideGame, check_both_seats_move
from ..core import Admission, Board, InputError, Objection, State

PLAYERS_WITHOUT_COPIES = (
    "make the tiers from python, command or onnx players, which get what their seat observes"
)
TAKES_TURNS = "Ladderproof plays games in which two opponents take turns"


class LibraryGame(OutsideGame):
    """Its boards are the library's own parameters, such as "rows=5 columns=6", and "default"."""

    names_moves = False  # Libraries number their moves for networks, and are slow to name them.

    def __init__(self, spec: Any, board: Board | None, options: Mapping[str, Any] | None) -> None:
        self._spec, self._options = spec, dict(options or {})
        self._tried, self.declared = {}, {}
        super().__init__(board)
        self.boards = tuple(dict.fromkeys(["default", self.board]))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._spec, self.board, self._options), {"_tried": self._tried}

    def on(self, board: Board) -> Self:
        return self._same_as_me(type(self)(self._spec, board, self._options))

    def _admission_on_trust(self, library: str, unfair_copy: Objection | None) -> Admission:
        """For a library's own game, whose authors have said what each seat observes."""
        if refusal := check_both_seats_move(self):
            return Admission((), refusal=refusal)
        trusted = f"{library} is trusted on what each seat of its own game observes."
        return Admission((BOTH_SEATS_MOVE, trusted), unfair_copy=unfair_copy)

    def options(self) -> Mapping[str, Any]:
        return self._options

    @property
    def default_boards(self) -> tuple[Board, ...]:
        return ("default",)

    def find_board(self, board: Board) -> Board:
        board_parameters(board)
        return str(board).strip()


class LibraryState(State):
    """A subclass keeps `_seat` and `_legal` up to date. The higher return wins."""

    game: Any
    _seat: int | None
    _legal: list[int]

    @abstractmethod
    def returns(self) -> Sequence[float]: ...

    def to_move(self) -> int | None:
        return self._seat

    def legal_actions(self) -> list[int]:
        return self._legal

    def winner(self) -> int | None:
        first, second = self.returns()
        return None if self._seat is not None or first == second else int(second > first)

    def scores(self) -> tuple[float, float]:
        first, second = self.returns() if self.game.has_score else (0, 0)
        return first, second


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
