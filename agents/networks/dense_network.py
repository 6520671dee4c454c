"""The player that self-play trains for any game: a dense network for each board.

A board is one variant of a game, such as a size. A network is stale if the game has changed since
it was trained, and then plays only with `allow_stale`. A player draws its first `variety` moves
from the near-best ones. Its `payoff` says what a finished game is worth.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core import (
    MAX_WEIGHT,
    WEIGHT_SCALE,
    Board,
    Game,
    InputError,
    State,
    draw,
    level_near_best,
    pick,
    prefix_errors,
)
from ...envs.io import digest
from ..core import (
    MANNER_SETTINGS,
    Agent,
    AllowStale,
    Manner,
    Player,
    ScoringAgent,
    Turns,
    by_game,
    variety_reach,
    with_manner,
)
from ..staleness import Difference, LearnedGame, RecordedGames
from ..tables import millionths
from .dense import Dense
from .dense_search import Effort, search_outputs
from .layers import NEAR_BEST, OUTPUT_ONE
from .leaning import Gains, Leaning
from .payoff import Payoff
from .teacher import MAX_SIMULATIONS

GENERATIONS = "generations"
"""This folder, beside a network's file, holds the network's earlier generations."""


@dataclass(frozen=True)
class DenseNetwork(Player):
    """A player with a network for each board that it was trained on, with or without search."""

    game: str
    version: Any
    """The game's rules had this version in training."""
    boards: Mapping[str, Dense] = field(repr=False)
    payoff: Payoff
    temperature: float = 0
    """At 0 the best move is played, and at 1 the policy is sampled as it was trained."""
    simulations: int = 0
    origin: Mapping[str, Any] = field(default_factory=dict, compare=False)
    source: str = field(default="the network", compare=False)
    variety: int = 0
    learned: Mapping[str, LearnedGame] = field(default_factory=dict, compare=False, repr=False)
    """This holds what the network knows of the game that it was trained on, by board."""
    allow_stale: AllowStale = False
    manner: Manner = field(default_factory=Manner)
    is_shared: bool = False
    """All of `boards` have one and the same network, which plays the game's other boards too."""
    leaning: Leaning = field(default_factory=Leaning)

    adjustable = (
        "temperature",
        "simulations",
        "variety",
        "allow_stale",
        "leaning",
        *MANNER_SETTINGS,
    )
    kept_when_replaced = adjustable

    @property
    def plays_on_copies(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether the player searches, and so plays in copies of the state."""
        return self.simulations > 0

    def adjusted(self, setting: str, value: Any) -> Player:
        """Return a copy with one of the `adjustable` settings changed, to a ladder file's value."""
        is_leaning = setting == "leaning"
        return super().adjusted(setting, Leaning.model_validate(value) if is_leaning else value)

    def habit_keys(self) -> dict[str, Any]:
        """Return the [[player]] keys of the player's variety, manner and leaning, if it has any."""
        return super().habit_keys() | self.leaning.keys()

    def knows(self, board: Board) -> bool:
        """Return whether the player has a network for this board."""
        return self.is_shared or str(board) in self.boards

    def on(self, game: Game) -> Dense:
        """Return the network for the board of `game`, for export.

        Raise `InputError` if it is stale and may not be, or reads other features than `game` has.
        """
        dense = self._checked_on(game)
        if dense.encoding.features not in ([], list(game.features)):
            raise InputError(
                f"{self.source}: this network reads other features than the game now has, and "
                "can't be exported with them: train it again"
            )
        return dense

    def _checked_on(self, game: Game) -> Dense:
        """Return the network for the board of `game`, or raise `InputError` if it may not play it.

        A stale network may only as far as `allow_stale` says. All play and export comes through
        here.
        """
        differences = self._differences(game)
        is_allowed = self.allow_stale is True or (
            self.allow_stale == "rules" and all(each.is_rule_change for each in differences)
        )
        if differences and not is_allowed:
            lines = "".join(f"  {difference}\n" for difference in differences)
            board = f" on {game.board_name(game.board)}" if len(game.boards) > 1 else ""
            raise InputError(
                f"{self.source}: this network is stale: {game.name}{board} is no longer the game "
                f"that it learned.\n{lines}Train it again. To measure it as it is, give its "
                "[[player]] section  allow_stale = true  or run `tournament` with --allow-stale."
            )
        return self.boards.get(str(game.board)) or next(iter(self.boards.values()))

    def _differences(self, game: Game) -> list[Difference]:
        """Return how `game` has changed since training, which may replay the recorded games.

        Raise `InputError` if it is another game altogether, or a board that was not learned.
        """
        if self.is_shared and str(game.board) not in self.boards:
            # No games were recorded on this board, so one that was learned speaks for the rules.
            game = self._on_a_learned_board(game)
        board, is_renamed = str(game.board), self.game != game.name
        dense, learned = self.boards.get(board), self.learned.get(board)
        if is_renamed and not isinstance(learned, RecordedGames):
            raise self._wrong_game_error(game)
        if dense is None:
            raise InputError(
                f"{self.source}: this network has learned {', '.join(self.boards)}, and not "
                f"{game.board}: name those with --boards, or train it again on this one too"
            )
        with prefix_errors(self.source):
            found = [*learned.differences(game, dense.encoding)] if learned else []
        # Under another name, only the very same games show that it is a port or a renamed class.
        if is_renamed and found:
            raise self._wrong_game_error(game, f" They play differently too. {found[0]}")
        if self.version != game.version:
            text = f"their version was {self.version}, and is now {game.version}"
            found.insert(0, Difference("rules", text))
        if (then := dense.encoding.features) not in ([], list(game.features)):
            text = f"they were {', '.join(then)}, and are now {', '.join(game.features) or 'none'}"
            found = [each for each in found if each.part != "features"]
            found.append(Difference("features", text))
        return found

    def _wrong_game_error(self, game: Game, evidence: str = "") -> InputError:
        """Return the error for playing a game of another name, ending in any `evidence`."""
        return InputError(
            f"{self.source}: this network is for {self.game!r}, not {game.name!r}; "
            f"name its game with --game, or use a player for this one.{evidence}"
        )

    def staleness(self, game: Game) -> str:
        """Return a sentence for each way in which `game` has changed since training, or ""."""
        return " ".join(map(str, self._differences(game)))

    def agent(self, game: Game) -> Agent:
        """Return an agent for `game`, or raise `InputError` for bad settings or a stale network."""
        return with_manner(self.scorer(game), self.manner, game)

    def scorer(self, game: Game) -> "DenseAgent":
        """Return the agent that plays by the network's logits alone, without its manner."""
        if not 0 <= self.temperature <= MAX_WEIGHT:
            raise InputError(
                f"temperature: must be from 0 to {MAX_WEIGHT:,}, not {self.temperature}"
            )
        if not 0 <= self.simulations <= MAX_SIMULATIONS:
            raise InputError(
                f"simulations: must be at most {MAX_SIMULATIONS:,}, not {self.simulations}"
            )
        if self.simulations and game.copy_fault:
            raise InputError(f"simulations: search would cheat, so remove them. {game.copy_fault}")
        return DenseAgent(self, self._checked_on(game), game)

    def try_on(self, game: Game) -> None:
        """Raise `InputError` if `game` is another game altogether.

        Staleness is checked when the network plays, by which time a ladder may have allowed it.
        """
        if self.game != game.name:
            self._differences(self._on_a_learned_board(game))

    def _on_a_learned_board(self, game: Game) -> Game:
        """Return `game` on the first of its boards that was learned, or as it is if none was."""
        known = [board for board in game.boards if str(board) in self.boards]
        return game.on(known[0]) if known else game

    def fingerprint(self, game: Game) -> str:
        """Return a hash of this board's network, the payoff and the settings."""
        weights = self._checked_on(game).digest
        settings = self.simulations, millionths(self.temperature), *self.habit_keys().items()
        return digest([weights, self.payoff.model_dump(), *settings])

    def own_file(self) -> tuple[Path, dict[str, Any]]:
        """Return the network's file, and the ladder file's [[player]] keys for its settings.

        The keys cover the search, the temperature and `allow_stale`, but no variety or manner.
        """
        search = {"simulations": self.simulations} if self.simulations else {}
        stale = {"allow_stale": True} if self.allow_stale else {}
        return Path(self.source), {**search, "temperature": self.temperature, **stale}

    def earlier_files(self) -> list[Path]:
        """Return the earlier training snapshots in the `GENERATIONS` folder, oldest first."""
        files = {
            int(file.stem): file
            for file in Path(self.source).parent.glob(f"{GENERATIONS}/*.npz")
            if file.stem.isdecimal()
        }
        own = self.origin.get("generations")
        return [files[number] for number in sorted(files) if isinstance(own, int) and number < own]

    def describe(self) -> dict[str, Any]:
        """Return the network's size, digest and settings, for results and reports."""
        layers = next(iter(self.boards.values())).layers
        return {
            "kind": "network",
            "blocks": len(layers.tower) // 2,
            "channels": layers.channels,
            "digest": digest([dense.digest for dense in self.boards.values()]),
            "temperature": self.temperature,
            "simulations": self.simulations,
            **self.habit_keys(),
        }


class DenseAgent(ScoringAgent):
    """The agent of a `DenseNetwork`, which is fastest when it moves in many games at once."""

    trusted = in_step = prefers_lockstep = True

    def __init__(self, network: DenseNetwork, dense: Dense, game: Game) -> None:
        """Prepare to play `game` with the weights `dense` and the settings of `network`."""
        self._network, self._dense, self._batch = network, dense, game.batch()
        self._temperature = millionths(network.temperature) * OUTPUT_ONE
        self._gains = Gains(network.leaning, dense.encoding) if network.leaning else None

    def turn(self, state: State, seed: int, ply: int) -> Turns:
        """Return `state`, after `ply` moves, as a batch of one game. `seed` is its mover's."""
        return Turns.single(self._batch, state, seed, ply)

    def choose_action(self, state: State, seed: int, moves: Sequence[int]) -> int:
        """Return the action in one game, as `choose_actions` would give it."""
        return self.choose_actions(self.turn(state, seed, len(moves)))[0]

    def choose_actions(self, turns: Turns) -> list[int]:
        """Return the action in each game, picked from its logits. Forced moves skip the network."""
        return turns.choose_unless_forced(
            lambda unforced: self.pick(unforced, self.logits(unforced))
        )

    def pick(self, turns: Turns, logits: np.ndarray) -> list[int]:
        """Sample an action in each game from the result of `logits`, by temperature and variety."""
        return turns.pick(logits * WEIGHT_SCALE, self._temperature, self._reach(turns.ply))

    def pick_index(self, scores: list[int], seed: int, ply: int) -> int:
        """Return the index of the logit that `pick` would sample from one game's `scores`."""
        scores = [logit * WEIGHT_SCALE for logit in scores]
        if (reach := self._reach(ply)) is not None:
            scores = level_near_best(scores, reach)
        return pick(scores, self._temperature, draw(seed, ply))

    def _reach(self, ply: int) -> int | None:
        """Return how far behind the best a move may be for variety to draw it at `ply`, if any."""
        return variety_reach(ply, self._network.variety, NEAR_BEST * WEIGHT_SCALE)

    def move_scores(self, turns: Turns) -> list[list[int]]:
        """Return each game's `logits`."""
        return by_game(self.logits(turns).tolist(), turns.legal)

    def scores_at_a_glance(self, turn: Turns) -> list[int]:
        """Return the network's own logits in one game, with no search and no leaning."""
        return self._dense.run(self._dense.encoding.encode_turns(turn)).logits.tolist()

    def logits(self, turns: Turns) -> np.ndarray:
        """Return each legal action's logit × `OUTPUT_ONE`, game after game.

        They come after any search, and include any leaning.
        """
        network, dense = self._network, self._dense
        gains = self._gains if self._gains and self._gains.lasts_at(turns.ply) else None
        if not network.simulations:
            encoded = dense.encoding.encode_turns(turns)
            logits = dense.run(encoded).logits
            return logits + gains.of(encoded) if gains else logits
        gained = gains.of(dense.encoding.encode_turns(turns)) if gains else 0
        varies = variety_reach(turns.ply, network.variety) is not None
        effort = Effort(network.simulations)
        return search_outputs(turns, dense, network.payoff, effort, varies).logits + gained
