"""A player that mirrors its opponent's moves, which is the oldest trick against a board-game AI."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player
from ..tables import Table


@dataclass(frozen=True)
class Mirror(Player):
    """A player that answers a move with its image under one of the board's symmetries.

    Where no such answer is legal, it plays as `otherwise`.
    """

    symmetry: str
    otherwise: Table

    def agent(self, game: Game) -> Agent:
        """Return an agent that mirrors by the game's symmetry of this name."""
        return _MirrorAgent(game.symmetries()[self.symmetry], self.otherwise.agent(game))

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the symmetry and of the fallback table."""
        return digest(["mirror", self.symmetry, self.otherwise.fingerprint(game)])

    def describe(self) -> dict[str, Any]:
        """Return the symmetry and a description of the fallback table."""
        return {"kind": "mirror", "symmetry": self.symmetry, "otherwise": self.otherwise.describe()}


class _MirrorAgent(Agent):
    """The agent of a `Mirror`."""

    trusted = True

    def __init__(self, image: Sequence[int], otherwise: Agent) -> None:
        """Keep the fallback agent and `image`, which maps each action to its mirror image."""
        self._image, self._otherwise = image, otherwise

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the mirror image of an opponent's move, or else the fallback agent's action.

        The opponent's moves are tried from the latest back, until one has an image that is legal.
        """
        legal = set(state.legal_actions())
        for move in moves[::-2]:
            if self._image[move] in legal:
                return self._image[move]
        return self._otherwise.choose_action(state, seed, moves)
