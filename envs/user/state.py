"""An adapter that gives a user's Python state the whole of the `State` interface.

The user's class need not inherit from `State`. Its moves may be any values, and are numbered to
make our integer *actions*. A *search copy* is a copy of a state for a player to look ahead in,
which must give away no future luck and no hidden information.
"""

import inspect
from typing import Any

from ..admission import DataPath, plain_data, with_part_replaced
from ..core import Game, Mark, Seating, State
from .actions import MoveNumbering, text_of
from .answers import CheckedState
from .blame import attempt
from .copying import copy_with_new_dice, shuffle_face_down
from .in_turn import InTurn


def users_own(state: Any) -> Any:
    """Return the object that the user wrote: `state` itself, or what it wraps if it is `InTurn`."""
    return state.rules if type(state) is InTurn else state


def has_own(thing: Any, name: str) -> bool:
    """Return whether `thing` has an attribute `name` that is not just the interface's default."""
    thing = users_own(thing)
    if name in getattr(thing, "__dict__", ()):
        return True
    owner = class_defining(type(thing), name)
    return hasattr(thing, name) if owner is None else owner not in (Game, State)


def class_defining(cls: type, name: str) -> type | None:
    """Return the class or base class from which `cls` gets the attribute `name`, or None."""
    return next((base for base in cls.__mro__ if name in vars(base)), None)


class UserState(CheckedState):
    """A wrapper that guards each call to the user's state, `inner`, and checks its answers.

    In a game with simultaneous moves, `inner` is an `InTurn` around the user's own object.
    """

    def __init__(
        self,
        inner: Any,
        hides_information: bool,
        numbering: MoveNumbering,
        face_down: tuple[str, ...],
        seating: Seating,
    ) -> None:
        """Wrap `inner`, whose moves `numbering` turns into actions.

        `face_down` names the state's hidden lists, which the default search copy shuffles.
        """
        self.inner, self._hides_information, self._numbering = inner, hides_information, numbering
        self._face_down, self._seating = face_down, seating

    def _wrap(self, inner: Any) -> "UserState":
        """Return another of the user's states from the same game, wrapped as this one is."""
        return UserState(
            inner, self._hides_information, self._numbering, self._face_down, self._seating
        )

    def __getattr__(self, name: str) -> Any:
        """Return an attribute that only the user's state has."""
        if name == "inner" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def _raw_answer(self, method: str, *arguments: Any) -> Any:
        """Call the user's `method` with `arguments`, and return its result unchecked.

        A plain attribute of that name is returned as it is. If there is none, `State`'s own method
        is called instead.
        """
        call_name = f"{method}()"
        own = attempt(call_name, getattr, self.inner, method, None)
        if own is None:
            return vars(State)[method](self, *arguments)
        return attempt(call_name, own, *arguments) if callable(own) else own

    def locate_at_method(self, method: str, text: str) -> str:
        """Return `text`, preceded by the file and line at which the user's method is defined."""
        code = getattr(getattr(users_own(self.inner), method, None), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}: {text}" if code else text

    def observation(self, seat: int) -> Any:
        """Return what `seat` can see, or None if the game doesn't say."""
        return self._raw_answer("observation", seat)

    def tensor(self, seat: int) -> Any:
        """Return what `seat` can see, as the array that an ONNX model reads."""
        return self._raw_answer("tensor", seat)

    def to_move(self) -> int | None:
        """Return the seat to move, or None once the game is over."""
        return self.checked_mover(attempt("to_move()", self.inner.to_move))

    def legal_actions(self) -> list[int]:
        """Return the legal actions as integers, whatever the user's own moves are."""
        return self.checked_actions(attempt("legal_actions()", self.inner.legal_actions))

    def play(self, action: int) -> None:
        """Play the user's own move that has this number, in place."""
        attempt("play({})", self.inner.play, self.own_action(action))

    def pending_choices(self) -> int:
        """Return how many seats have chosen, and wait for the others that choose with them."""
        return len(self.inner.chosen) if type(self.inner) is InTurn else 0

    def give(self, seat: int, piece: str) -> None:
        """Hand `seat` an extra piece, such as a card, before the first move."""
        attempt("give()", self.inner.give, seat, piece)

    def news(self) -> list[str]:
        """Return the game's sentences about the effects of the last move, for a transcript."""
        return [*map(str, self._raw_answer("news"))]

    def action_name(self, action: int) -> str:
        """Return the user's name for an action, or else the move's own text."""
        own = self.own_action(action)
        return (
            str(self._raw_answer("action_name", own))
            if has_own(self.inner, "action_name")
            else text_of(own)
        )

    def action_mark(self, action: int) -> Mark:
        """Return the user's mark on a legal action, or None if it has none."""
        if not has_own(self.inner, "action_mark"):
            return None
        own = self.own_action(action)
        return self.checked_mark(attempt("action_mark({})", self.inner.action_mark, own))

    def render(self, seat: int | None = None) -> str:
        """Return the position as text: as `seat` sees it, or with nothing hidden for None."""
        own = getattr(self.inner, "render", None)
        if callable(own) and inspect.signature(own).parameters:
            return str(self._raw_answer("render", seat) or "")
        # Most games hide nothing, and write a render() that takes no seat. It shows everything.
        return (
            ""
            if self._hides_information and seat is not None
            else str(self._raw_answer("render") or "")
        )

    def search_copy(self, seed: int) -> "UserState":
        """Return the user's own search copy, or else a deep copy with its luck redrawn."""
        rules = users_own(self.inner)
        if has_own(rules, "search_copy"):
            duplicate = attempt("search_copy()", self.inner.search_copy, seed)
        else:
            duplicate = attempt("copying the state", copy_with_new_dice, rules, seed)
            if self._face_down and (mover := self.to_move()) is not None:
                others = [seat for seat in range(self._seating.seats) if seat != mover]
                hidden = self._face_down
                attempt("shuffling face_down", shuffle_face_down, duplicate, hidden, seed, others)
        if duplicate is rules or not hasattr(duplicate, "to_move"):
            raise self.bad_answer(
                "search_copy", duplicate, "return a new state, and leave this one alone"
            )
        if rules is not self.inner:
            duplicate = attempt("legal_actions() of a copy", self.inner.guessing, duplicate, seed)
        return self._wrap(duplicate)

    def stored_data(self) -> Any:
        """Return all of the user's state's attributes, hidden ones too, as nested plain data.

        The checks that no player could cheat compare states by this.
        """
        return attempt("reading the state", plain_data, users_own(self.inner))

    def with_part_of(self, donor: Any, path: DataPath) -> "UserState":
        """Return a copy of this state in which one value is taken from the `UserState` `donor`.

        `path` is the sequence of keys that leads to that value in `stored_data`.
        """
        rules, donors = users_own(self.inner), users_own(donor.inner)
        duplicate = attempt("copying the state", with_part_replaced, rules, donors, path)
        return self._wrap(duplicate if rules is self.inner else self.inner.around(duplicate))
