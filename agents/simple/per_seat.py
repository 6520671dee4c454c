"""A tier that is a different player in each seat, for a game whose sides are unequal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player, Turns
from .composite import CompositePlayer


@dataclass(frozen=True)
class PerSeat(CompositePlayer):
    """A player that is `seats[0]` in the first seat, `seats[1]` in the second, and so on."""

    seats: tuple[Player, ...]
    """There are at least two, and one for each seat of the game's largest table."""

    @classmethod
    def of(cls, players: Sequence[Player]) -> "PerSeat":
        """Return a `PerSeat` with each of `players` in the seat of its index.

        One that itself differs by seat gives only its player for that seat.
        """
        return cls(tuple(player.in_seat(seat) for seat, player in enumerate(players)))

    def parts(self) -> list[Player]:
        """Return all seats' players, with any composite split into its parts."""
        return [part for each in self.seats for part in each.parts()]

    def varied(self, variety: int) -> Player:
        """Return a copy whose players draw their first `variety` moves from the near-best ones.

        A player that has no such setting stays as it is.
        """
        return PerSeat.of([each.varied(variety) for each in self.seats])

    def in_seat(self, seat: int) -> Player:
        """Return the player for `seat`."""
        return self.seats[seat]

    def on_board(self, game: Game) -> Player:
        """Return a copy with each seat's player narrowed to its one for the board of `game`."""
        return PerSeat.of([each.on_board(game) for each in self.seats])

    def agent(self, game: Game) -> Agent:
        """Return an agent that passes each turn to the agent of the seat to move."""
        return _SeatedAgent([each.agent(game) for each in self.seats[: game.seats]])

    def fingerprint(self, game: Game) -> str:
        """Return a hash of all seats' fingerprints, or just the one if they are equal."""
        by_seat = [each.fingerprint(game) for each in self.seats[: game.seats]]
        return by_seat[0] if len({*by_seat}) == 1 else digest(["per seat", *by_seat])

    def describe(self) -> dict[str, Any]:
        """Return a description of each seat's player."""
        seats = {str(seat): each.describe() for seat, each in enumerate(self.seats)}
        return {"kind": "per-seat", "seats": seats}


class _SeatedAgent(Agent):
    """The agent of a `PerSeat`, which holds an agent for each seat."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        """Keep the seats' agents. This one is `trusted`, or `in_step`, only if all of them are."""
        self._agents = agents
        self.trusted, self.in_step = all(a.trusted for a in agents), all(a.in_step for a in agents)

    def in_seat(self, seat: int) -> Agent:
        """Return the agent for `seat`."""
        return self._agents[seat]

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action of the agent whose seat is to move."""
        return self._agents[state.to_move() or 0].choose_action(state, seed, moves)

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the actions of the agent whose seat is to move in all of `turns`."""
        return self._agents[turns.seat].choose_actions(turns)

    def close(self) -> None:
        """Close all seats' agents."""
        for agent in self._agents:
            agent.close()
