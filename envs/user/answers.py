"""The checks on what a user's state answers, in whatever language it is written."""

import reprlib
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from ..core import MAX_ACTION, MAX_FEATURE, InputError, State
from .actions import Numbering, text_of
from .blame import attempt


class CheckedState(State):
    """Converts what makes sense, and refuses what does not."""

    _numbering: Numbering

    @abstractmethod
    def _given(self, method: str) -> Any:
        """The user's own answer, or the interface's default."""

    @abstractmethod
    def at_method(self, method: str, text: str) -> str:
        """A returned value has no line of its own, so this puts the method's first before it."""

    def nonsense(self, method: str, given: Any, fix: str) -> InputError:
        return InputError(self.at_method(method, f"{method}() gave {reprlib.repr(given)}: {fix}"))

    def winner(self) -> int | None:
        seat = self._given("winner")
        return None if seat is None else self._seat("winner", seat, "for a draw")

    def _seat(self, method: str, seat: Any, when_none: str) -> int:
        if not isinstance(seat, int | np.integer | np.bool_) or seat not in (0, 1):
            fix = f"return 0 for the first player, 1 for the second, and None {when_none}"
            raise self.nonsense(method, seat, fix)
        return int(seat)

    def checked_mover(self, seat: Any) -> int | None:
        return None if seat is None else self._seat("to_move", seat, "once the game is over")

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
            raise self.nonsense("legal_actions", given, fix)
        if actions and not -MAX_ACTION <= min(actions) <= max(actions) <= MAX_ACTION:
            raise self.nonsense("legal_actions", given, "number the moves within ±(2^63 - 1)")
        return actions

    def _numbered(self, given: Any) -> list[int]:
        try:
            return attempt("hashing the actions", self._numbering.numbers, given)
        except InputError as error:
            if not isinstance(error.__cause__, TypeError):
                raise
            fix = "return a list of actions that can be hashed, such as integers, text or tuples"
            raise self.nonsense("legal_actions", given, fix) from None

    def own_action(self, action: Any) -> Any:
        """The user's own value for a legal action, whichever copy of the game numbered it."""
        if not isinstance(action, (int, np.integer)):
            return action
        with suppress(KeyError):
            return self._numbering.moves([action])[0]  # pyright: ignore[reportArgumentType]
        if self.to_move() is not None:
            self.legal_actions()  # This copy of the game meets the position's moves.
        with suppress(KeyError):
            return self._numbering.moves([action])[0]  # pyright: ignore[reportArgumentType]
        return action  # It is a large integer of the user's own.

    def action_number(self, move: Any) -> int:
        """The other way round. Raises TypeError for what `legal_actions` has never given."""
        if not isinstance(move, SupportsIndex) and not self._numbering.has_met(move):
            raise TypeError
        return self._numbering.numbers([move])[0]

    def scores(self) -> tuple[float, float]:
        given = pair = self._given("scores")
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
            raise self.nonsense("scores", given, fix) from None
        if not (abs(first) < 1e12 and abs(second) < 1e12):
            raise self.nonsense("scores", given, "return finite numbers, below 10^12")
        return first, second

    def action_features(self) -> np.ndarray:
        given = self._given("action_features")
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
            raise self.nonsense("action_features", given, fix)
        return rows

    def grid(self) -> list[list[int]] | None:
        if (given := self._given("grid")) is None:
            return None
        with suppress(TypeError, ValueError, OverflowError):
            rows = np.array(given, int)
            if rows.ndim == 2 and rows.size:
                return rows.tolist()
        raise self.nonsense("grid", given, "return rows of one length, of 0, 1 or -1 for empty")

    def metrics(self) -> Mapping[str, float]:
        given = self._given("metrics")
        if given is not None and not isinstance(given, Mapping):
            raise self.nonsense("metrics", given, "return a dict from names to numbers")
        return given or {}


def move_text(state: State | None, action: int) -> str:
    """An action as the rules write it, for a message. It may be legal here, or already played."""
    return text_of(state.own_action(action)) if isinstance(state, CheckedState) else str(action)
