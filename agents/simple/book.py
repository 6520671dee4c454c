"""A person who has learned some games by heart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player

Spot = tuple[int, tuple[int, ...]]
"""A seat, and the moves so far."""


@dataclass(frozen=True)
class Book(Player):
    """Plays the move that it remembers for these moves so far, or else as `otherwise`."""

    moves: Mapping[Spot, int]
    otherwise: Player

    def agent(self, game: Game) -> Agent:
        return _BookAgent(self.moves, self.otherwise.agent(game))

    def fingerprint(self, game: Game) -> str:
        return digest(["book", sorted(self.moves.items()), self.otherwise.fingerprint(game)])

    def describe(self) -> dict[str, Any]:
        return {"kind": "book", "moves": len(self.moves), "otherwise": self.otherwise.describe()}


class _BookAgent(Agent):
    trusted = True

    def __init__(self, moves: Mapping[Spot, int], otherwise: Agent) -> None:
        self._moves, self._otherwise = moves, otherwise

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        known = self._moves.get((state.to_move() or 0, tuple(moves)))
        if known is not None and known in state.legal_actions():
            return known
        return self._otherwise.choose_action(state, seed, moves)
