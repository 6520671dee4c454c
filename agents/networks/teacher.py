"""The teacher, a player that searches with a convolutional network."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Game, InputError
from ...envs.io import digest
from ..core import Player, variety_entry
from ..tables import millionths
from .layers import OUTPUT_ONE
from .network import EngineLogitsAgent, Network
from .tree_search import search

SIMULATIONS = 64
MAX_SIMULATIONS = 100_000
_EXCLUDED_LOGIT = -(2**20)
"""A move with this logit is never the best, yet is far from overflowing the softmax."""


@dataclass(frozen=True)
class Teacher(Player):
    """A player that searches each move with a budget of forward passes, and solves the endgame."""

    network: Network
    simulations: int = SIMULATIONS
    temperature: float = 0
    """At 0 the move that search found is played, and at 1 its improved policy is sampled."""
    variety: int = 0

    adjustable = ("temperature", "simulations", "variety")

    def agent(self, game: Game) -> EngineLogitsAgent:
        """Return a searching agent, or raise `InputError` if the game or the budget is unfit."""
        self.network.check(game)
        if not 1 <= self.simulations <= MAX_SIMULATIONS:
            raise InputError(
                f"{self.network.source}: simulations: must be from 1 to {MAX_SIMULATIONS:,}, "
                f"not {self.simulations}"
            )

        def logits(positions: np.ndarray) -> np.ndarray:
            """Search `positions`, and return logits × `OUTPUT_ONE`, of shape (games, actions).

            Illegal moves get `_EXCLUDED_LOGIT`, and at temperature 0 so do all but the most
            searched.
            """
            found = search(game, positions, self.network.evaluate, self.simulations)
            candidates = found.logits > _EXCLUDED_LOGIT if self.temperature else found.finalists
            return (np.where(candidates, found.logits, _EXCLUDED_LOGIT) * OUTPUT_ONE).astype(
                np.int64
            )

        return EngineLogitsAgent(game, logits, self.temperature, self.variety)

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the weights and the settings."""
        weights = self.network.describe()["digest"]
        settings = (
            self.simulations,
            millionths(self.temperature),
            *variety_entry(self.variety).items(),
        )
        return digest([weights, *settings])

    def describe(self) -> dict[str, Any]:
        """Return the network's description, with the teacher's own settings."""
        own = {"kind": "teacher", "simulations": self.simulations, "temperature": self.temperature}
        return self.network.describe() | own | variety_entry(self.variety)
