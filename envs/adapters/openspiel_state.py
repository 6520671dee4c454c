"""The states of OpenSpiel's games, and the batch that reads their tensors quickly."""

import itertools
import math
import reprlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ..core import MAX_SEED, Batch, InputError, Positions, State, draw, guessed_choice
from ..user.blame import attempt
from .library import LibraryState

_CHANCE, _TOGETHER, _OVER = -1, -2, -4
"""OpenSpiel's `current_player()` gives one of these when no single seat is to move."""
_NO_ACTION = 0
"""OpenSpiel is given this for a seat that has nothing to choose while the others do."""


class OpenSpielState(LibraryState):
    """One of OpenSpiel's games in progress. `inner` is OpenSpiel's own state.

    Chance nodes are played at once, from the seed, so a seat is always to move or the game is over.
    Seats that choose at once are asked in turn, and OpenSpiel is told only when all have chosen.
    """

    _chosen: dict[int, int] | None = None
    """While seats choose at once, this has the choices so far, by seat."""

    def __init__(self, game: Any, inner: Any, seed: int) -> None:
        """Wrap OpenSpiel's state, and play any chance nodes that come first."""
        self.game, self.inner = game, inner
        self._seed, self._chance_events = seed, 0
        self._advance_to_decision()

    def _advance_to_decision(self) -> None:
        """Play any chance nodes, and then store the mover and its legal actions."""
        inner = self.inner
        while (seat := inner.current_player()) == _CHANCE:
            inner.apply_action(self._draw_outcome(inner.chance_outcomes()))
        if seat == _TOGETHER:
            self._ask_next_seat({})
        else:
            self._seat, self._legal = (None, []) if seat == _OVER else (seat, inner.legal_actions())

    def _ask_next_seat(self, chosen: dict[int, int]) -> None:
        """Make the mover the first seat that has yet to choose, or play the choices if none has."""
        seats = range(self.game.seats)
        for seat in seats:
            if seat not in chosen and (legal := self.inner.legal_actions(seat)):
                self._chosen, self._seat, self._legal = chosen, seat, legal
                return
        self._chosen = None
        self.inner.apply_actions([chosen.get(seat, _NO_ACTION) for seat in seats])
        self._advance_to_decision()

    def _choose(self, action: int) -> None:
        """Add the mover's choice to those that are pending."""
        assert self._chosen is not None and self._seat is not None
        self._ask_next_seat({**self._chosen, self._seat: action})

    def pending_choices(self) -> int:
        """Return how many seats have chosen, and wait for the others that choose with them."""
        return len(self._chosen or ())

    def _draw_outcome(self, outcomes: list[tuple[int, float]]) -> int:
        """Return one of a chance node's outcomes, drawn by their probabilities."""
        left = draw(self._seed, self._chance_events) / (MAX_SEED + 1)
        self._chance_events += 1
        for outcome, probability in outcomes:
            left -= probability
            if left < 0:
                return outcome
        return outcomes[-1][0]

    def play(self, action: int) -> None:
        """Play a move and any chance nodes after it. Raise `ValueError` if it is illegal."""
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        if self._chosen is not None:
            self._choose(action)
            return
        inner, (apply_action, current_player, legal_actions) = self.inner, self.game.state_methods
        apply_action(inner, action)
        # The common case is written out, since one more call for each move is a measurable cost.
        seat = self._seat = current_player(inner)
        if seat >= 0:
            self._legal = legal_actions(inner)
        else:
            self._advance_to_decision()

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """Finish the game with random moves. `uniform` draws a random number from 0 to 1."""
        if self.game.simultaneous:
            super().play_at_random(uniform)
            return
        inner, legal, has_luck = self.inner, self._legal, self.game.has_luck
        apply_action, _, legal_actions = self.game.state_methods
        while legal:
            apply_action(inner, legal[int(uniform() * len(legal))])
            while has_luck and inner.is_chance_node():
                inner.apply_action(self._draw_outcome(inner.chance_outcomes()))
            legal = legal_actions(inner)
        self._advance_to_decision()

    def returns(self) -> Sequence[float]:
        """Return the sum of each seat's rewards so far."""
        return self.inner.returns()

    def action_name(self, action: int) -> str:
        """Return OpenSpiel's name for a legal action."""
        return self.inner.action_to_string(self._seat, action)

    def observation(self, seat: int) -> str:
        """Return what `seat` sees as text: in a game with secrets, its information state if any."""
        game_type = self.game.game_type
        if self.game.hidden_information and game_type.provides_information_state_string:
            return self.inner.information_state_string(seat)
        if game_type.provides_observation_string:
            return self.inner.observation_string(seat)
        return "" if self.game.hidden_information else str(self.inner)

    def tensor(self, seat: int) -> np.ndarray:
        """Return the seat's observation tensor, or else its information state tensor."""
        if self.game.game_type.provides_observation_tensor:
            return np.array(self.inner.observation_tensor(seat), np.float32)
        if (information := self.information_state(seat)) is None:
            raise InputError(f"{self.game.name} has no tensor for a network to read")
        return information

    def information_state(self, seat: int) -> np.ndarray | None:
        """Return all that `seat` has seen so far, as a tensor, or None if the game has none."""
        if not self.game.game_type.provides_information_state_tensor:
            return None
        return np.array(self.inner.information_state_tensor(seat), np.float32)

    def network_view(self, seat: int) -> Any:
        """Return what a network learns from: a tensor if there is one, and otherwise the text.

        With secrets, the information state is preferred, since it remembers earlier moves.
        """
        if (
            self.game.hidden_information
            and (information := self.information_state(seat)) is not None
        ):
            return information
        game_type = self.game.game_type
        has_tensor = (
            game_type.provides_observation_tensor or game_type.provides_information_state_tensor
        )
        return self.tensor(seat) if has_tensor else self.observation(seat)

    def render(self, seat: int | None = None) -> str:
        """Return the position as text: as `seat` sees it, or with nothing hidden for None."""
        hidden = seat is not None and self.game.hidden_information
        return (self.observation(seat or 0) if hidden else str(self.inner)).rstrip()

    def search_copy(self, seed: int) -> "OpenSpielState":
        """Return a copy in which all that the mover can't know is redrawn from `seed`."""
        if self.game.hidden_information and self._seat is not None:
            numbers = (draw(seed, -1 - k) / (MAX_SEED + 1) for k in itertools.count(1))
            duplicate = self._resampled(self._seat, numbers.__next__)
        else:
            duplicate = self.inner.clone()
        copy = type(self)(self.game, duplicate, seed)
        if self._chosen is not None:
            others = (seat for seat in range(self.game.seats) if seat != self._seat)
            legal = {seat: duplicate.legal_actions(seat) for seat in others}
            copy._ask_next_seat(
                {s: guessed_choice(own, seed, s) for s, own in legal.items() if own}
            )
        return copy

    def _resampled(self, seat: int, uniform: Callable[[], float]) -> Any:
        """Return one of OpenSpiel's states that `seat` can't tell from this one."""
        return self.inner.resample_from_infostate(seat, uniform)


