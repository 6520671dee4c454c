"""Stand-ins for the real state, which keep an untrusted player from seeing hidden information."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...envs.core import Game, InputError, Mark, State, derive, draw


class SeatView:
    """A read-only snapshot of what the seat to move can see.

    It stands in for the state in a game whose copies would leak hidden information.
    """

    def __init__(self, game: Game, state: State) -> None:
        """Copy everything that the seat to move in `state` may see."""
        self._seat, self._copy_fault = state.to_move() or 0, game.copy_fault
        self._names = {action: state.action_name(action) for action in state.legal_actions()}
        self._marks = {action: state.action_mark(action) for action in self._names}
        self._features, self._observation = state.action_features(), state.observation(self._seat)
        self._text = "" if game.admission.render_shows_secrets else state.render(self._seat)
        self._tensor = None
        self._information_state = state.information_state(self._seat)
        with suppress(InputError):
            self._tensor = state.tensor(self._seat)

    def __getattr__(self, name: str) -> Any:
        """Raise `AttributeError`, explaining why the rest of a state is out of reach."""
        if name.startswith("__") or "_copy_fault" not in vars(self):
            raise AttributeError(name)
        raise AttributeError(
            f"a player gets only what its seat can see, and {name!r} is not among that: use "
            f"state.observation(seat). It can't have a whole state, because {self._copy_fault}"
        )

    def _only_for_own_seat(self, seat: int | None, value: Any) -> Any:
        """Return `value`, or raise `ValueError` if `seat` is another's."""
        if seat not in (None, self._seat):
            raise ValueError(f"a player gets only what its own seat, {self._seat}, can see")
        return value

    def to_move(self) -> int:
        """Return the seat to move, whose view this is."""
        return self._seat

    def legal_actions(self) -> list[int]:
        """Return the legal actions, in the game's order."""
        return list(self._names)

    def action_name(self, action: int) -> str:
        """Return the name of a legal action."""
        return self._names[action]

    def action_mark(self, action: int) -> Mark:
        """Return the designer's mark on a legal action."""
        return self._marks[action]

    def action_features(self) -> np.ndarray:
        """Return the numbers that describe each legal action, as (legal actions, features)."""
        return self._features

    def observation(self, seat: int) -> Any:
        """Return the observation of `seat`, which must be the seat to move."""
        return self._only_for_own_seat(seat, self._observation)

    def tensor(self, seat: int) -> Any:
        """Return the observation of the seat to move as an array, or None if the game has none."""
        return self._only_for_own_seat(seat, self._tensor)

    def information_state(self, seat: int) -> Any:
        """Return all that the mover has seen so far, or None if the game does not keep it."""
        return self._only_for_own_seat(seat, self._information_state)

    def render(self, seat: int | None = None) -> str:
        """Return the position as text, or "" if the game's rendering shows secrets."""
        return self._only_for_own_seat(seat, self._text)


def fair_state(game: Game, state: State, seed: int, ply: int) -> Any:
    """Return a stand-in for `state` that holds nothing hidden from the seat to move.

    It is a copy with the hidden parts drawn anew, or a `SeatView` if the game can't make such a
    copy. The mover's `seed` and `ply`, the number of moves so far, decide what is drawn.
    """
    if game.copy_fault:
        return SeatView(game, state)
    return state.search_copy(derive(draw(seed, ply), "copy"))
