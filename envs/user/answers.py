"""The checks on what a user's state answers, in whatever language it is written.

`CheckedState` checks one answer at a time. The `are_plain_` functions tell a batch, at much less
cost, that none of many answers needs to be converted or refused.

A user's rules may give moves as text or tuples. Ladderproof gives each such *move* a number, its
*action*. An integer move is its own action.
"""

import reprlib
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain
from numbers import Real
from operator import index
from typing import Any, SupportsIndex

import numpy as np

from ..core import (
    ALWAYS,
    MAX_ACTION,
    MAX_FEATURE,
    MAX_SEATS,
    NEVER,
    NO_SCORES,
    InputError,
    Mark,
    Seating,
    State,
    Winner,
)
from .actions import MoveNumbering, text_of
from .blame import attempt

_SCORE_LIMIT = 1e12
"""A score must be smaller than this, whatever its sign."""
_PLAIN_MOVERS = [{None, *range(seats)} for seats in range(MAX_SEATS + 1)]
SEAT_LISTS = (list, tuple, set, frozenset, range)
"""A user's rules may list seats in any of these."""


class CheckedState(State):
    """A user's state whose answers are converted to the interface's types, or else refused.

    Every refusal is an `InputError` that names the user's method, its line and the fix.
    """

    _numbering: MoveNumbering
    _seating: Seating

    @abstractmethod
    def _raw_answer(self, method: str) -> Any:
        """Return the unchecked answer of the user's method, or else the interface's default."""

    @abstractmethod
    def locate_at_method(self, method: str, text: str) -> str:
        """Return `text`, preceded by the file and line at which the user's method is defined."""

    def bad_answer(self, method: str, given: Any, fix: str) -> InputError:
        """Return the error for a method that gave the unusable value `given`."""
        return InputError(
            self.locate_at_method(method, f"{method}() gave {reprlib.repr(given)}: {fix}")
        )

    def winner(self) -> Winner:
        """Return the winning seat or seats, or None, after checking the user's answer."""
        named = self.seats_named_as_winners()
        return named[0] if len(named) == 1 else self._seating.winner_among(named)

    def seats_named_as_winners(self) -> list[int]:
        """Return the seats that the user's `winner` names, even if they come to a draw."""
        if (given := self._raw_answer("winner")) is None:
            return []
        seats = given if isinstance(given, SEAT_LISTS) else [given]
        when_none = "for a failure" if self._seating.side_count == 1 else "for a draw"
        return [self._checked_seat("winner", seat, when_none) for seat in seats]

    def _checked_seat(self, method: str, seat: Any, when_none: str) -> int:
        """Return `seat`, the answer of the user's `method`, as an integer, or raise `InputError`.

        `when_none`, such as "for a draw", tells the error's reader when None is the right answer.
        """
        seating = self._seating
        # Only between two seats is it clear that False means the first, and not "nobody".
        is_boolean = isinstance(seat, bool | np.bool_)
        is_number = seating.is_duel if is_boolean else isinstance(seat, int | np.integer)
        if is_number and 0 <= seat < seating.seats:
            return int(seat)
        if seating.is_duel:
            fix = f"return 0 for the first player, 1 for the second, and None {when_none}"
        elif seating.seats == 1:
            fix = f"return 0 for the one player, and None {when_none}"
        else:
            fix = f"return a seat from 0 to {seating.seats - 1}, and None {when_none}"
        if is_number and seat >= seating.seats:
            fix += ". If more play, give the game their number as seats"
        raise self.bad_answer(method, seat, fix)

    def checked_mover(self, seat: Any) -> int | None:
        """Return an answer of `to_move` as a seat or None, or raise `InputError`.

        A sound list of seats never gets here, since those seats have been put in turn by then.
        """
        if isinstance(seat, SEAT_LISTS):
            fix = (
                f"where seats choose at once, list one or more of 0 to {self._seating.seats - 1}, "
                "each once, write legal_actions(seat), and give the game  simultaneous = True"
            )
            raise self.bad_answer("to_move", seat, fix)
        if seat is None:
            return None
        return self._checked_seat("to_move", seat, "once the game is over")

    def checked_actions(self, given: Any) -> list[int]:
        """Return an answer of `legal_actions` as a list of integers, or raise `InputError`."""
        kind = type(given)
        if not isinstance(given, list) and isinstance(given, Iterable):
            given = attempt("legal_actions()", list, given)  # A generator runs only now.
        try:
            actions = list(map(index, given))
        except TypeError:
            actions = self._numbered_actions(given)
            if issubclass(kind, Set):
                actions.sort()
        if not actions and (seat := self.to_move()) is not None:
            fix = (
                f"it is empty while to_move() is {seat}: return None from to_move() when the game "
                "is over, or give the turn away, or add a pass action"
            )
            raise self.bad_answer("legal_actions", given, fix)
        if actions and not -MAX_ACTION <= min(actions) <= max(actions) <= MAX_ACTION:
            raise self.bad_answer("legal_actions", given, "number the moves within ±(2^63 - 1)")
        return actions

    def _numbered_actions(self, given: Any) -> list[int]:
        """Return the numbers of actions that are not all integers, or raise `InputError`."""
        try:
            return attempt("hashing the actions", self._numbering.numbers, given)
        except InputError as error:
            if not isinstance(error.__cause__, TypeError):
                raise
            fix = "return a list of actions that can be hashed, such as integers, text or tuples"
            raise self.bad_answer("legal_actions", given, fix) from None

    def own_action(self, action: Any) -> Any:
        """Return the move, as the user's rules write it, that a legal action's number stands for.

        A number that we don't know, and anything that is not a number, is returned unchanged.
        """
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
        """Return the action number of a user's move.

        Raise `TypeError` if the move is not an integer, and this process has never seen it listed
        as legal.
        """
        if not isinstance(move, SupportsIndex) and not self._numbering.has_seen(move):
            raise TypeError
        return self._numbering.numbers([move])[0]

    def scores(self) -> tuple[float, ...]:
        """Return each seat's score, from a list or a dict by seat, or raise `InputError`.

        A game for one may give a bare number.
        """
        given = by_seat = self._raw_answer("scores")
        seats = range(self._seating.seats)
        if given is None or given is NO_SCORES:
            return (0,) * len(seats)
        if isinstance(given, Mapping) and given.keys() == {*seats}:
            by_seat = [given[seat] for seat in seats]
        elif isinstance(given, Real):
            by_seat = [given]
        scores: tuple[float, ...] = ()
        if not isinstance(by_seat, Mapping | Set | str | bytes):
            with suppress(TypeError, ValueError, OverflowError):
                scores = tuple(s if isinstance(s, int) else float(s) for s in by_seat)
        if len(scores) != len(seats):
            numbers = {1: "one number", 2: "two numbers"}.get(len(seats), f"{len(seats)} numbers")
            order = ", the first player's first" if len(seats) > 1 else ""
            raise self.bad_answer("scores", given, f"return {numbers}{order}")
        if not all(abs(score) < _SCORE_LIMIT for score in scores):
            raise self.bad_answer("scores", given, "return finite numbers, below 10^12")
        return scores

    def action_features(self) -> np.ndarray:
        """Return the features as floats, a row for each legal action, or raise `InputError`."""
        given = self._raw_answer("action_features")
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
            raise self.bad_answer("action_features", given, fix)
        return rows

    def checked_mark(self, given: Any) -> Mark:
        """Return an answer of `action_mark` as a `Mark`, or raise `InputError`.

        A dict comes back as a new one, with its names in lower case and without the tiers that it
        leaves unmarked. If that leaves it empty, the result is None.
        """
        if not isinstance(given, Mapping):
            if _is_mark_word(given):
                return _plain_word(given)
            fix = (
                f'{_spelling_hint(given)}return "never", "always", None for no mark, or marks by '
                'tier, such as {"easy": "never"}'
            )
            raise self.bad_answer("action_mark", given, fix)
        by_tier: dict[str, Any] = {}
        for tier, word in attempt("action_mark()", list, given.items()):
            if not isinstance(tier, str) or not tier or tier != tier.strip():
                fix = f'{tier!r:.40} is no tier\'s name: key the marks by names such as "easy"'
            elif tier.lower() in by_tier:
                fix = f"the case of a tier's name is ignored, so name {tier.lower()!r} only once"
            elif not _is_mark_word(word):
                fix = f'{_spelling_hint(word)}give the tier {tier!r} "never", "always" or None'
            else:
                by_tier[tier.lower()] = word
                continue
            raise self.bad_answer("action_mark", given, fix)
        return {tier: _plain_word(word) for tier, word in by_tier.items() if word} or None

    def grid(self) -> list[list[int]] | None:
        """Return the board as rows of integers, or None if there is none, or raise `InputError`."""
        if (given := self._raw_answer("grid")) is None:
            return None
        with suppress(TypeError, ValueError, OverflowError):
            rows = np.array(given, int)
            if rows.ndim == 2 and rows.size:
                return rows.tolist()
        raise self.bad_answer("grid", given, "return rows of one length, of seats or -1 for empty")

    def metrics(self) -> Mapping[str, float]:
        """Return the game's own figures by name, or raise `InputError` if they are not a dict."""
        given = self._raw_answer("metrics")
        if given is not None and not isinstance(given, Mapping):
            raise self.bad_answer("metrics", given, "return a dict from names to numbers")
        return given or {}


