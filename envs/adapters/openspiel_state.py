"""One game of OpenSpiel's in progress."""

import itertools
import math
import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ..core import MAX_SEED, Batch, InputError, Positions, State, draw
from ..user.blame import attempt
from .library import LibraryState

_CHANCE, _OVER = -1, -4
"""What `current_player()` gives when no seat is to move."""


class OpenSpielState(LibraryState):
    """Chance moves at once, from the seed, so that a seat is always to move or the game is over."""

    def __init__(self, game: Any, inner: Any, seed: int) -> None:
        self.game, self.inner = game, inner
        self._seed, self._rolls = seed, 0
        self._settle()

    def _settle(self) -> None:
        inner = self.inner
        while (seat := inner.current_player()) == _CHANCE:
            inner.apply_action(self._roll(inner.chance_outcomes()))
        self._seat, self._legal = (None, []) if seat == _OVER else (seat, inner.legal_actions())

    def _roll(self, outcomes: list[tuple[int, float]]) -> int:
        left = draw(self._seed, self._rolls) / (MAX_SEED + 1)
        self._rolls += 1
        for outcome, probability in outcomes:
            left -= probability
            if left < 0:
                return outcome
        return outcomes[-1][0]

    def play(self, action: int) -> None:
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        inner, (apply_action, current_player, legal_actions) = self.inner, self.game.calls
        apply_action(inner, action)
        # The common case, spelt out: one more call per move shows against OpenSpiel's speed.
        seat = self._seat = current_player(inner)
        if seat >= 0:
            self._legal = legal_actions(inner)
        else:
            self._settle()

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """Search's rollout: the moves that `play` would make, with fewer calls for each."""
        inner, legal, has_luck = self.inner, self._legal, self.game.has_luck
        apply_action, _, legal_actions = self.game.calls
        while legal:
            apply_action(inner, legal[int(uniform() * len(legal))])
            while has_luck and inner.is_chance_node():
                inner.apply_action(self._roll(inner.chance_outcomes()))
            legal = legal_actions(inner)
        self._settle()

    def returns(self) -> Sequence[float]:
        return self.inner.returns()

    def action_name(self, action: int) -> str:
        return self.inner.action_to_string(self._seat, action)

    def observation(self, seat: int) -> str:
        kind = self.game.kind
        if self.game.hidden_information and kind.provides_information_state_string:
            return self.inner.information_state_string(seat)
        if kind.provides_observation_string:
            return self.inner.observation_string(seat)
        return "" if self.game.hidden_information else str(self.inner)

    def tensor(self, seat: int) -> np.ndarray:
        """What `seat` sees, as a network's input."""
        if self.game.kind.provides_observation_tensor:
            return np.array(self.inner.observation_tensor(seat), np.float32)
        if (recalled := self.information_state(seat)) is None:
            raise InputError(f"{self.game.name} has no tensor for a network to read")
        return recalled

    def information_state(self, seat: int) -> np.ndarray | None:
        if not self.game.kind.provides_information_state_tensor:
            return None
        return np.array(self.inner.information_state_tensor(seat), np.float32)

    def network_view(self, seat: int) -> Any:
        if self.game.hidden_information and (recalled := self.information_state(seat)) is not None:
            return recalled
        kind = self.game.kind
        has_tensor = kind.provides_observation_tensor or kind.provides_information_state_tensor
        return self.tensor(seat) if has_tensor else self.observation(seat)

    def render(self, seat: int | None = None) -> str:
        hidden = seat is not None and self.game.hidden_information
        return (self.observation(seat or 0) if hidden else str(self.inner)).rstrip()

    def search_copy(self, seed: int) -> "OpenSpielState":
        if self.game.hidden_information and self._seat is not None:
            numbers = (draw(seed, -1 - k) / (MAX_SEED + 1) for k in itertools.count(1))
            twin = self.inner.resample_from_infostate(self._seat, numbers.__next__)
        else:
            twin = self.inner.clone()
        return type(self)(self.game, twin, seed)


class OpenSpielBatch(Batch):
    """Has tensors written straight into an array, which is ten times as quick as by lists."""

    @cached_property
    def _observer(self) -> Any:
        """One that gives `network_view`, if the game has one."""
        from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

        game: Any = self.game
        recalls = game.hidden_information and game.kind.provides_information_state_tensor
        if not recalls and not game.kind.provides_observation_tensor:
            return None
        observer = make_observation(game.inner, INFO_STATE_OBS_TYPE if recalls else None)
        if observer is None or observer.tensor is None:
            return None
        start = game.new_state(0)
        observer.set_from(start.inner, 0)
        return observer if np.array_equal(observer.tensor, start.network_view(0)) else None

    def observations(self, positions: Positions, seats: Sequence[int]) -> Any:
        if not (observer := self._observer):
            return super().observations(positions, seats)
        tensor, set_from = observer.tensor, observer.set_from
        rows = np.empty((len(positions), len(tensor)), np.float32)
        for row, (state, seat) in enumerate(zip(positions, seats, strict=True)):
            set_from(state.inner, seat)
            rows[row] = tensor
        return rows


def _attempted(name: str, doing: str) -> Callable[..., Any]:
    method = getattr(OpenSpielState, name)
    return lambda *args, **keywords: attempt(doing, lambda: method(*args, **keywords))


class PythonSpielState(OpenSpielState):
    """Of a game that is written in Python, and so may raise, hang, exit or answer nonsense."""

    def _nonsense(self, method: str, given: Any, fix: str) -> InputError:
        return InputError(f"{self.game.name}: {method}() gave {reprlib.repr(given)}: {fix}")

    def _settle(self) -> None:
        attempt("finding the seat to move and its actions", super()._settle)
        if self._seat not in (None, 0, 1):
            fix = "return 0, 1, PlayerId.CHANCE or PlayerId.TERMINAL"
            raise self._nonsense("current_player", self._seat, fix)
        if self._seat is not None and not self._legal:
            fix = "a player to move needs an action, so end the game or add a pass"
            raise self._nonsense("legal_actions", self._legal, fix)

    def play(self, action: int) -> None:
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        attempt("apply_action({})", self.inner.apply_action, action)
        self._settle()

    def returns(self) -> Sequence[float]:
        given = attempt("returns()", self.inner.returns)
        with suppress(TypeError, ValueError, OverflowError):
            first, second = map(float, given)
            if math.isfinite(first - second):
                return first, second
        raise self._nonsense("returns", given, "return two finite numbers")

    play_at_random = State.play_at_random
    action_name = _attempted("action_name", "action_to_string()")
    observation = _attempted("observation", "observing the state")
    tensor = _attempted("tensor", "observation_tensor()")
    information_state = _attempted("information_state", "information_state_tensor()")
    render = _attempted("render", "showing the state")
    search_copy = _attempted("search_copy", "copying the state")
