"""The base classes of games and states that come from another library, such as OpenSpiel.

A game's `Admission` is the finding, by experiments, on whether it may be played, and whether
players may have copies of its states without learning secrets.
"""

import json
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Self

from ..admission import OutsideGame, every_seat_moves, find_idle_seat
from ..core import Admission, Board, InputError, Objection, State, Winner

PLAYERS_WITHOUT_COPIES = (
    "make the tiers from python, command or onnx players, which get what their seat observes"
)
"""This is the remedy for a library's game whose copies can't be made fair."""
_SUCCESS_TOLERANCE = 1e-9


class LibraryGame(OutsideGame):
    """A library's game. A board is "default", or parameters such as "rows=5 columns=6"."""

    names_moves = False  # Libraries number their moves for networks, and are slow to name them.

    success_return: float
    """In a game with one side, a return of this much or more is a success."""

    def __init__(self, spec: Any, board: Board | None, options: Mapping[str, Any] | None) -> None:
        """Keep what the game is made from: the library's `spec` of it, a board and its options."""
        self._spec, self._options = spec, dict(options or {})
        self._findings, self.declared = {}, {}
        super().__init__(board)
        self.boards = tuple(dict.fromkeys(["default", self.board]))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the constructor's arguments, along with the cached results of experiments."""
        return type(self), (self._spec, self.board, self._options), {"_findings": self._findings}

    def on(self, board: Board) -> Self:
        """Return the same game, with the same options, on another board."""
        return self._copy_settings_to(type(self)(self._spec, board, self._options))

    def _admission_on_trust(self, library: str, unfair_copy: Objection | None) -> Admission:
        """Return the `Admission` of a game that comes with `library`, which is named in its text.

        Only that every seat moves is checked, and the library is trusted on what each seat
        observes. `unfair_copy` is the reason why players may not have copies of states, if there is
        one.
        """
        if refusal := find_idle_seat(self):
            return Admission((), refusal=refusal)
        trusted = f"{library} is trusted on what each seat of its own game observes."
        return Admission((every_seat_moves(self), trusted), unfair_copy=unfair_copy)

    def options(self) -> Mapping[str, Any]:
        """Return the keyword arguments that the game was made with, besides its board's."""
        return self._options

    @property
    def default_boards(self) -> tuple[Board, ...]:
        """Return the one board that sets no parameters."""
        return ("default",)

    def find_board(self, board: Board) -> Board:
        """Return `board` as trimmed text, or raise `InputError` if it is malformed."""
        board_parameters(board)
        return str(board).strip()


class LibraryState(State):
    """A library's game in progress, which the side with the highest return wins.

    A subclass keeps `_seat` and `_legal` up to date after every move.
    """

    game: Any
    _seat: int | None
    _legal: list[int]

    @abstractmethod
    def returns(self) -> Sequence[float]:
        """Return the sum of each seat's rewards so far."""
        ...

    def to_move(self) -> int | None:
        """Return the seat to move, or None once the game is over."""
        return self._seat

    def legal_actions(self) -> list[int]:
        """Return the legal actions, by the library's own numbers."""
        return self._legal

    def winner(self) -> Winner:
        """Return the seats with the highest return, or None for a draw or an unfinished game.

        With no rival, the seats win if they reach the game's `success_return`.
        """
        if self._seat is not None:
            return None
        seating, returns = self.game.seating, self.returns()
        if seating.is_duel:  # Search asks this often, and the general way is measurably slower.
            first, second = returns
            return None if first == second else int(second > first)
        by_side = [sum(returns[seat] for seat in side) / len(side) for side in seating.sides]
        needed = max(by_side) if len(by_side) > 1 else self.game.success_return - _SUCCESS_TOLERANCE
        sides = (side for side, own in zip(seating.sides, by_side, strict=True) if own >= needed)
        return seating.winner_among(chain(*sides))

    def scores(self) -> tuple[float, ...]:
        """Return the seats' returns, or zeros if the game has no score."""
        return tuple(self.returns()) if self.game.has_score else (0,) * self.game.seats


def board_parameters(board: Board) -> dict[str, Any]:
    """Return the keyword arguments in a board's name, or raise `InputError` if it is malformed."""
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
    """Return a parameter's value as a number or a boolean if it reads as one, or else as text."""
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
