"""The player that picks a move in one forward pass."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, State
from ...envs.io import digest
from ..core import Agent, Player, if_varied, pick_actions, reach_at
from ..tables import millionths
from .layers import NEAR_BEST, OUTPUT_ONE, Layers, network_input, require_engine


@dataclass(frozen=True)
class Network(Player):
    """A residual network that plays on any board of its game, with no search."""

    game: str
    version: int
    """Of the game's rules."""
    layers: Layers = field(repr=False)
    temperature: float = 0
    """0 takes the best move, and 1 samples the policy as it was trained."""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """How the network was made: the command, seed and so on."""
    source: str = field(default="the network", compare=False)
    """What to call the network in an error."""
    variety: int = 0

    adjustable = ("temperature", "variety")
    kept_when_replaced = ("variety",)

    def check(self, game: Game) -> None:
        """Raise InputError unless the network can play `game`."""
        if self.game != game.name:
            raise InputError(
                f"{self.source}: this network is for {self.game!r}, not {game.name!r}; "
                "use a player for this game"
            )
        planes = network_input(game, require_engine(game)[0].start(1)).shape[-1]
        if self.version != game.version or planes != self.layers.planes:
            raise InputError(
                f"{self.source}: this network was trained on other rules (version {self.version}, "
                f"{self.layers.planes} planes) than today's (version {game.version}, {planes} "
                "planes): train it again"
            )

    def evaluate(self, game: Game, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Logits, and the margin still to come for the seat to move, in parts of `OUTPUT_ONE`."""
        return self.layers.run(network_input(game, positions))

    def agent(self, game: Game) -> "ScoringAgent":
        self.check(game)
        return ScoringAgent(
            game, lambda p: self.evaluate(game, p)[0], self.temperature, self.variety
        )

    def fingerprint(self, game: Game) -> str:
        return digest(
            [self.layers.digest(), millionths(self.temperature), *if_varied(self.variety).items()]
        )

    def describe(self) -> dict[str, Any]:
        return {
            "kind": "network",
            "blocks": len(self.layers.tower) // 2,
            "channels": self.layers.channels,
            "digest": self.layers.digest(),
            "temperature": self.temperature,
            **if_varied(self.variety),
        }


class ScoringAgent(Agent):
    """Picks among the legal moves from a batch of integer logits, as a table does from scores."""

    trusted = True

    def __init__(
        self,
        game: Game,
        logits: Callable[[np.ndarray], np.ndarray],
        temperature: float,
        variety: int,
    ) -> None:
        if not 0 <= temperature <= MAX_WEIGHT:
            raise InputError(f"temperature: must be from 0 to {MAX_WEIGHT:,}, not {temperature}")
        self._engine, self._logits = require_engine(game)[0], logits
        self._temperature = millionths(temperature) * OUTPUT_ONE
        self.compiled, self._variety = self.choose, variety

    def choose(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        """The move in each position. No game may be over."""
        scores, legal = self._logits(positions) * WEIGHT_SCALE, self._engine.legal(positions)
        reach = reach_at(ply, self._variety, NEAR_BEST * WEIGHT_SCALE)
        return pick_actions(scores, legal, self._temperature, seeds, ply, reach)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        return int(self.choose(self._engine.position(state), np.array([seed]), len(moves))[0])