class OpenSpielBatch(Batch):
    """A batch that has tensors written straight into an array, ten times as quickly as by lists."""

    @cached_property
    def _observer(self) -> Any:
        """Return an OpenSpiel observer whose tensor is what `tensors` gives, or else None."""
        from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

        game: Any = self.game
        uses_information_state = (
            game.hidden_information and game.game_type.provides_information_state_tensor
        )
        if not uses_information_state and not game.game_type.provides_observation_tensor:
            return None
        observer = make_observation(
            game.inner, INFO_STATE_OBS_TYPE if uses_information_state else None
        )
        if observer is None or observer.tensor is None:
            return None
        start = game.new_state(0)
        observer.set_from(start.inner, 0)
        expected = OpenSpielState.network_view(start, 0)
        return observer if np.array_equal(observer.tensor, expected) else None

    def observations(self, positions: Positions, seats: Sequence[int]) -> Any:
        """Return the `network_view` of each position, for the matching seat in `seats`."""
        if not self._observer:
            return super().observations(positions, seats)
        return self.tensors(positions, seats)

    def tensors(self, positions: Positions, seats: Sequence[int]) -> np.ndarray:
        """Return OpenSpiel's own tensor of each position, as the matching seat sees it."""
        observer = self._observer
        tensor, set_from = observer.tensor, observer.set_from
        rows = np.empty((len(positions), len(tensor)), np.float32)
        for row, (state, seat) in enumerate(zip(positions, seats, strict=True)):
            set_from(state.inner, seat)
            rows[row] = tensor
        return rows


def _guarded(name: str, call_name: str) -> Callable[..., Any]:
    """Return `OpenSpielState`'s method `name`, wrapped so that any failure is an `InputError`.

    The error refers to the call as `call_name`.
    """
    method = getattr(OpenSpielState, name)
    return lambda *args, **keywords: attempt(call_name, lambda: method(*args, **keywords))


class PythonSpielState(OpenSpielState):
    """A state of an OpenSpiel game in Python, which may raise, hang, exit or answer nonsense."""

    def _bad_answer(self, method: str, given: Any, fix: str) -> InputError:
        """Return the error that `method` gave the unusable value `given`. `fix` is advice."""
        return InputError(f"{self.game.name}: {method}() gave {reprlib.repr(given)}: {fix}")

    def _advance_to_decision(self) -> None:
        """Play any chance nodes, and raise `InputError` for a senseless mover or actions."""
        attempt("finding the seat to move and its actions", super()._advance_to_decision)
        if self._seat not in (None, *range(self.game.seats)):
            fix = "return a player's number, PlayerId.CHANCE or PlayerId.TERMINAL"
            raise self._bad_answer("current_player", self._seat, fix)
        if self._seat is not None and not self._legal:
            fix = "a player to move needs an action, so end the game or add a pass"
            raise self._bad_answer("legal_actions", self._legal, fix)

    def play(self, action: int) -> None:
        """Play a move and any chance nodes after it. Raise `ValueError` if it is illegal."""
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        if self._chosen is not None:
            attempt("apply_actions()", self._choose, action)
            return
        attempt("apply_action({})", self.inner.apply_action, action)
        self._advance_to_decision()

    def returns(self) -> Sequence[float]:
        """Return each seat's summed rewards, or raise `InputError` unless they are numbers."""
        given = attempt("returns()", self.inner.returns)
        with suppress(TypeError, ValueError, OverflowError):
            returns = [*map(float, given)]
            if len(returns) == self.game.seats and math.isfinite(sum(map(abs, returns))):
                return returns
        raise self._bad_answer("returns", given, "return a finite number for each player")

    play_at_random = State.play_at_random
    action_name = _guarded("action_name", "action_to_string()")
    observation = _guarded("observation", "observing the state")
    tensor = _guarded("tensor", "observation_tensor()")
    information_state = _guarded("information_state", "information_state_tensor()")
    render = _guarded("render", "showing the state")
    search_copy = _guarded("search_copy", "copying the state")
