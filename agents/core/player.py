"""What every kind of player has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from ...envs.core import BatchPolicy, Game, InputError, Linear, State
from .turns import Turns

if TYPE_CHECKING:
    from ..tables import Table


AllowStale = bool | Literal["rules"]
"""Whether a network may play a game that has changed since it was trained.

"rules" is for commands that study changes to a game. It allows other numbers, rules and actions,
but not another observation or other features, which the network would misread.
"""


class PlayerFailure(InputError):
    """A player crashed, hung or answered with no legal move. Its agent starts clean afterwards."""


class Agent(ABC):
    """A player made ready for one game on one board."""

    compiled: Linear | BatchPolicy | None = None
    """The same moves for the game's compiled path. Threads may call it at the same time."""
    trusted: bool = False
    """It reads no more of a state than its seat can see. Any other agent gets a `fair_state`."""
    in_step: bool = False
    """It has a `choose_actions`."""
    needs_company: bool = False
    """It gains so much from that, that even an opponent without one plays its games in step."""

    @abstractmethod
    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """The move in `state`, which `moves` led to. `seed` is the seat's own.

        The answer depends on these three alone: an agent keeps nothing between moves.
        """

    def choose_actions(self, turns: Turns) -> list[int]:
        """What `choose_action` would give in each of many games, sooner."""
        raise NotImplementedError

    def in_seat(self, seat: int) -> "Agent":
        """Who plays for it in that seat."""
        return self

    def close(self) -> None:  # noqa: B027
        """Stop whatever the agent started."""


class Player(ABC):
    """A way to play, as plain data that can be pickled and sent to a worker."""

    adjustable: ClassVar[tuple[str, ...]] = ()
    """Its fields that a ladder may override and calibration may turn, such as `temperature`."""
    kept_when_replaced: ClassVar[tuple[str, ...]] = ()
    """Those of them that it takes over from a ladder's player in whose place it is tried."""
    plays_on_copies: ClassVar[bool] = False
    """It is handed a `search_copy`, and so sees whatever a faulty one gives away."""
    fingerprint_is_sampled: ClassVar[bool] = False
    """Its fingerprint is its moves on some positions, so a change to the game changes it too."""

    variety: int = 0
    """How many of its first moves vary among near-best ones."""
    allow_stale: AllowStale = False

    @abstractmethod
    def agent(self, game: Game) -> Agent:
        """Get ready to play `game`, or raise InputError if this player can't. Must be quick."""

    @abstractmethod
    def fingerprint(self, game: Game) -> str:
        """Changes when the player's moves on this board may, and not with comments or paths."""

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """JSON data for results and reports: a `kind` and more, with no paths or times."""

    def staleness(self, game: Game) -> str:
        """How `game` has changed since this player learned it, in sentences. Empty if not."""
        parts = [part for part in self.on_board(game).parts() if part is not self]
        return next(filter(None, (part.staleness(game) for part in parts)), "")

    def allowing(self, stale: AllowStale) -> "Player":
        """Itself, but willing to play a game that has changed, if it would otherwise refuse."""
        fits = stale and "allow_stale" in self.adjustable
        return self.adjusted("allow_stale", stale) if fits else self

    def try_on(self, game: Game) -> None:
        """Raise InputError unless it can play `game` at all, on whichever board."""
        self.agent(game).close()

    def adjusted(self: Any, setting: str, value: Any) -> "Player":
        """A copy with one of the `adjustable` settings changed."""
        return replace(self, **{setting: value})

    def as_table(self) -> "Table | None":
        """The table that it plays by, which can be blended, explained, swept and exported."""
        return None

    def own_file(self) -> tuple[Path, dict[str, Any]] | None:
        """A network's file for a ladder to copy, and the keys that make it this player."""
        return None

    def on_board(self, game: Game) -> "Player":
        """Who it is on this board."""
        return self

    def in_seat(self, seat: int) -> "Player":
        """Who it is in that seat."""
        return self

    def parts(self) -> list["Player"]:
        """Everyone that it may be, on any board and in either seat."""
        return [self]

    def varied(self, variety: int) -> "Player":
        """With that `variety`, as far as it can have any."""
        return self.adjusted("variety", variety) if "variety" in self.adjustable else self

    def earlier_files(self) -> list[Path]:
        """Itself as it was earlier in its training, weakest first, for `calibrate`."""
        return []

    def merged(self, game: Game) -> "Player":
        """The same moves on every board of `game`, in the simplest form, for export."""
        return self

    def ladder_keys(self) -> dict[str, Any] | None:
        """The keys of a [[player]] section that make this player, if they need no file."""
        return None


@contextmanager
def agents_of(players: Sequence[Player], game: Game) -> Iterator[list[Agent]]:
    """The players made ready, and closed afterwards."""
    with ExitStack() as stack:
        yield [stack.enter_context(closing(player.agent(game))) for player in players]
