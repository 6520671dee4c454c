"""A user's states in step, with one guard and one check for a whole batch of calls.

Whatever is not of the plainest kind goes through `UserState`, which converts it or refuses it.
"""

import hashlib
import inspect
import pickle
import struct
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, starmap
from operator import is_, methodcaller
from types import FunctionType
from typing import Any

import numpy as np

from ..core import MAX_ACTION, MAX_FEATURE, Batch, Legal, Position, Positions, State
from .actions import Numbering
from .blame import attempt_each
from .state import UserState

_SEATS = {0, 1, None}
_SEAT_TYPES = {int, type(None)}
_to_move, _legal, _features = map(methodcaller, ("to_move", "legal_actions", "action_features"))


class UserBatch(Batch):
    """A position is the user's own state object."""

    game: Any

    def __init__(self, game: Any, numbering: Numbering) -> None:
        super().__init__(game)
        self._numbering = numbering
        sample = game.new_state(0).inner
        # Where every state is of this class, its methods need not be looked up at each call.
        self._class = {type(sample)}
        self._methods = {
            name: method
            for name in ("play", "scores", "observation", "search_copy")
            if name not in getattr(sample, "__dict__", ())
            and type(method := inspect.getattr_static(sample, name, None)) is FunctionType
            and method is not vars(State)[name]
        }

    def _method(self, name: str, positions: Positions) -> Any:
        return self._methods.get(name) if set(map(type, positions)) == self._class else None

    def start(self, seeds: Sequence[int]) -> list[Position]:
        return [self.position(self.game.new_state(seed)) for seed in seeds]

    def movers(self, positions: Positions) -> list[int | None]:
        seats = attempt_each("to_move()", _to_move, positions)
        if set(map(type, seats)) <= _SEAT_TYPES and set(seats) <= _SEATS:
            return seats
        return [self.state(each).checked_mover(s) for each, s in zip(positions, seats, strict=True)]

    def legal(self, positions: Positions) -> Legal:
        given = attempt_each("legal_actions()", _legal, positions)
        if not self._numbering and set(map(type, given)) == {list} and all(given):
            flat = list(chain.from_iterable(given))
            if (
                set(map(type, flat)) == {int}
                and -MAX_ACTION <= min(flat) <= max(flat) <= MAX_ACTION
            ):
                return given
        return [
            self.state(each).checked_actions(g) for each, g in zip(positions, given, strict=True)
        ]

    def features(self, positions: Positions, legal: Legal) -> np.ndarray:
        given = attempt_each("action_features()", _features, positions)
        with suppress(TypeError, ValueError, OverflowError, struct.error):
            rows = _stacked(given, len(self.game.features))
            fits = list(map(len, given)) == list(map(len, legal))
            if fits and np.abs(rows).max() <= MAX_FEATURE:
                return rows
        return super().features(positions, legal)

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        if method := self._method("observation", positions):
            seen = attempt_each("observation()", method, positions, seats)
            if type(None) not in set(map(type, seen)):
                return seen
        return super().observations(positions, seats)

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        if not (method := self._method("play", positions)):
            return super().play(list(map(self.state, positions)), actions)
        try:
            moves = self._numbering.moves(actions)
        except KeyError:  # Another copy of the game numbered one of them.
            moves = [self.state(p).own_action(a) for p, a in zip(positions, actions, strict=True)]
        attempt_each("play({})", method, positions, moves)
        return None

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[Position]:
        if method := self._method("search_copy", positions):
            twins = attempt_each("search_copy()", method, positions, seeds)
            if set(map(type, twins)) == self._class and not any(map(is_, twins, positions)):
                return twins
        return super().copy(positions, seeds)

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        if method := self._method("scores", positions):
            given = attempt_each("scores()", method, positions)
            if set(map(type, given)) == {tuple} and set(map(len, given)) == {2}:
                flat = list(chain.from_iterable(given))
                if set(map(type, flat)) <= {int, float} and sum(map(abs, flat)) < 1e12:
                    return given
        return super().scores(positions)

    def key(self, position: Position) -> bytes | None:
        try:
            return hashlib.blake2b(pickle.dumps(position), digest_size=16).digest()
        except Exception:  # Whatever can't be pickled can still be solved.
            return None

    def state(self, position: Position) -> UserState:
        return self.game.state_holding(position)

    def position(self, state: Any) -> Position:
        return state.inner


def _stacked(given: list[Any], columns: int) -> np.ndarray:
    """Raises ValueError unless every row is `columns` wide."""
    if isinstance(given[0], np.ndarray):
        rows = np.concatenate(given, dtype=float)
        if rows.shape[1:] != (columns,):
            raise ValueError
        return rows
    # Three times as quick as numpy's own reading of nested lists.
    packed = b"".join(starmap(struct.Struct(f"{columns}d").pack, chain.from_iterable(given)))
    return np.frombuffer(packed).reshape(-1, columns)
