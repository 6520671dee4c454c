"""Many games in step. Tournaments, training and search all go through this.

A position is whatever the batch makes it, and only that batch may be asked about it. This one
is backed by plain states. A subclass gives the same answers, only faster.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .errors import InputError

if TYPE_CHECKING:
    from .game import Game, State

Position = Any
Positions = Sequence[Position]
Legal = Sequence[Sequence[int]]
"""The legal actions of each position."""
Lines = Sequence[Sequence[int]]
"""The moves with which each game begins, before any random ones. Empty if none has any."""


class Endings(NamedTuple):
    """Of whole games, for the first seat. They may be fewer than were asked for."""

    moves: list[list[int]] | np.ndarray
    results: np.ndarray
    """2 for a win, 1 for a draw, 0 for a loss."""
    leads: np.ndarray
    capped: np.ndarray
    failure: InputError | None = None
    """Of the next game. Without one, the rest are to be played in step."""


class Batch:
    """Each method takes any number of positions, of any age, and answers in their order."""

    def __init__(self, game: "Game") -> None:
        self.game = game

    def expect_tables(self) -> None:
        """A hint that most positions' features and scores will be asked for."""

    def start(self, seeds: Sequence[int]) -> list[Position]:
        """A new game for each seed of chance."""
        return list(map(self.game.new_state, seeds))

    def movers(self, positions: Positions) -> list[int | None]:
        """The seat to move, or None where the game is over."""
        return [state.to_move() for state in positions]

    def legal(self, positions: Positions) -> Legal:
        """Of unfinished games. The answer holds only until their next move."""
        return [state.legal_actions() for state in positions]

    def features(self, positions: Positions, legal: Legal) -> np.ndarray:
        """float64, with a row for each action of `legal`, one position after another."""
        parts = [np.asarray(self.state(each).action_features(), float) for each in positions]
        width = len(self.game.features)
        for part, actions in zip(parts, legal, strict=True):
            if part.shape != (len(actions), width):
                check_features(part, len(actions), width)
        check_features(rows := np.concatenate(parts), len(rows), width)
        return rows

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        """Each one's `State.network_view`. Flat ones of one length may come as a 2-D array."""
        return [self.state(p).network_view(seat) for p, seat in zip(positions, seats, strict=True)]

    def names(self, positions: Positions, legal: Legal) -> list[str]:
        """Of each action of `legal`, one position after another."""
        namers = (self.state(each).action_name for each in positions)
        return [name(a) for name, actions in zip(namers, legal, strict=True) for a in actions]

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        """One legal action in each, in place."""
        for state, action in zip(positions, actions, strict=True):
            state.play(action)

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[Position]:
        """Each one's `State.search_copy`."""
        states = map(self.state, positions)
        return [self.position(s.search_copy(seed)) for s, seed in zip(states, seeds, strict=True)]

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        return [self.state(each).scores() for each in positions]

    def leads(self, positions: Positions) -> list[float]:
        """The first seat's score minus the second's."""
        if not self.game.has_score:
            return [0] * len(positions)
        return [first - second for first, second in self.scores(positions)]

    def results(self, positions: Positions) -> list[tuple[int | None, float]]:
        """Of finished games: the winner, and the lead."""
        winners = [self.state(each).winner() for each in positions]
        return list(zip(winners, self.leads(positions), strict=True))

    def key(self, position: Position) -> bytes | None:
        """The same for positions that will play the same, if that can be known for sure."""
        return None

    def state(self, position: Position) -> "State":
        """The same game as a state, for a player that takes one at a time."""
        return position

    def position(self, state: "State") -> Position:
        """The other way round."""
        return state

    def plays_out(self, policies: Sequence[Any], move_cap: int, lines: Lines = ()) -> bool:
        """Whether `play_out` takes these. `policies` are the agents' `compiled` forms."""
        return False

    def play_out(
        self, policies: Sequence[Any], seeds: np.ndarray, opening_plies: int, move_cap: int,
        check: Callable[[], None] = lambda: None, lines: Lines = (),
    ) -> Endings:  # fmt: skip
        """Whole games in one call. `check` is called now and then, and may raise to stop them."""
        raise NotImplementedError


def check_features(rows: np.ndarray, actions: int, columns: int) -> None:
    """Raise unless these are one position's features."""
    if rows.ndim != 2 or rows.shape[1] != columns:
        raise InputError(
            f"action_features() has shape {rows.shape}, not one row per legal action "
            f"and {columns} columns: run `check-game` on this game"
        )
    if not np.isfinite(rows).all():
        raise InputError("action_features() holds NaN or inf: run `check-game` on this game")
    if len(rows) != actions:
        raise InputError(
            f"action_features() has {len(rows)} rows for {actions} legal actions: "
            "run `check-game` on this game"
        )
