"""The player that `train elite` makes for any game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, State, placed
from ...envs.io import digest
from ..core import Agent, AllowStale, Player, Turns, if_varied, reach_at
from ..staleness import Difference, LearnedGame, RecordedGames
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
    learned: Mapping[str, LearnedGame] = field(default_factory=dict, compare=False, repr=False)
    """By board, what it knows of the game that it was trained on."""
    allow_stale: AllowStale = False

    adjustable = kept_when_replaced = ("temperature", "simulations", "variety", "allow_stale")

    @property
    def plays_on_copies(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.simulations > 0

    def on(self, game: Game) -> Dense:
        """The network to export for the board of `game`. Raises InputError unless it may play."""
        dense = self._checked_on(game)
        if dense.encoding.features not in ([], list(game.features)):
            raise InputError(
                f"{self.source}: this network reads other features than the game now has, and "
                "can't be exported with them: train it again"
            )
        return dense

    def _checked_on(self, game: Game) -> Dense:
        """Everything that plays or exports the network comes through here."""
        differences = self._differences(game)
        is_allowed = self.allow_stale is True or (
            self.allow_stale == "rules" and all(each.is_of_the_rules for each in differences)
        )
        if differences and not is_allowed:
            told = "".join(f"  {difference}\n" for difference in differences)
            board = f" on {game.board_name(game.board)}" if len(game.boards) > 1 else ""
            raise InputError(
                f"{self.source}: this network is stale: {game.name}{board} is no longer the game "
                f"that it learned.\n{told}Train it again. To measure it as it is, give its "
                "[[player]] section  allow_stale = true  or run `tournament` with --allow-stale."
            )
        return self.boards[str(game.board)]

    def _differences(self, game: Game) -> list[Difference]:
        """How `game` has changed. Raises InputError if it is another game or board altogether."""
        board, is_renamed = str(game.board), self.game != game.name
        dense, learned = self.boards.get(board), self.learned.get(board)
        if is_renamed and not isinstance(learned, RecordedGames):
            raise self._is_for_another(game)
        if dense is None:
            raise InputError(
                f"{self.source}: this network has learned {', '.join(self.boards)}, and not "
                f"{game.board}: name those with --boards, or train it again on this one too"
            )
        with placed(self.source):
            found = [*learned.differences(game, dense.encoding)] if learned else []
        # Under another name, only the very same games show that it is a port or a renamed class.
        if is_renamed and found:
            raise self._is_for_another(game, f" They play differently too. {found[0]}")
        if self.version != game.version:
            text = f"their version was {self.version}, and is now {game.version}"
            found.insert(0, Difference("rules", text))
        if (then := dense.encoding.features) not in ([], list(game.features)):
            text = f"they were {', '.join(then)}, and are now {', '.join(game.features) or 'none'}"
            found = [each for each in found if each.part != "features"]
            found.append(Difference("features", text))
        return found

    def _is_for_another(self, game: Game, evidence: str = "") -> InputError:
        return InputError(
            f"{self.source}: this network is for {self.game!r}, not {game.name!r}; "
            f"name its game with --game, or use a player for this one.{evidence}"
        )

    def staleness(self, game: Game) -> str:
        return " ".join(map(str, self._differences(game)))

    def agent(self, game: Game) -> "DenseAgent":
        if not 0 <= self.temperature <= MAX_WEIGHT:
            raise InputError(
                f"temperature: must be from 0 to {MAX_WEIGHT:,}, not {self.temperature}"
            )
        if not 0 <= self.simulations <= MAX_PASSES:
            raise InputError(f"simulations: must be at most {MAX_PASSES:,}, not {self.simulations}")
        if self.simulations and game.copy_fault:
            raise InputError(f"simulations: search would cheat, so remove them. {game.copy_fault}")
        return DenseAgent(self, self._checked_on(game), game)

    def try_on(self, game: Game) -> None:
        """Whether it is stale is asked when it plays, by which time a ladder may allow that."""
        if self.game != game.name:
            known = [board for board in game.boards if str(board) in self.boards]
            self._differences(game.on(known[0]) if known else game)

    def fingerprint(self, game: Game) -> str:
        weights = self._checked_on(game).digest
        settings = self.simulations, millionths(self.temperature), *if_varied(self.variety).items()
        return digest([weights, self.payoff.model_dump(), *settings])

    def own_file(self) -> tuple[Path, dict[str, Any]]:
        search = {"simulations": self.simulations} if self.simulations else {}
        stale = {"allow_stale": True} if self.allow_stale else {}
        return Path(self.source), {**search, "temperature": self.temperature, **stale}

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

    def __init__(self, network: DenseNetwork, dense: Dense, game: Game) -> None:
        self._network, self._dense, self._batch = network, dense, game.batch()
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
