"""Numbers for moves that are not integers, such as tuples, names or python-chess's moves.

The rest of Ladderproof deals in integers. Such a move's number comes from its text alone, so that
it is the same in every process, and in every saved game. An integer stands for itself.
"""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from operator import index
from typing import Any

from ..core import InputError
from .blame import attempt

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")
"""This matches Python's default text for an object, which differs from process to process."""
_MASK = 2**32 - 1
_FNV_PRIME = 0x01000193
_LOW_BASIS, _HIGH_BASIS = 0x811C9DC5, 0x050C5D1F
FIRST_TEXT_ACTION = 2**52
"""Numbers from text lie between this and 2^53, so that JavaScript can hold them."""


def action_number_of_text(text: str) -> int:
    """Return the action number for a move with this text.

    The number joins two 32-bit FNV-1a hashes of the UTF-8, so that any client can work it out too.
    """
    low, high = _LOW_BASIS, _HIGH_BASIS
    for byte in text.encode():
        low = ((low ^ byte) * _FNV_PRIME) & _MASK
        high = ((high ^ byte ^ (low >> 16)) * _FNV_PRIME) & _MASK
    # The top 20 bits of `high` fill the room between `low` and the bit of FIRST_TEXT_ACTION.
    return FIRST_TEXT_ACTION | (high >> 12 << 32) | low


def text_of(move: Any) -> str:
    """Return a move's text as `str` would, but with a set's members in an order that is stable."""
    if isinstance(move, frozenset):
        return "{" + ", ".join(sorted(map(text_of, move))) + "}"
    if isinstance(move, tuple):
        return "(" + ", ".join(map(text_of, move)) + ")"
    return str(move)


class MoveNumbering:
    """A cache of the moves that one copy of a game has met, and their numbers.

    Every copy of the game has its own cache. A number may have been made by another copy, in
    another process or for a saved file, so it can be valid and yet be missing here. In that case
    `CheckedState.own_action` fills the cache from the position's legal moves.
    """

    def __init__(self) -> None:
        """Begin with no moves."""
        self._numbers: dict[Hashable, int] = {}
        self._moves: dict[int, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as an empty cache, since the user's moves may not survive pickling."""
        return MoveNumbering, ()

    def __bool__(self) -> bool:
        """Return whether any move so far has been something other than an integer."""
        return bool(self._moves)

    def numbers(self, moves: Sequence[Any]) -> list[int]:
        """Return the number of each move, and cache the new ones.

        Raise `TypeError` for a move that can't be hashed.
        """
        try:
            return list(map(self._numbers.__getitem__, moves))
        except KeyError:
            return list(map(self._number, moves))

    def moves(self, numbers: Sequence[int]) -> Sequence[Any]:
        """Return the user's move for each number. One below `FIRST_TEXT_ACTION` is its own move.

        Raise `KeyError` for any other number that this cache has not seen.
        """
        if max(numbers, default=0) < FIRST_TEXT_ACTION:
            return numbers
        return [number if number < FIRST_TEXT_ACTION else self._moves[number] for number in numbers]

    def has_seen(self, move: Any) -> bool:
        """Return whether this cache has given the move a number. Integers are never cached."""
        return move in self._numbers

    def _number(self, move: Any) -> int:
        """Return one move's number, and register the move if it is new."""
        with suppress(TypeError):
            return index(move)
        return self._numbers[move] if move in self._numbers else self._register(move)

    def _register(self, move: Any) -> int:
        """Number a new move by its text, and raise `InputError` if that text can't identify it."""
        text = attempt("str() of an action", text_of, move)
        if _ADDRESS.search(text):
            raise InputError(
                f"the action {text} has no stable text: give its class a __str__ that tells it "
                "from every other move, or make it a frozen dataclass or a tuple"
            )
        number = action_number_of_text(text)
        if (known := self._moves.setdefault(number, move)) != move:
            raise InputError(
                f"the actions {known!r} and {move!r} are not equal, yet both are written "
                f"{text!r}: give different moves different text, and equal ones __eq__ and __hash__"
            )
        self._numbers[move] = number
        return number
