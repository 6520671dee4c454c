"""A user's state class behind the full interface, whether or not it inherits from ours."""

import copy
import inspect
import random
from collections.abc import Callable
from operator import index
from typing import Any

import numpy as np

from ..core import Game, InputError, State, draw
from .blame import blame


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
    default = getattr(State, name)

    def method(self: "UserState", *args: Any, **options: Any) -> Any:
        own = getattr(self.inner, name, None)
        try:
            if own is None:
                return default(self, *args, **options)
            return own(*args, **options) if callable(own) else own
        except Exception as error:
            raise blame(error, f"{name}()") from error

    return method


class UserState(State):
    """Forwards to the user's state, and tells errors there by file and line."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name == "inner" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def to_move(self) -> int | None:
        try:
            seat = self.inner.to_move()
        except Exception as error:
            raise blame(error, "to_move()") from error
        return None if seat is None else _seat(seat, "to_move()", "once the game is over")

    def legal_actions(self) -> list[int]:
        try:
            given = list(self.inner.legal_actions())
        except Exception as error:
            raise blame(error, "legal_actions()") from error
        try:
            actions = list(map(index, given))
        except TypeError:
            raise InputError(
                f"legal_actions() gave {str(given)[:60]}, and actions must be integers: "
                "number the moves, such as row * size + column"
            ) from None
        if not actions and self.to_move() is not None:
            raise InputError(
                f"legal_actions() is empty while to_move() is {self.to_move()}: return None from "
                "to_move() when the game is over, or give the turn away, or add a pass action"
            )
        return actions

    def play(self, action: int) -> None:
        try:
            self.inner.play(action)
        except Exception as error:
            raise blame(error, f"play({action})") from error

    def winner(self) -> int | None:
        try:
            seat = self.inner.winner()
        except Exception as error:
            raise blame(error, "winner()") from error
        return None if seat is None else _seat(seat, "winner()", "for a draw")

    def scores(self) -> tuple[float, float]:
        given = self._scores()
        if given is None:
            return 0, 0
        try:
            first, second = (s if isinstance(s, int) else float(s) for s in given)
        except (TypeError, ValueError):
            raise InputError(
                f"scores() gave {str(given)[:60]}: return two numbers, the first player's first"
            ) from None
        if not (abs(first) < 1e12 and abs(second) < 1e12):
            raise InputError(f"scores() gave {given}: return finite numbers, below 10^12")
        return first, second

    def action_features(self) -> np.ndarray:
        given = self._action_features()
        try:
            return np.asarray(given, float)
        except (TypeError, ValueError):
            raise InputError(
                "action_features() must give numbers in rows of one length, one row per legal "
                "action and one column per feature: run `ladderproof check-game`"
            ) from None

    def render(self, seat: int | None = None) -> str:
        # Most games hide nothing, and write a render() that takes no seat.
        own = getattr(self.inner, "render", None)
        takes_seat = callable(own) and inspect.signature(own).parameters
        return str((self._render(seat) if takes_seat else self._render()) or "")

    def search_copy(self, seed: int) -> "UserState":
        try:
            own = self.inner.search_copy if defines(self.inner, "search_copy") else None
            twin = own(seed) if own else _copy_with_new_dice(self.inner, seed)
        except Exception as error:
            raise blame(error, "search_copy()") from error
        if twin is None or twin is self.inner:
            raise InputError("search_copy() must return a new state, and leave this one alone")
        return UserState(twin)

    _scores = _optional("scores")
    _action_features = _optional("action_features")
    _render = _optional("render")
    action_name = _optional("action_name")
    observation = _optional("observation")
    tensor = _optional("tensor")
    grid = _optional("grid")
    metrics = _optional("metrics")


def generators(state: Any) -> list[Any]:
    """The random generators among a state's own attributes."""
    kinds = random.Random, np.random.Generator, np.random.RandomState
    return [value for value in getattr(state, "__dict__", {}).values() if isinstance(value, kinds)]


def _copy_with_new_dice(state: Any, seed: int) -> Any:
    """A deep copy whose generators start afresh, so that search can't foresee the rolls."""
    fresh: dict[int, Any] = {}
    for number, generator in enumerate(generators(state)):
        own = draw(seed, number)
        if isinstance(generator, np.random.Generator):
            fresh[id(generator)] = np.random.default_rng(own)
        else:
            fresh[id(generator)] = type(generator)(own % 2**32)
    return copy.deepcopy(state, fresh)


def _seat(seat: Any, method: str, when_none: str) -> int:
    if not isinstance(seat, int | np.integer | np.bool_) or seat not in (0, 1):
        raise InputError(
            f"{method} gave {seat!r}: return 0 for the first player, 1 for the second, "
            f"and None {when_none}"
        )
    return int(seat)
