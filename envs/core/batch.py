"""Many games played in lockstep. Tournaments, training and search all go through a batch.

Each kind of batch chooses what a position is, so only the batch that made a position may be asked
about it. The base class uses plain states. A subclass gives the same answers, only faster.
"""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from .errors import InputError
from .seating import Seating, Winner
from .state import Mark, State

Position = Any
Positions = Sequence[Position]
LegalActions = Sequence[Sequence[int]]
"""These are the legal actions of each of several positions."""
StartMoves = Sequence[Sequence[int]]
"""Each game begins with its line of moves, before any random ones. There may be no lines at all."""


class BatchedGame(Protocol):
    """The part of a `Game` that a batch relies on."""

    features: tuple[str, ...]
    has_score: bool
    length: int | None

    @property
    def seating(self) -> Seating:
        """Return the game's seats, grouped into sides."""
        ...

    def new_state(self, seed: int) -> State:
        """Start a game whose chance all comes from `seed`."""
        ...


AnyGame = TypeVar("AnyGame", bound=BatchedGame)


class FinishedGames(NamedTuple):
    """The outcomes of whole games, from the first seat's point of view.

    There may be fewer games here than were asked for.
    """

    moves: list[list[int]] | np.ndarray
    """These are each game's actions, by ply."""
    results: np.ndarray
    """Each result is in half points: 2 for a win, 1 for a draw and 0 for a loss."""
    leads: np.ndarray
    """Each lead is the first seat's final score minus the second's."""
    capped: np.ndarray
    """This is True for each game that the move cap cut short."""
    failure: InputError | None = None
    """This error stopped the next game. With none, the caller plays the rest in lockstep."""


class Batch(Generic[AnyGame]):
    """A way to play many games at once.

    Each method takes any number of positions, which may be at different plies, and answers in the
    order of the positions.
    """

    def __init__(self, game: AnyGame) -> None:
        self.game, self.seating = game, game.seating

    def expect_tables(self) -> None:
        """Tell the batch that features and scores will be asked for in most positions.

        Weight tables are the players that ask for them. This is only a hint, with which a subclass
        may fetch them early.
        """

    def start(self, seeds: Sequence[int]) -> list[Position]:
        """Return the first position of a new game for each seed, which decides its luck."""
        return list(map(self.game.new_state, seeds))

    def movers(self, positions: Positions) -> list[int | None]:
        """Return the seat to move in each position, or None where the game is over."""
        return [state.to_move() for state in positions]

    def legal(self, positions: Positions) -> LegalActions:
        """Return each unfinished game's legal actions. They are valid only until its next move."""
        return [state.legal_actions() for state in positions]

    def features(self, positions: Positions, legal: LegalActions) -> np.ndarray:
        """Return a row of float64 features for each action of `legal`, game after game."""
        parts = [np.asarray(self.state(each).action_features(), float) for each in positions]
        width = len(self.game.features)
        for part, actions in zip(parts, legal, strict=True):
            if part.shape != (len(actions), width):
                check_features(part, len(actions), width)
        check_features(rows := np.concatenate(parts), len(rows), width)
        return rows

    def observations(self, positions: Positions, seats: Sequence[int]) -> Sequence[Any]:
        """Return `State.network_view` of each position for its seat.

        Flat observations of one length may come as a single 2-D array.
        """
        return [self.state(p).network_view(seat) for p, seat in zip(positions, seats, strict=True)]

    def names(self, positions: Positions, legal: LegalActions) -> list[str]:
        """Return the name of each action of `legal`, position after position."""
        namers = (self.state(each).action_name for each in positions)
        return [name(a) for name, actions in zip(namers, legal, strict=True) for a in actions]

    def marks(self, positions: Positions, legal: LegalActions) -> list[Mark]:
        """Return the mark of each action of `legal`, position after position."""
        markers = (self.state(each).action_mark for each in positions)
        return [mark(a) for mark, actions in zip(markers, legal, strict=True) for a in actions]

    def play(self, positions: Positions, actions: Sequence[int]) -> None:
        """Play one legal action in each position, in place."""
        for state, action in zip(positions, actions, strict=True):
            state.play(action)

    def copy(self, positions: Positions, seeds: Sequence[int]) -> list[Position]:
        """Return `State.search_copy` of each position, with hidden parts redrawn from its seed."""
        states = map(self.state, positions)
        return [self.position(s.search_copy(seed)) for s, seed in zip(states, seeds, strict=True)]

    def scores(self, positions: Positions) -> Sequence[Sequence[float]]:
        """Return every seat's score in each position."""
        return [self.state(each).scores() for each in positions]

    def leads(self, positions: Positions, seat: int = 0) -> list[float]:
        """Return how far the side of `seat` leads in score in each position (`Seating.lead`)."""
        if not self.game.has_score:
            return [0] * len(positions)
        return [self.seating.lead(scores, seat) for scores in self.scores(positions)]

    def winners(self, positions: Positions) -> list[Winner]:
        """Return the winner of each finished game."""
        return [self.state(each).winner() for each in positions]

    def results(self, positions: Positions, seat: int = 0) -> list[tuple[Winner, float]]:
        """Return the winner of each finished game, and the final lead of the side of `seat`."""
        return list(zip(self.winners(positions), self.leads(positions, seat), strict=True))

    def key(self, position: Position) -> bytes | None:
        """Return a cache key for a position, or None if this kind of batch has no keys.

        Two positions with the same key are sure to play the same from here on.
        """
        return None

    def state(self, position: Position) -> State:
        """Return a position as a `State`, for a player that takes one game at a time."""
        return position

    def position(self, state: State) -> Position:
        """Return a `State` as a position of this batch."""
        return state

    def can_play_out(self, policies: Sequence[Any], move_cap: int, lines: StartMoves = ()) -> bool:
        """Return whether `play_out` can play whole games with these arguments, which it explains.

        If not, the caller must play them a ply at a time. The base class never can.
        """
        return False

    def play_out(
        self,
        policies: Sequence[Any],
        seeds: np.ndarray,
        opening_plies: int,
        move_cap: int,
        check: Callable[[], None] = lambda: None,
        lines: StartMoves = (),
    ) -> FinishedGames:
        """Play one whole game for each row of `seeds`, which comes from `game_seeds`.

        `policies` holds each seat's agent in its `compiled` form. A game begins with its moves in
        `lines`, if any, and then `opening_plies` random moves. It is cut short at `move_cap` plies.
        `check` is called now and then, and may raise to stop play.
        """
        raise NotImplementedError


def check_features(rows: np.ndarray, actions: int, columns: int) -> None:
    """Raise `InputError` unless `rows` is all finite and is shaped (`actions`, `columns`)."""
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