def _is_mark_word(given: Any) -> bool:
    """Return whether `given` is `NEVER`, `ALWAYS` or None."""
    return given is None or (isinstance(given, str) and given in (NEVER, ALWAYS))


def _plain_word(word: str | None) -> Any:
    """Return our own constant for a mark, which the user may have written as a `StrEnum`."""
    return word and (NEVER if word == NEVER else ALWAYS)


def _spelling_hint(given: Any) -> str:
    """Return the start of a fix for a mark that is wrong only in its case or spaces, or else ""."""
    is_misspelt = isinstance(given, str) and given.strip().lower() in (NEVER, ALWAYS)
    return "a mark is in lower case, with no spaces, so " if is_misspelt else ""


def is_plain_mark(given: Any) -> bool:
    """Return whether an answer of `action_mark` is a `Mark` as it stands, and not a dict."""
    return given is None or (type(given) is str and given in (NEVER, ALWAYS))


def are_plain_seats(movers: Sequence[Any], seats: int) -> bool:
    """Return whether each of these answers of `to_move` is an integer below `seats`, or None."""
    return set(map(type, movers)) <= {int, type(None)} and set(movers) <= _PLAIN_MOVERS[seats]


def are_plain_actions(action_lists: Sequence[Any]) -> bool:
    """Return whether each answer of `legal_actions` is a list of integers in range, not empty."""
    if set(map(type, action_lists)) != {list} or not all(action_lists):
        return False
    flat = list(chain.from_iterable(action_lists))
    return set(map(type, flat)) == {int} and -MAX_ACTION <= min(flat) <= max(flat) <= MAX_ACTION


def are_plain_scores(answers: Sequence[Any], container: type, seats: int) -> bool:
    """Return whether each answer of `scores` is a `container` of a sound number for each seat."""
    if set(map(type, answers)) != {container} or set(map(len, answers)) != {seats}:
        return False
    flat = list(chain.from_iterable(answers))
    return set(map(type, flat)) <= {int, float} and sum(map(abs, flat)) < _SCORE_LIMIT


def move_text(state: State | None, action: int) -> str:
    """Return an action as the rules write it, for a message. It may be legal or already played.

    If `state` is not a user's state, the result is just the action's number.
    """
    return text_of(state.own_action(action)) if isinstance(state, CheckedState) else str(action)
