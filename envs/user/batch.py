"""A user's Python states in lockstep, with one guard and one check for a whole batch of calls.

An answer that is not of the plainest kind goes through `UserState`, which converts or refuses it.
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

from ..core import MAX_FEATURE, Batch, LegalActions, Mark, Position, Positions, State
from .actions import MoveNumbering
from .answers import are_plain_actions, are_plain_scores, are_plain_seats, is_plain_mark
from .blame import attempt_each
from .state import UserState

_to_move, _legal, _features = map(methodcaller, ("to_move", "legal_actions", "action_features"))


class UserBatch(Batch):
    """The batch of a user's Python game, in which a position is the user's own state object."""

    game: Any

    def __init__(self, game: Any, numbering: MoveNumbering) -> None:
        """Start one game, to find the methods of its state's class that can be called directly.

        `numbering` is the game's mapping between the user's moves and integer actions.
        """
        super().__init__(game)
        self._numbering = numbering
        sample = game.new_state(0).inner
        # Where every state is of this class, its methods need not be looked up at each call.
        self._class = {type(sample)}
        self._methods = {
            name: method
            for name in ("play", "scores", "observation", "search_copy", "action_mark")
            if name not in getattr(sample, "__dict__", ())
            and type(method := inspect.getattr_static(sample, name, None)) is FunctionType
            and method is not vars(State)[name]
        }

    def _shared_method(self, name: str, positions: Positions) -> Any:
        """Return the user's unbound method `name`, if it can be called directly on every position.

        Return None if a position is of another class than usual, or the class does not plainly
        define it.
        """
        return self._methods.get(name) if set(map(type, positions)) == self._class else None

    def start(self, seeds: Sequence[int]) -> list[Position]:
        """Return a new game for each seed."""
        return [self.position(self.game.new_state(seed)) for seed in seeds]

    def movers(self, positions: Positions) -> list[int | None]:
        """Return the seat to move in each position, or None where the game is over."""
        seats = attempt_each("to_move()", _to_move, positions)
        if are_plain_seats(seats, self.seating.seats):
            return seats
        return [self.state(each).checked_mover(s) for each, s in zip(positions, seats, strict=True)]

    def legal(self, positions: Positions) -> LegalActions:
        """Return the legal actions of each position, as integers."""
        answers = attempt_each("legal_actions()", _legal, positions)
        if not self._numbering and are_plain_actions(answers):
            return answers
        return [
            self.state(position).checked_actions(answer)
            for position, answer in zip(positions, answers, strict=True)
        ]

    def features(self, positions: Positions, legal: LegalActions) -> np.ndarray:
        """Return a row of features for each legal action, one position after another."""
        given = attempt_each("action_features()", _features, positions)
        with suppress(TypeError, ValueError, OverflowError, struct.error):
            rows = _stacked(given, len(self.game.features))
            fits = list(map(len, given)) == list(map(len, legal))
            if fits and np.abs(rows).max() <= MAX_FEATURE:
                return rows
        return super().features(positions, legal)

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        """Return what a network in the given seat reads of each position."""
        if method := self._shared_method("observation", positions):
            seen = attempt_each("observation()", method, positions, seats)
            if type(None) not in set(map(type, seen)):
                return seen
        return super().observations(positions, seats)

    def marks(self, positions: Positions, legal: LegalActions) -> list[Mark]:
        """Return the mark of each legal action, one position after another."""
        if not (method := self._shared_method("action_mark", positions)):
            return super().marks(positions, legal)
        owners = [each for each, actions in zip(positions, legal, strict=True) for _ in actions]
        moves = self._own_moves(owners, list(chain.from_iterable(legal)))
        given = attempt_each("action_mark({})", method, owners, moves)
        return [
            mark if is_plain_mark(mark) else self.state(owner).checked_mark(mark)
            for owner, mark in zip(owners, given, strict=True)
        ]

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        """Play one legal action in each position, in place."""
        if not (method := self._shared_method("play", positions)):
            return super().play(list(map(self.state, positions)), actions)
        attempt_each("play({})", method, positions, self._own_moves(positions, actions))
        return None

    def _own_moves(self, positions: Positions, actions: Sequence[int]) -> Sequence[Any]:
        """Return the user's own move for one legal action in each position."""
        try:
            return self._numbering.moves(actions)
        except KeyError:  # Another copy of the game numbered one of them.
            return [self.state(p).own_action(a) for p, a in zip(positions, actions, strict=True)]

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[Position]:
        """Return a search copy of each position, from its seed."""
        if method := self._shared_method("search_copy", positions):
            copies = attempt_each("search_copy()", method, positions, seeds)
            if set(map(type, copies)) == self._class and not any(map(is_, copies, positions)):
                return copies
        return super().copy(positions, seeds)

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        """Return every seat's score in each position."""
        if method := self._shared_method("scores", positions):
            answers = attempt_each("scores()", method, positions)
            if are_plain_scores(answers, tuple, self.seating.seats):
                return answers
        return super().scores(positions)

    def key(self, position: Position) -> bytes | None:
        """Return a hash of the position's pickle, or None if it can't be pickled."""
        try:
            return hashlib.blake2b(pickle.dumps(position), digest_size=16).digest()
        except Exception:  # Whatever can't be pickled can still be solved.
            return None

    def state(self, position: Position) -> UserState:
        """Return the user's state object, wrapped in the full interface."""
        return self.game.wrap_state(position)

    def position(self, state: Any) -> Position:
        """Return the user's own state object that a `UserState` wraps."""
        return state.inner


def _stacked(given: list[Any], columns: int) -> np.ndarray:
    """Return several positions' rows of features as one array, `columns` wide.

    Raise `ValueError` or `struct.error` if a row has another width.
    """
    if isinstance(given[0], np.ndarray):
        rows = np.concatenate(given, dtype=float)
        if rows.shape[1:] != (columns,):
            raise ValueError
        return rows
    # This is three times as quick as numpy's own reading of nested lists.
    packed = b"".join(starmap(struct.Struct(f"{columns}d").pack, chain.from_iterable(given)))
    return np.frombuffer(packed).reshape(-1, columns)
