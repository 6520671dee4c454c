"""The oldest trick against a board-game AI: copy its moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...envs.core import Game, State
from ...envs.io import digest
from ..core import Agent, Player
from ..tables import Table


@dataclass(frozen=True)
class Mirror(Player):
    """Plays the image of the opponent's latest move that is still open, or else as `otherwise`."""

    symmetry: str
    otherwise: Table

    def agent(self, game: Game) -> Agent:
        return _MirrorAgent(game.symmetries()[self.symmetry], self.otherwise.agent(game))

    def fingerprint(self, game: Game) -> str:
        return digest(["mirror", self.symmetry, self.otherwise.fingerprint(game)])

    def describe(self) -> dict[str, Any]:
        return {"kind": "mirror", "symmetry": self.symmetry, "otherwise": self.otherwise.describe()}


class _MirrorAgent(Agent):
    trusted = True

    def __init__(self, image: Sequence[int], otherwise: Agent) -> None:
        self._image, self._otherwise = image, otherwise

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        legal = set(state.legal_actions())
        for move in moves[::-2]:
            if self._image[move] in legal:
                return self._image[move]
        return self._otherwise.choose_action(state, seed, moves)
