"""Simultaneous moves in a user's Python state, asked for one seat at a time.

Where the user's `to_move` lists seats, they choose at once. `InTurn` asks them in rising order and
holds their choices back, and the user's state hears nothing until it is given them all. So nothing
that the state shows can depend on a pending choice.
"""

import inspect
from collections.abc import Callable
from functools import cache, partial
from numbers import Integral
from typing import Any

from ..core import InputError, guessed_choice
from .actions import text_of
from .answers import SEAT_LISTS

_USUAL_ARGUMENTS = {
    "legal_actions": 0,
    "action_features": 0,
    "action_name": 1,
    "action_mark": 1,
    "search_copy": 1,
}
"""These methods answer for the mover, and may take its seat after so many usual arguments."""
_NEED_THE_SEAT = ("legal_actions", "action_features")


class InTurn:
    """A user's state, `rules`, with the interface of one in which a single seat is always to move.

    Moves are still the user's own values, and any other attribute is that of `rules`.
    """

    def __init__(self, rules: Any, seats: int, chosen: dict[int, Any] | None = None) -> None:
        """Wrap the state of a game with so many `seats`. `chosen` has any pending moves by seat."""
        self.rules, self._seats, self.chosen = rules, seats, chosen or {}

    def __getattr__(self, name: str) -> Any:
        """Return an attribute of `rules`. A method that can take the mover's seat is given it."""
        if name == "rules" or name.startswith("__"):
            raise AttributeError(name)
        found = getattr(self.rules, name)
        return partial(self._for_mover, name) if name in _USUAL_ARGUMENTS else found

    def choosers(self) -> list[int] | None:
        """Return the seats that now choose at once, in order, or None if no sound list is given."""
        return self._as_choosers(self.rules.to_move())

    def _as_choosers(self, answer: Any) -> list[int] | None:
        """Return an answer of the user's `to_move` in order, or None unless it lists seats."""
        if not (isinstance(answer, SEAT_LISTS) and answer):
            return None
        seats = {int(s) for s in answer if isinstance(s, Integral) and 0 <= int(s) < self._seats}
        return sorted(seats) if len(seats) == len(answer) else None

    def to_move(self) -> Any:
        """Return the next seat that has yet to choose, or else the user's own answer, unchecked."""
        answer = self.rules.to_move()
        if (choosers := self._as_choosers(answer)) is None:
            return answer
        return next(seat for seat in choosers if seat not in self.chosen)

    def legal_actions(self, seat: int | None = None) -> Any:
        """Return the moves of the seat to move. A player may name that seat, as the rules do."""
        return self._for_mover("legal_actions") if seat is None else self.rules.legal_actions(seat)

    def play(self, move: Any) -> None:
        """Make the mover's move, or hold it back if other seats have yet to choose."""
        if (choosers := self.choosers()) is None:
            self.rules.play(move)
            return
        seat = next(seat for seat in choosers if seat not in self.chosen)
        if move not in self.rules.legal_actions(seat):
            raise ValueError(f"{move!r} is not legal for seat {seat} here")
        chosen = {**self.chosen, seat: move}
        if len(chosen) == len(choosers):
            self.rules.play({seat: chosen[seat] for seat in choosers})
            chosen = {}
        self.chosen = chosen

    def around(self, rules: Any) -> "InTurn":
        """Return another state in this position, wrapped with the same pending choices."""
        return InTurn(rules, self._seats, {**self.chosen})

    def guessing(self, copy: Any, seed: int) -> "InTurn":
        """Return a search `copy` of `rules`, wrapped with a guess at every other seat's choice."""
        mover, guesses = self.to_move(), {}
        for seat in self.choosers() or ():
            if seat != mover:
                legal = copy.legal_actions(seat)
                in_order = (
                    sorted(legal, key=text_of) if isinstance(legal, set | frozenset) else legal
                )
                guesses[seat] = guessed_choice([*in_order], seed, seat)
        return InTurn(copy, self._seats, guesses)

    def _for_mover(self, name: str, *arguments: Any) -> Any:
        """Call a method of `rules`, with the mover's seat if it needs one or seats choose at once.

        Raise `InputError` if it can't take the seat, and its answer would then be nobody's.
        """
        method = getattr(self.rules, name)
        takes_seat, needs_seat = seat_parameter(method, name)
        is_round = self.choosers() is not None
        if is_round and not takes_seat and name in _NEED_THE_SEAT:
            raise InputError(f"to_move() lists seats, so write {name}(self, seat)")
        if needs_seat or (takes_seat and is_round):
            return method(*arguments, self.to_move())
        return method(*arguments)


def seat_parameter(method: Callable[..., Any], name: str) -> tuple[bool, bool]:
    """Return whether the user's method of this `name` can take a seat, and whether it must."""
    is_bound = inspect.ismethod(method)
    function = method.__func__ if inspect.ismethod(method) else method
    return _parameter_at(function, _USUAL_ARGUMENTS[name] + is_bound)


@cache
def _parameter_at(function: Callable[..., Any], index: int) -> tuple[bool, bool]:
    """Return whether `function` has a positional parameter at `index`, and if it is required."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A function that was written in C may have no signature.
        return False, False
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    if len(positional) <= index:
        return False, False
    return True, positional[index].default is inspect.Parameter.empty
