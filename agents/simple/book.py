"""A player with an opening book, which models a person who has memorised some games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player

BookKey = tuple[int, tuple[int, ...]]
"""A position in the book is known by its seat to move and the moves that led to it."""


@dataclass(frozen=True)
class Book(Player):
    """A player that plays its book's move where it has one, and plays as `otherwise` elsewhere."""

    moves: Mapping[BookKey, int]
    otherwise: Player

    def agent(self, game: Game) -> Agent:
        """Return an agent that consults the book before the fallback player."""
        return _BookAgent(self.moves, self.otherwise.agent(game))

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the book and of the fallback player."""
        return digest(["book", sorted(self.moves.items()), self.otherwise.fingerprint(game)])

    def describe(self) -> dict[str, Any]:
        """Return the size of the book and a description of the fallback player."""
        return {"kind": "book", "moves": len(self.moves), "otherwise": self.otherwise.describe()}


class _BookAgent(Agent):
    """The agent of a `Book`."""

    trusted = True

    def __init__(self, moves: Mapping[BookKey, int], otherwise: Agent) -> None:
        """Keep the book's `moves` and the fallback agent."""
        self._moves, self._otherwise = moves, otherwise

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the book's move if there is one and it is legal, or else the fallback's."""
        known = self._moves.get((state.to_move() or 0, tuple(moves)))
        if known is not None and known in state.legal_actions():
            return known
        return self._otherwise.choose_action(state, seed, moves)
