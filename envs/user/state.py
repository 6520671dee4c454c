"""A user's state class behind the full interface, whether or not it inherits from ours."""

import inspect
from typing import Any

from ..admission import DataPath, plain_data, with_part_replaced
from ..core import Game, State
from .actions import Numbering, text_of
from .answers import CheckedState
from .blame import attempt
from .copying import copy_with_new_dice, shuffle_face_down


def defines(thing: Any, name: str) -> bool:
    """Whether `thing` has a `name` of its own, rather than none or our default."""
    if name in getattr(thing, "__dict__", ()):
        return True
    owner = owner_of(type(thing), name)
    return hasattr(thing, name) if owner is None else owner not in (Game, State)


def owner_of(cls: type, name: str) -> type | None:
    return next((base for base in cls.__mro__ if name in vars(base)), None)


class UserState(CheckedState):
    """Forwards to the user's state."""

    def __init__(
        self, inner: Any, hidden: bool, numbering: Numbering, face_down: tuple[str, ...]
    ) -> None:
        self.inner, self._hidden, self._numbering = inner, hidden, numbering
        self._face_down = face_down

    def _holding(self, inner: Any) -> "UserState":
        """Another state of the same game."""
        return UserState(inner, self._hidden, self._numbering, self._face_down)

    def __getattr__(self, name: str) -> Any:
        if name == "inner" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def _given(self, method: str, *arguments: Any) -> Any:
        doing = f"{method}()"
        own = attempt(doing, getattr, self.inner, method, None)
        if own is None:
            return vars(State)[method](self, *arguments)
        return attempt(doing, own, *arguments) if callable(own) else own

    def at_method(self, method: str, text: str) -> str:
        code = getattr(getattr(self.inner, method, None), "__code__", None)
        return f"{code.co_filename}, line {code.co_firstlineno}: {text}" if code else text

    def observation(self, seat: int) -> Any:
        return self._given("observation", seat)

    def tensor(self, seat: int) -> Any:
        return self._given("tensor", seat)

    def to_move(self) -> int | None:
        return self.checked_mover(attempt("to_move()", self.inner.to_move))

    def legal_actions(self) -> list[int]:
        return self.checked_actions(attempt("legal_actions()", self.inner.legal_actions))

    def play(self, action: int) -> None:
        attempt("play({})", self.inner.play, self.own_action(action))

    def give(self, seat: int, piece: str) -> None:
        attempt("give()", self.inner.give, seat, piece)

    def news(self) -> list[str]:
        return [*map(str, self._given("news"))]

    def action_name(self, action: int) -> str:
        own = self.own_action(action)
        return (
            str(self._given("action_name", own))
            if defines(self.inner, "action_name")
            else text_of(own)
        )

    def render(self, seat: int | None = None) -> str:
        own = getattr(self.inner, "render", None)
        if callable(own) and inspect.signature(own).parameters:
            return str(self._given("render", seat) or "")
        # Most games hide nothing, and write a render() that takes no seat. It shows everything.
        return "" if self._hidden and seat is not None else str(self._given("render") or "")

    def search_copy(self, seed: int) -> "UserState":
        if defines(self.inner, "search_copy"):
            twin = attempt("search_copy()", self.inner.search_copy, seed)
        else:
            twin = attempt("copying the state", copy_with_new_dice, self.inner, seed)
            if self._face_down:
                attempt("shuffling face_down", shuffle_face_down, twin, self._face_down, seed)
        if twin is self.inner or not hasattr(twin, "to_move"):
            raise self.nonsense("search_copy", twin, "return a new state, and leave this one alone")
        return self._holding(twin)

    def stored_data(self) -> Any:
        return attempt("reading the state", plain_data, self.inner)

    def with_part_of(self, donor: Any, path: DataPath) -> "UserState":
        twin = attempt("copying the state", with_part_replaced, self.inner, donor.inner, path)
        return self._holding(twin)
