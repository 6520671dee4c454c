"""The interfaces of a `Player`, which is plain data, and of the `Agent` that makes its moves.

A board is one variant of a game, such as a size, and a `Game` object is on one board. Seats count
from 0. A ladder is a file that lists the tiers, with a [[player]] section for each. A composite
player is made of simple ones, for different boards or seats.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Literal

from ...envs.core import BatchPolicy, CompiledTable, Game, InputError, State
from .manner import MANNER_SETTINGS, Manner
from .turns import Turns
from .variety import variety_entry

AllowStale = bool | Literal["rules"]
"""This says whether a network may play a game that has changed since it was trained.

"rules" is for commands that study changes to a game. It allows other numbers, rules and actions,
but not another observation or other features, which the network would misread.
"""


class PlayerFailure(InputError):
    """A player crashed, hung or answered with no legal move. Its agent starts clean afterwards."""


class Agent(ABC):
    """A player made ready for one game on one board."""

    compiled: CompiledTable | BatchPolicy | None = None
    """This is the agent's form for games that run in compiled code, if it has one. It gives the
    same moves as `choose_action`, and several threads may call it at once."""
    trusted: bool = False
    """A trusted agent reads only what its seat can see. Any other is handed a `fair_state`."""
    in_step: bool = False
    """This is true if the agent implements `choose_actions`."""
    prefers_lockstep: bool = False
    """This is true if `choose_actions` is so much faster that the agent's games should be played in
    lockstep even against an opponent that lacks it."""

    @abstractmethod
    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action to play in `state`, which `moves` led to.

        `seed` gives the mover's random choices, and stays the same for a whole game. The answer
        depends on these three arguments alone: an agent keeps nothing between moves. A choice that
        waits for other seats' choices is `PENDING` in `moves`.
        """

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action that `choose_action` would give in each game of the batch `turns`."""
        raise NotImplementedError

    def in_seat(self, seat: int) -> "Agent":
        """Return the agent that plays `seat`: this one, unless it holds an agent for each seat."""
        return self

    def close(self) -> None:  # noqa: B027
        """Stop any process that the agent started."""


class Player(ABC):
    """A way to play, as plain data that can be pickled and sent to a worker."""

    adjustable: ClassVar[tuple[str, ...]] = ()
    """A ladder may override these fields, such as `temperature`, and calibration may vary them."""
    kept_when_replaced: ClassVar[tuple[str, ...]] = ()
    """When this player replaces one in a ladder, the old section's values of these fields stay."""
    plays_on_copies: ClassVar[bool] = False
    """If true, the player is handed a `search_copy`, and so sees whatever a faulty copy leaks."""
    fingerprint_is_sampled: ClassVar[bool] = False
    """If true, the fingerprint comes from the player's moves in sample positions, so a change to
    the game changes it too."""

    variety: int = 0
    """This many of the player's first moves are drawn from the near-best ones."""
    manner: Manner = Manner()
    """A player that lists `MANNER_SETTINGS` as adjustable has this as a field, and obeys it."""
    allow_stale: AllowStale = False

    @abstractmethod
    def agent(self, game: Game) -> Agent:
        """Return an agent for `game`, or raise `InputError` if the player can't play it.

        This must be quick, since it is called for every job.
        """

    @abstractmethod
    def fingerprint(self, game: Game) -> str:
        """Return a hash that changes whenever the player's moves on this board may change.

        Comments and paths do not affect it.
        """

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """Return JSON data for results and reports. It has a `kind`, and no paths or times."""

    def staleness(self, game: Game) -> str:
        """Return sentences on how `game` has changed since the player learned it, or ""."""
        parts = [part for part in self.on_board(game).parts() if part is not self]
        return next(filter(None, (part.staleness(game) for part in parts)), "")

    def allowing_stale(self, stale: AllowStale) -> "Player":
        """Return a copy that may play a changed game as far as `stale` allows.

        A player that never refuses a changed game is returned as it is.
        """
        applies = stale and "allow_stale" in self.adjustable
        return self.adjusted("allow_stale", stale) if applies else self

    def try_on(self, game: Game) -> None:
        """Raise `InputError` if the player does not suit `game`, by default by making an agent."""
        self.agent(game).close()

    def adjusted(self: Any, setting: str, value: Any) -> "Player":
        """Return a copy with one of the `adjustable` settings changed."""
        if setting in MANNER_SETTINGS:
            return self.in_manner(self.manner.adjusted(setting, value))
        return replace(self, **{setting: value})

    @property
    def takes_manner(self) -> bool:
        """Return whether the player can be given a `Manner`."""
        return {*MANNER_SETTINGS} <= {*self.adjustable}

    def in_manner(self: Any, manner: Manner) -> Any:
        """Return a copy that plays in `manner`. A player that can't is returned as it is."""
        return replace(self, manner=manner) if self.takes_manner else self

    def habit_keys(self) -> dict[str, Any]:
        """Return the [[player]] keys of the player's variety and manner, where it has any."""
        return variety_entry(self.variety) | self.manner.keys()

    def as_table(self) -> Any:
        """Return the player's `Table`, which scores a move by weighted features, or else None.

        The type is `Any` because `Table` imports this module. `require_table` returns a typed one.
        """
        return None

    def own_file(self) -> tuple[Path, dict[str, Any]] | None:
        """Return the player's network file, and the [[player]] keys that hold its settings.

        The file must be copied along with any ladder that names the player. Only dense networks
        have one, and other players return None. The keys leave out its variety and its manner.
        """
        return None

    def on_board(self, game: Game) -> "Player":
        """Return the player that plays the board of `game`, which is this one by default."""
        return self

    def in_seat(self, seat: int) -> "Player":
        """Return the player that plays `seat`, which is this one by default."""
        return self

    def parts(self) -> list["Player"]:
        """Return every simple player that this one is made of, over all boards and seats."""
        return [self]

    def varied(self, variety: int) -> "Player":
        """Return a copy that draws its first `variety` moves from the near-best ones.

        A player that has no such setting is returned as it is.
        """
        return self.adjusted("variety", variety) if "variety" in self.adjustable else self

    def earlier_files(self) -> list[Path]:
        """Return the snapshot files from earlier in this player's training, oldest first."""
        return []

    def merged(self, game: Game) -> "Player":
        """Return the simplest player that makes the same moves on every board, for export."""
        return self

    def ladder_keys(self) -> dict[str, Any] | None:
        """Return the [[player]] keys that make this player, or None if it needs a file."""
        return None


@contextmanager
def agents_of(players: Sequence[Player], game: Game) -> Iterator[list[Agent]]:
    """Yield an agent for each of `players`, and close them all afterwards."""
    with ExitStack() as stack:
        yield [stack.enter_context(closing(player.agent(game))) for player in players]
