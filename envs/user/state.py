"""A user's state class behind the full interface, whether or not it inherits from ours."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from ..core import MAX_ACTION, MAX_FEATURE, Game, InputError, State
from .actions import FIRST_HASH, Numbering, text_of
from .blame import attempt
from .copying import copy_with_new_dice


def defines(thing: Any, name: str) -> bool:
    """Whether `thing` has a `name` of its own, rather than none or our default."""
    if name in getattr(thing, "__dict__", ()):
        return True
    owner = owner_of(type(thing), name)
    return hasattr(thing, name) if owner is None else owner not in (Game, State)


def owner_of(cls: type, name: str) -> type | None:
    return next((base for base in cls.__mro__ if name in vars(base)), None)


def _optional(name: str) -> Callable[..., Any]:
    """The user's method of this name, or the interface's default."""
    default, doing = vars(State)[name], f"{name}()"

    def method(self: "UserState", *args: Any) -> Any:
        own = attempt(doing, getattr, self.inner, name, None)
        if own is None:
            return default(self, *args)
        return attempt(doing, own, *args) if callable(own) else own

    return method


class UserState(State):
    """Forwards to the user's state, and refuses answers that make no sense."""

    def __init__(
        self, inner: Any, hidden: bool = False, numbering: Numbering | None = None
    ) -> None:
        self.inner, self._hidden, self._numbering = (
            inner,
            hidden,
            Numbering() if numbering is None else numbering,
        )

    def __getattr__(self, name: str) -> Any:
        if name == "inner" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def _nonsense(self, method: str, given: Any, fix: str) -> InputError:
        """A returned value has no line of its own, so this names the method's first."""
        code = getattr(getattr(self.inner, method, None), "__code__", None)
        place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
        return InputError(f"{place}{method}() gave {reprlib.repr(given)}: {fix}")

    def _seat(self, method: str, seat: Any, when_none: str) -> int:
        if not isinstance(seat, int | np.integer | np.bool_) or seat not in (0, 1):
            fix = f"return 0 for the first player, 1 for the second, and None {when_none}"
            raise self._nonsense(method, seat, fix)
        return int(seat)

    def to_move(self) -> int | None:
        return self.checked_mover(attempt("to_move()", self.inner.to_move))

    def checked_mover(self, seat: Any) -> int | None:
        return None if seat is None else self._seat("to_move", seat, "once the game is over")

    def legal_actions(self) -> list[int]:
        return self.checked_actions(attempt("legal_actions()", self.inner.legal_actions))

    def checked_actions(self, given: Any) -> list[int]:
        kind = type(given)
        if not isinstance(given, list) and isinstance(given, Iterable):
            given = attempt("legal_actions()", list, given)  # A generator runs only now.
        try:
            actions = list(map(index, given))
        except TypeError:
            actions = self._numbered(given)
            if issubclass(kind, Set):
                actions.sort()
        if not actions and (seat := self.to_move()) is not None:
            fix = (
                f"it is empty while to_move() is {seat}: return None from to_move() when the game "
                "is over, or give the turn away, or add a pass action"
            )
            raise self._nonsense("legal_actions", given, fix)
        if actions and not -MAX_ACTION <= min(actions) <= max(actions) <= MAX_ACTION:
            raise self._nonsense("legal_actions", given, "number the moves within ±(2^63 - 1)")
        return actions

    def _numbered(self, given: Any) -> list[int]:
        try:
            return attempt("hashing the actions", self._numbering.numbers, given)
        except InputError as error:
            if not isinstance(error.__cause__, TypeError):
                raise
            fix = "return a list of actions that can be hashed, such as integers, text or tuples"
            raise self._nonsense("legal_actions", given, fix) from None

    def own_action(self, action: Any) -> Any:
        """The user's own value for a legal action."""
        if not isinstance(action, (int, np.integer)) or action < FIRST_HASH:
            return action
        if not self._numbering.knows(int(action)) and self.to_move() is not None:
            self.legal_actions()  # This process has yet to meet its moves.
        return self._numbering.moves([action])[0]  # pyright: ignore[reportArgumentType]

    def action_number(self, move: Any) -> int:
        """The other way round. Raises TypeError for what could be no move of this game's."""
        if not isinstance(move, SupportsIndex) and move not in self._numbering.moves(
            self.legal_actions()
        ):
            raise TypeError
        return self._numbering.numbers([move])[0]

    def play(self, action: int) -> None:
        attempt("play({})", self.inner.play, self.own_action(action))

    def winner(self) -> int | None:
        seat = attempt("winner()", self.inner.winner)
        return None if seat is None else self._seat("winner", seat, "for a draw")

    def scores(self) -> tuple[float, float]:
        given = pair = self._scores()
        if given is None:
            return 0, 0
        if isinstance(given, Mapping) and given.keys() == {0, 1}:
            pair = given[0], given[1]
        try:
            if isinstance(pair, Mapping | Set | str | bytes):
                raise TypeError
            first, second = (s if isinstance(s, int) else float(s) for s in pair)
        except (TypeError, ValueError, OverflowError):
            fix = "return two numbers, the first player's first"
            raise self._nonsense("scores", given, fix) from None
        if not (abs(first) < 1e12 and abs(second) < 1e12):
            raise self._nonsense("scores", given, "return finite numbers, below 10^12")
        return first, second

    def action_features(self) -> np.ndarray:
        given = self._action_features()
        try:
            rows = np.asarray(given, float)
        except (TypeError, ValueError, OverflowError):
            rows = None
        # `check-game` says more of a NaN or a wrong shape. This keeps overflow out of the sums.
        if rows is None or rows.ndim == 0 or np.abs(rows).max(initial=0) > MAX_FEATURE:
            fix = (
                f"return numbers within ±{MAX_FEATURE:g} in rows of one length, one row per legal "
                "action and one column per feature"
            )
            raise self._nonsense("action_features", given, fix)
        return rows

    def action_name(self, action: int) -> str:
        own = self.own_action(action)
        return str(self._action_name(own)) if defines(self.inner, "action_name") else text_of(own)

    def render(self, seat: int | None = None) -> str:
        own = getattr(self.inner, "render", None)
        if callable(own) and inspect.signature(own).parameters:
            return str(self._render(seat) or "")
        # Most games hide nothing, and write a render() that takes no seat. It shows everything.
        return "" if self._hidden and seat is not None else str(self._render() or "")

    def grid(self) -> list[list[int]] | None:
        if (given := self._grid()) is None:
            return None
        with suppress(TypeError, ValueError, OverflowError):
            rows = np.array(given, int)
            if rows.ndim == 2 and rows.size:
                return rows.tolist()
        raise self._nonsense("grid", given, "return rows of one length, of 0, 1 or -1 for empty")

    def metrics(self) -> Mapping[str, float]:
        given = self._metrics()
        if given is not None and not isinstance(given, Mapping):
            raise self._nonsense("metrics", given, "return a dict from names to numbers")
        return given or {}

    def search_copy(self, seed: int) -> "UserState":
        if defines(self.inner, "search_copy"):
            twin = attempt("search_copy()", self.inner.search_copy, seed)
        else:
            twin = attempt("copying the state", copy_with_new_dice, self.inner, seed)
        if twin is self.inner or not hasattr(twin, "to_move"):
            raise self._nonsense(
                "search_copy", twin, "return a new state, and leave this one alone"
            )
        return UserState(twin, self._hidden, self._numbering)

    _scores = _optional("scores")
    _action_features = _optional("action_features")
    _action_name = _optional("action_name")
    _render = _optional("render")
    _grid = _optional("grid")
    _metrics = _optional("metrics")
    observation = _optional("observation")
    tensor = _optional("tensor")
