"""Moves that are not integers, such as tuples, names or python-chess's.

Everything else deals in integers. Such a move's number comes from its text alone, so that it is
the same in every process, and in every saved game. An integer stands for itself.
"""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from operator import index
from typing import Any

from ..core import InputError
from .blame import attempt

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")
_MASK = 2**32 - 1
FIRST_HASH = 2**52
"""Numbers from text lie between this and 2^53, so that JavaScript can hold them."""


def number_of(text: str) -> int:
    """From two 32-bit FNV-1a hashes of the UTF-8, so that any client can do the same."""
    low, high = 0x811C9DC5, 0x050C5D1F
    for byte in text.encode():
        low = ((low ^ byte) * 0x01000193) & _MASK
        high = ((high ^ byte ^ (low >> 16)) * 0x01000193) & _MASK
    return FIRST_HASH | (high >> 12 << 32) | low


def text_of(move: Any) -> str:
    """As `str` gives it, but with a set's members in order, since theirs changes by process."""
    if isinstance(move, frozenset):
        return "{" + ", ".join(sorted(map(text_of, move))) + "}"
    if isinstance(move, tuple):
        return "(" + ", ".join(map(text_of, move)) + ")"
    return str(move)


class Numbering:
    """A cache of the moves that one copy of a game has met, and their numbers.

    Every copy of the game has its own, and a number may come from any of them: from an agent that
    an earlier job made, from another process or from a file. So a number that is missing here says
    nothing. The position knows its legal moves, and `CheckedState.own_action` asks it.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._moves: dict[int, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbering, ()

    def __bool__(self) -> bool:
        """Whether any move has been no integer."""
        return bool(self._moves)

    def numbers(self, moves: Sequence[Any]) -> list[int]:
        """Raises TypeError for a move that can't be hashed."""
        try:
            return list(map(self._numbers.__getitem__, moves))
        except KeyError:
            return list(map(self._number, moves))

    def moves(self, numbers: Sequence[int]) -> Sequence[Any]:
        """The other way round. Raises KeyError for a number that may be a move not yet met."""
        if max(numbers, default=0) < FIRST_HASH:
            return numbers
        return [number if number < FIRST_HASH else self._moves[number] for number in numbers]

    def has_met(self, move: Any) -> bool:
        return move in self._numbers

    def _number(self, move: Any) -> int:
        with suppress(TypeError):
            return index(move)
        return self._numbers[move] if move in self._numbers else self._meet(move)

    def _meet(self, move: Any) -> int:
        text = attempt("str() of an action", text_of, move)
        if _ADDRESS.search(text):
            raise InputError(
                f"the action {text} has no stable text: give its class a __str__ that tells it "
                "from every other move, or make it a frozen dataclass or a tuple"
            )
        number = number_of(text)
        if (known := self._moves.setdefault(number, move)) != move:
            raise InputError(
                f"the actions {known!r} and {move!r} are not equal, yet both are written "
                f"{text!r}: give different moves different text, and equal ones __eq__ and __hash__"
            )
        self._numbers[move] = number
        return number
