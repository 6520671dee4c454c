"""What every kind of player has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from ...envs.core.engine import BatchPolicy, Linear
from ...envs.core.errors import InputError
from ...envs.core.game import Game, State


class PlayerFailure(InputError):
    """A player crashed, hung or answered with no legal move. Its agent starts clean afterwards."""


class Agent(ABC):
    """A player made ready for one game on one board."""

    compiled: Linear | BatchPolicy | None = None
    """The same moves for the game's compiled path. Threads may call it at the same time."""
    uniform: bool = False
    """It always plays `legal[draw(seed, ply) % len(legal)]`, so the runner need not ask it."""

    @abstractmethod
    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """The move in `state`, which `moves` led to. `seed` is the seat's own.

        The answer depends on these three alone: an agent keeps nothing between moves.
        """

    def close(self) -> None:  # noqa: B027
        """Stop whatever the agent started."""


class Player(ABC):
    """A way to play, as plain data that can be pickled and sent to a worker."""

    @abstractmethod
    def agent(self, game: Game) -> Agent:
        """Get ready to play `game`, or raise InputError if this player can't. Must be quick."""

    @abstractmethod
    def fingerprint(self, game: Game) -> str:
        """Changes when the player's moves on this board may, and not with comments or paths."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """JSON data for results and reports: a `kind` and more, with no paths or times."""
