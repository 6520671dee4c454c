"""A network with search, as a player."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Game, InputError
from ...envs.io import digest
from ..core import Player, if_varied
from ..tables import millionths
from .layers import OUTPUT_ONE
from .network import Network, ScoringAgent
from .tree_search import search

SIMULATIONS = 64
MAX_PASSES = 100_000
_NEVER = -(2**20)
"""In logits: never the best, and far from overflow in the softmax."""


@dataclass(frozen=True)
class Teacher(Player):
    """Searches each move with a budget of forward passes, and solves the endgame."""

    network: Network
    simulations: int = SIMULATIONS
    temperature: float = 0
    """0 takes the move that search found, and 1 samples the policy that search improved."""
    variety: int = 0

    adjustable = ("temperature", "simulations", "variety")

    def agent(self, game: Game) -> ScoringAgent:
        self.network.check(game)
        if not 1 <= self.simulations <= MAX_PASSES:
            raise InputError(
                f"{self.network.source}: simulations: must be from 1 to {MAX_PASSES:,}, "
                f"not {self.simulations}"
            )

        def logits(positions: np.ndarray) -> np.ndarray:
            found = search(game, positions, self.network.evaluate, self.simulations)
            open_moves = found.logits > _NEVER if self.temperature else found.finalists
            return (np.where(open_moves, found.logits, _NEVER) * OUTPUT_ONE).astype(np.int64)

        return ScoringAgent(game, logits, self.temperature, self.variety)

    def fingerprint(self, game: Game) -> str:
        weights = self.network.describe()["digest"]
        settings = self.simulations, millionths(self.temperature), *if_varied(self.variety).items()
        return digest([weights, *settings])

    def describe(self) -> dict[str, Any]:
        own = {"kind": "teacher", "simulations": self.simulations, "temperature": self.temperature}
        return self.network.describe() | own | if_varied(self.variety)
