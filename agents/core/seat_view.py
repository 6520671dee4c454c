"""What a player whose insides we can't see is handed in place of the real state."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...envs.core import Game, InputError, State, derive, draw


class SeatView:
    """What the seat to move can see, and no more, in a game that can't be copied fairly."""

    def __init__(self, game: Game, state: State) -> None:
        self._seat, self._why = state.to_move() or 0, game.copy_fault
        self._names = {action: state.action_name(action) for action in state.legal_actions()}
        self._features, self._seen = state.action_features(), state.observation(self._seat)
        self._text = "" if game.admission.render_shows_secrets else state.render(self._seat)
        self._tensor = None
        self._recalled = state.information_state(self._seat)
        with suppress(InputError):
            self._tensor = state.tensor(self._seat)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_why" not in vars(self):
            raise AttributeError(name)
        raise AttributeError(
            f"a player gets only what its seat can see, and {name!r} is not among that: use "
            f"state.observation(seat). It can't have a whole state, because {self._why}"
        )

    def _own(self, seat: int | None, value: Any) -> Any:
        if seat not in (None, self._seat):
            raise ValueError(f"a player gets only what its own seat, {self._seat}, can see")
        return value

    def to_move(self) -> int:
        return self._seat

    def legal_actions(self) -> list[int]:
        return list(self._names)

    def action_name(self, action: int) -> str:
        return self._names[action]

    def action_features(self) -> np.ndarray:
        return self._features

    def observation(self, seat: int) -> Any:
        return self._own(seat, self._seen)

    def tensor(self, seat: int) -> Any:
        return self._own(seat, self._tensor)

    def information_state(self, seat: int) -> Any:
        return self._own(seat, self._recalled)

    def render(self, seat: int | None = None) -> str:
        return self._own(seat, self._text)


def fair_state(game: Game, state: State, seed: int, ply: int) -> Any:
    """A copy with all that the seat can't know drawn anew, or failing that, only what it sees."""
    if game.copy_fault:
        return SeatView(game, state)
    return state.search_copy(derive(draw(seed, ply), "copy"))
