"""OpenSpiel's two-player, turn-based games behind the game interface."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core import MAX_SEED, Board, InputError, counted, draw, require, unknown
from .library import LibraryGame, LibraryState, board_parameters

_CHANCE, _OVER = -1, -4
"""What `current_player()` gives when no seat is to move."""


class OpenSpielGame(LibraryGame):
    """`spec` is OpenSpiel's own, such as `connect_four` or `connect_four(rows=5)`.

    A board other than "default" sets more parameters: "rows=5 columns=6". A game has a score
    if it pays more than a win, a draw or a loss, and then the scores are its returns.
    """

    def __init__(
        self, spec: str, board: Board | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        spiel = require("pyspiel", "openspiel", "An OpenSpiel game")
        short_name = spec.partition("(")[0].strip()
        if short_name not in spiel.registered_names():
            raise InputError(unknown("OpenSpiel game", short_name, spiel.registered_names()))
        self.name = f"openspiel:{short_name}"
        super().__init__(spec, board, options)
        try:
            given = spiel.game_parameters_from_string(spec)
            given.pop("name")
            self._parameters = given | self._options
            self.inner = spiel.load_game(
                short_name, self._parameters | board_parameters(self.board)
            )
        except (spiel.SpielError, TypeError, IndexError, ValueError) as error:
            raise InputError(f"openspiel:{spec}: {str(error).strip()[:400]}") from None
        kind, kinds = self.inner.get_type(), spiel.GameType
        if reason := _refusal(self.inner, kinds):
            raise InputError(
                f"{self.name} {reason}. Ladderproof plays games in which two opponents take turns"
            )
        self.hidden_information = kind.information != kinds.Information.PERFECT_INFORMATION
        self.has_luck = kind.chance_mode != kinds.ChanceMode.DETERMINISTIC
        self.has_score = not {self.inner.min_utility(), self.inner.max_utility()} <= {-1, 0, 1}
        self.num_actions = self.inner.num_distinct_actions()
        # Looking up a C++ method at every move shows in games as quick as Connect Four.
        states = type(self.inner.new_initial_state())
        self.calls = states.apply_action, states.current_player, states.legal_actions

    def new_state(self, seed: int) -> "OpenSpielState":
        return OpenSpielState(self, self.inner.new_initial_state(), seed)

    @cached_property
    def copy_fault(self) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Only some of OpenSpiel's card games can deal the unseen cards anew."""
        try:
            self.new_state(0).search_copy(0)
        except RuntimeError:
            return (
                f"{self.name} hides information, which OpenSpiel can't deal anew: use other players"
            )
        return ""

    def options(self) -> Mapping[str, Any]:
        return self._parameters


def _refusal(game: Any, kinds: Any) -> str | None:
    kind = game.get_type()
    if game.num_players() != 2:
        return f"is for {counted(game.num_players(), 'player')}"
    if kind.dynamics != kinds.Dynamics.SEQUENTIAL:
        return "has simultaneous moves"
    if kind.utility == kinds.Utility.IDENTICAL:
        return "is cooperative"
    if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
        return "rolls its own dice, which no seed of ours can repeat"
    return None


class OpenSpielState(LibraryState):
    """Chance moves at once, from the seed, so that a seat is always to move or the game is over."""

    def __init__(self, game: OpenSpielGame, inner: Any, seed: int) -> None:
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
        kind = self.game.inner.get_type()
        if self.game.hidden_information and kind.provides_information_state_string:
            return self.inner.information_state_string(seat)
        if kind.provides_observation_string:
            return self.inner.observation_string(seat)
        return "" if self.game.hidden_information else str(self.inner)

    def tensor(self, seat: int) -> np.ndarray:
        """What `seat` sees, as a network's input."""
        if not self.game.inner.get_type().provides_observation_tensor:
            raise InputError(f"{self.game.name} has no observation tensor for a network to read")
        return np.array(self.inner.observation_tensor(seat), np.float32)

    def render(self, seat: int | None = None) -> str:
        hidden = seat is not None and self.game.hidden_information
        return (self.observation(seat or 0) if hidden else str(self.inner)).rstrip()

    def search_copy(self, seed: int) -> "OpenSpielState":
        if self.game.hidden_information and self._seat is not None:
            numbers = (draw(seed, -1 - k) / (MAX_SEED + 1) for k in itertools.count(1))
            twin = self.inner.resample_from_infostate(self._seat, numbers.__next__)
        else:
            twin = self.inner.clone()
        return OpenSpielState(self.game, twin, seed)
