"""The interface of one game in progress, and the marks that a designer may put on its moves."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .errors import InputError
from .limits import MAX_PLIES
from .seating import Winner

NO_SCORES = (0, 0)
"""A state that does not count points gives these, however many seats its game has."""
PENDING = -1
"""A player is told this in place of a move that another seat has chosen and not yet shown."""
NEVER = "never"
ALWAYS = "always"
Mark = str | Mapping[str, str] | None
"""A move's mark is `NEVER` or `ALWAYS` for every tier, one of those by tier name, or None."""


def mark_for(mark: Mark, tier: str) -> str | None:
    """Return `NEVER`, `ALWAYS` or None: what `mark` asks of `tier`, whatever the name's case."""
    if mark is None or isinstance(mark, str):
        return mark
    wanted = tier.lower()
    return next((word for name, word in mark.items() if name.lower() == wanted), None)


class State(ABC):
    """One game in progress. A subclass must define only the four abstract methods.

    One seat is always to move. Where the rules have several choose at once, they are asked one
    after another, and nothing that a state shows depends on a choice until the last has been made.
    """

    @abstractmethod
    def to_move(self) -> int | None:
        """Return the seat to move, or None once the game is over. Seats may move in any order."""

    @abstractmethod
    def legal_actions(self) -> Sequence[int]:
        """Return the mover's actions, in an order that is the same on every run."""

    @abstractmethod
    def play(self, action: int) -> None:
        """Play an action in place. An illegal action raises ValueError and changes nothing."""

    @abstractmethod
    def winner(self) -> Winner:
        """Return the seat or seats that won, or None if nobody did or the game is unfinished."""

    def scores(self) -> tuple[float, ...]:
        """Return each seat's points, which count to three decimals."""
        return NO_SCORES

    def pending_choices(self) -> int:
        """Return how many of the latest moves are choices that wait for other seats' choices."""
        return 0

    def action_features(self) -> np.ndarray:
        """Return one row per legal action, with one column per name in `Game.features`."""
        return np.zeros((len(self.legal_actions()), 0))

    def action_name(self, action: int) -> str:
        """Return what a person would call a legal action in this position."""
        return str(action)

    def action_mark(self, action: int) -> Mark:
        """Return which tiers must never or always play a legal action, or None if all may choose.

        Players act on a mark, so it may depend only on what the mover can know.
        """
        return None

    def observation(self, seat: int) -> Any:
        """Return what `seat` can see, as JSON data. Games with hidden information must have it."""
        return None

    def tensor(self, seat: int) -> Any:
        """Return what `seat` can see, as the array that an ONNX model reads."""
        return self.observation(seat)

    def information_state(self, seat: int) -> Any:
        """Return an array of all that `seat` has seen so far, or None if the game keeps none."""
        return None

    def network_view(self, seat: int) -> Any:
        """Return what a network learns from: the observation of `seat`, or else the grid."""
        seen = self.observation(seat)
        return self.grid() if seen is None else seen

    def render(self, seat: int | None = None) -> str:
        """Return the position as text: as `seat` sees it, or with no seat, with nothing hidden."""
        return ""

    def grid(self) -> list[list[int]] | None:
        """Return the board as rows of each square's seat, or -1 if it is empty, if it has one."""
        return None

    def metrics(self) -> Mapping[str, float]:
        """Return the game's own figures about a finished game, by name."""
        return {}

    def news(self) -> Sequence[str]:
        """Return sentences on what the last move caused, in a game that sets `has_news`."""
        return ()

    def give(self, seat: int, piece: str) -> None:
        """Hand `seat` a piece, such as a card, before the first move, to measure what it is worth.

        `piece` is a name from `Game.offered_pieces`. Only a game that offers some must define this.
        """
        raise NotImplementedError

    def search_copy(self, seed: int) -> "State":
        """Return a copy in which the seat to move may search.

        A game with chance or hidden information must override this and redraw, from `seed`, all
        that the seat cannot know, so that search can't peek.
        """
        return copy.deepcopy(self)

    def stored_data(self) -> Any:
        """Return the state's fields as nested dicts and lists, or None if they can't be read.

        The checks of fair play use this to find hidden information.
        """
        return None

    def with_part_of(self, donor: "State", path: tuple[str | int, ...]) -> "State":
        """Return an exact copy, generators included, but with one field or item taken from `donor`.

        `path` holds the keys and indices that lead to it in `stored_data`. If `path` is empty,
        nothing is taken.
        """
        raise NotImplementedError

    def play_at_random(self, uniform: Callable[[], float]) -> None:
        """Finish the game with random moves, as a playout of tree search does.

        `uniform` returns the search's next random number in [0, 1). An override must make the same
        moves, only faster.
        """
        to_move, legal_actions, play = self.to_move, self.legal_actions, self.play
        for _ in range(MAX_PLIES):
            if to_move() is None:
                return
            legal = legal_actions()
            play(legal[int(uniform() * len(legal))])
        raise InputError(
            f"a random game did not end within {MAX_PLIES:,} moves: add a turn limit to the rules"
        )


def without_pending(moves: Sequence[int], state: State) -> Sequence[int]:
    """Return the `moves` that led to `state`, with `PENDING` for each that is still a secret."""
    pending = state.pending_choices()
    return [*moves[:-pending], *[PENDING] * pending] if pending else moves
