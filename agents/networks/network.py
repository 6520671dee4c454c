"""The player that picks a move with one forward pass of a convolutional network.

It needs an engine, which is a game's rules in compiled code. An engine's `positions` are an array
with a row for each game. A player draws its first `variety` moves from the near-best ones.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, State
from ...envs.io import digest
from ..core import Agent, Player, pick_actions, variety_entry, variety_reach
from ..tables import millionths
from .layers import NEAR_BEST, OUTPUT_ONE, Layers, Outputs, network_input, require_engine


@dataclass(frozen=True)
class Network(Player):
    """A convolutional network that plays on any board of its game, with no search."""

    game: str
    version: int
    """The game's rules had this version in training."""
    layers: Layers = field(repr=False)
    temperature: float = 0
    """At 0 the best move is played, and at 1 the policy is sampled as it was trained."""
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """This records how the network was made: the command, the seed and so on."""
    source: str = field(default="the network", compare=False)
    """Error messages call the network this."""
    variety: int = 0

    adjustable = ("temperature", "variety")
    kept_when_replaced = ("variety",)

    def check(self, game: Game) -> None:
        """Raise `InputError` unless the network can play `game`."""
        if self.game != game.name:
            raise InputError(
                f"{self.source}: this network is for {self.game!r}, not {game.name!r}; "
                "use a player for this game"
            )
        engine, _ = require_engine(game)
        planes = network_input(game, engine.start(1)).shape[-1]
        if self.version != game.version or planes != self.layers.planes:
            raise InputError(
                f"{self.source}: this network was trained on other rules (version {self.version}, "
                f"{self.layers.planes} planes) than today's (version {game.version}, {planes} "
                "planes): train it again"
            )

    def evaluate(self, game: Game, positions: np.ndarray) -> Outputs:
        """Return the logits (games, actions) and values (games,) of `positions`, × `OUTPUT_ONE`.

        A value is how much the mover's lead in score is expected to grow from here to the end.
        """
        return self.layers.run(network_input(game, positions))

    def agent(self, game: Game) -> "EngineLogitsAgent":
        """Return an agent that picks from the network's logits, after checking that `game` fits."""
        self.check(game)
        return EngineLogitsAgent(
            game,
            lambda positions: self.evaluate(game, positions).logits,
            self.temperature,
            self.variety,
        )

    def fingerprint(self, game: Game) -> str:
        """Return a hash of the weights, the temperature and the variety."""
        return digest(
            [
                self.layers.digest(),
                millionths(self.temperature),
                *variety_entry(self.variety).items(),
            ]
        )

    def describe(self) -> dict[str, Any]:
        """Return the network's size, digest and settings, for results and reports."""
        return {
            "kind": "network",
            "blocks": len(self.layers.tower) // 2,
            "channels": self.layers.channels,
            "digest": self.layers.digest(),
            "temperature": self.temperature,
            **variety_entry(self.variety),
        }


class EngineLogitsAgent(Agent):
    """An agent that picks moves from integer logits, in a game with a compiled engine."""

    trusted = True

    def __init__(
        self,
        game: Game,
        logits: Callable[[np.ndarray], np.ndarray],
        temperature: float,
        variety: int,
    ) -> None:
        """Prepare to sample moves from `logits(positions)`, at `temperature` and with `variety`.

        That function returns integers of shape (games, actions), with `OUTPUT_ONE` for 1.0.
        """
        if not 0 <= temperature <= MAX_WEIGHT:
            raise InputError(f"temperature: must be from 0 to {MAX_WEIGHT:,}, not {temperature}")
        self._engine, _ = require_engine(game)
        self._logits = logits
        self._temperature = millionths(temperature) * OUTPUT_ONE
        self.compiled, self._variety = self.choose, variety

    def choose(self, positions: np.ndarray, seeds: np.ndarray, ply: int) -> np.ndarray:
        """Return the action in each of `positions`, which are unfinished and all at `ply`.

        `seeds` holds the mover's random seed in each game.
        """
        scores, legal = self._logits(positions) * WEIGHT_SCALE, self._engine.legal(positions)
        reach = variety_reach(ply, self._variety, NEAR_BEST * WEIGHT_SCALE)
        return pick_actions(scores, legal, self._temperature, seeds, ply, reach)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action in one game, as `choose` would give it."""
        return int(self.choose(self._engine.position(state), np.array([seed]), len(moves))[0])
