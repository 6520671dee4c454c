"""A tier that is a different player in each seat, for a game whose sides are unequal."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player, Turns
from .several import Several


@dataclass(frozen=True)
class PerSeat(Several):
    seats: tuple[Player, Player]

    @classmethod
    def of(cls, players: Sequence[Player]) -> "PerSeat":
        return cls((players[0].in_seat(0), players[1].in_seat(1)))

    def parts(self) -> list[Player]:
        return [part for each in self.seats for part in each.parts()]

    def varied(self, variety: int) -> Player:
        return PerSeat.of([each.varied(variety) for each in self.seats])

    def in_seat(self, seat: int) -> Player:
        return self.seats[seat]

    def on_board(self, game: Game) -> Player:
        return PerSeat.of([each.on_board(game) for each in self.seats])

    def agent(self, game: Game) -> Agent:
        return _SeatedAgent([each.agent(game) for each in self.seats])

    def fingerprint(self, game: Game) -> str:
        first, second = (each.fingerprint(game) for each in self.seats)
        return first if first == second else digest(["per seat", first, second])

    def describe(self) -> dict[str, Any]:
        seats = {str(seat): each.describe() for seat, each in enumerate(self.seats)}
        return {"kind": "per-seat", "seats": seats}


class _SeatedAgent(Agent):
    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = agents
        self.trusted, self.in_step = all(a.trusted for a in agents), all(a.in_step for a in agents)

    def in_seat(self, seat: int) -> Agent:
        return self._agents[seat]

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        return self._agents[state.to_move() or 0].choose_action(state, seed, moves)

    def choose_actions(self, turns: Turns) -> list[int]:
        return self._agents[turns.seat].choose_actions(turns)

    def close(self) -> None:
        for agent in self._agents:
            agent.close()
