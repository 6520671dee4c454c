"""The player that `train elite` makes for any game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, State
from ...envs.io import digest
from ..core import Agent, Player, Turns, if_varied, reach_at
from ..tables import millionths
from .dense import Dense
from .dense_search import search_merits
from .layers import NEAR_BEST, OUTPUT_ONE
from .payoff import Payoff
from .teacher import MAX_PASSES

GENERATIONS = "generations"
"""The folder beside a network's file that holds its earlier selves."""


@dataclass(frozen=True)
class DenseNetwork(Player):
    """A network for each board that it was trained on, with or without search."""

    game: str
    version: Any
    """Of the game's rules."""
    boards: Mapping[str, Dense] = field(repr=False)
    payoff: Payoff
    temperature: float = 0
    """0 takes the best move, and 1 samples the policy as it was trained."""
    simulations: int = 0
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    source: str = field(default="the network", compare=False)
    variety: int = 0

    adjustable = kept_when_replaced = ("temperature", "simulations", "variety")

    @property
    def plays_on_copies(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.simulations > 0

    def on(self, game: Game) -> Dense:
        """Raises InputError unless it can play `game` on its board."""
        if self.game != game.name:
            raise InputError(
                f"{self.source}: this network is for {self.game!r}, not {game.name!r}; "
                "name its game with --game, or use a player for this one"
            )
        if self.version != game.version:
            raise InputError(
                f"{self.source}: this network was trained on version {self.version} of the rules, "
                f"and they are now at {game.version}: train it again"
            )
        if (dense := self.boards.get(str(game.board))) is None:
            raise InputError(
                f"{self.source}: this network has learned {', '.join(self.boards)}, and not "
                f"{game.board}: name those with --boards, or train it again on this one too"
            )
        if dense.encoding.features not in ([], list(game.features)):
            raise InputError(
                f"{self.source}: this network reads the features "
                f"{', '.join(dense.encoding.features)}, and the game's have changed: train it again"
            )
        return dense

    def agent(self, game: Game) -> "DenseAgent":
        if not 0 <= self.temperature <= MAX_WEIGHT:
            raise InputError(
                f"temperature: must be from 0 to {MAX_WEIGHT:,}, not {self.temperature}"
            )
        if not 0 <= self.simulations <= MAX_PASSES:
            raise InputError(f"simulations: must be at most {MAX_PASSES:,}, not {self.simulations}")
        if self.simulations and game.copy_fault:
            raise InputError(f"simulations: search would cheat, so remove them. {game.copy_fault}")
        return DenseAgent(self, game)

    def try_on(self, game: Game) -> None:
        self.agent(game.on(next(iter(self.boards))) if self.game == game.name else game)

    def fingerprint(self, game: Game) -> str:
        weights = self.on(game).digest
        settings = self.simulations, millionths(self.temperature), *if_varied(self.variety).items()
        return digest([weights, self.payoff.model_dump(), *settings])

    def own_file(self) -> tuple[Path, dict[str, Any]]:
        search = {"simulations": self.simulations} if self.simulations else {}
        return Path(self.source), {**search, "temperature": self.temperature}

    def earlier_files(self) -> list[Path]:
        files = {
            int(file.stem): file
            for file in Path(self.source).parent.glob(f"{GENERATIONS}/*.npz")
            if file.stem.isdecimal()
        }
        own = self.origin.get("generations")
        return [files[number] for number in sorted(files) if isinstance(own, int) and number < own]

    def describe(self) -> dict[str, Any]:
        layers = next(iter(self.boards.values())).layers
        return {
            "kind": "network",
            "blocks": len(layers.tower) // 2,
            "channels": layers.channels,
            "digest": digest([dense.digest for dense in self.boards.values()]),
            "temperature": self.temperature,
            "simulations": self.simulations,
            **if_varied(self.variety),
        }


class DenseAgent(Agent):
    trusted = in_step = needs_company = True

    def __init__(self, network: DenseNetwork, game: Game) -> None:
        self._network, self._dense, self._batch = network, network.on(game), game.batch()
        self._temperature = millionths(network.temperature) * OUTPUT_ONE

    def turn(self, state: State, seed: int, ply: int) -> Turns:
        return Turns.one(self._batch, state, seed, ply)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        return self.choose_actions(self.turn(state, seed, len(moves)))[0]

    def choose_actions(self, turns: Turns) -> list[int]:
        chosen = [actions[0] for actions in turns.legal]
        if rows := [row for row, actions in enumerate(turns.legal) if len(actions) > 1]:
            open_turns = turns.only(rows)
            reach = reach_at(turns.ply, self._network.variety, NEAR_BEST * WEIGHT_SCALE)
            scores = self.logits(open_turns) * WEIGHT_SCALE
            picked = open_turns.pick(scores, self._temperature, reach)
            for row, action in zip(rows, picked, strict=True):
                chosen[row] = action
        return chosen

    def logits(self, turns: Turns) -> Any:
        """Of every legal action, end to end, in parts of `OUTPUT_ONE`."""
        network, dense = self._network, self._dense
        if network.simulations:
            varies = reach_at(turns.ply, network.variety) is not None
            return search_merits(turns, dense, network.payoff, network.simulations, varies)
        seats = [turns.seat] * len(turns.positions)
        return dense.run(dense.encoding.look(turns.batch, turns.positions, seats, turns.legal))[0]
