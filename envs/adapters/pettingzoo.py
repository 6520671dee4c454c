"""A two-player, turn-based PettingZoo AEC env behind the game interface."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import gymnasium

from ..core import Board, InputError, copies_keep_unseen_luck, copies_redraw, counted, shows_luck
from ..user.blame import attempt
from ..user.code import Code
from .library import TAKES_TURNS, LibraryGame, board_parameters
from .pettingzoo_copies import copy_env, layers
from .pettingzoo_experiments import random_games, rolls_global_dice, stores_unseen_luck, takes_turns
from .pettingzoo_names import unversioned
from .pettingzoo_state import REDRAW, WINNER, PettingZooState, added_method

_OPEN_BOARDS = ("chess", "connect_four", "go", "tictactoe")
"""PettingZoo does not say what an env hides. These hide nothing, and pay only for a win."""


class PettingZooGame(LibraryGame):
    """Seats follow `possible_agents`, and scores are each agent's summed rewards.

    An env counts as hiding information unless its metadata has `perfect_information: True`.
    One that names its winner has no score, since its rewards are there for training.
    A board other than "default" gives the env's keyword arguments: "board_size=9".
    """

    def __init__(
        self, spec: tuple[str, Code], board: Board | None, options: Mapping[str, Any] | None
    ) -> None:
        name, code = spec
        self._code = code
        self.name, self.source_digest = f"pettingzoo:{name}", code.digest
        super().__init__(spec, board, options)
        self._make = self._load()
        self.is_board_game = not code.sources and unversioned(name) in _OPEN_BOARDS
        metadata = attempt(f"setting up {self.name}", self._describe, self._new_env())
        self.hidden_information = not (self.is_board_game or metadata.get("perfect_information"))
        # Envs often copy this flag from PettingZoo's tutorial, so it proves nothing.
        if metadata.get("is_parallelizable") and not takes_turns(self):
            raise InputError(
                f"{self.name} has simultaneous moves: its metadata says is_parallelizable, and "
                f"nothing changes until both agents have moved. {TAKES_TURNS}: if these do, "
                "remove that flag"
            )

    def _load(self) -> Any:
        try:
            return self._code.load()
        except InputError as error:
            if isinstance(error.__cause__, ImportError) and not self._code.sources:
                raise InputError(
                    f"{self.name} needs {error.__cause__.name}, which is missing: "
                    'run  pip install "pettingzoo[classic]"'
                ) from None
            raise

    def _describe(self, env: Any) -> dict[str, Any]:
        """Take from the env what never changes, and return its metadata."""
        if reason := _refusal(env):
            raise InputError(f"{self.name} {reason}. {TAKES_TURNS}")
        self.seats = list(env.possible_agents)
        self.num_actions = max(int(env.action_space(agent).n) for agent in self.seats)
        self.names_winner = added_method(env, WINNER) is not None
        self.redraws = added_method(env, REDRAW) is not None
        return dict(getattr(env, "metadata", {}))

    def _new_env(self) -> Any:
        keywords = self._options | board_parameters(self.board)
        return attempt(f"setting up {self.name}", lambda: self._make(**keywords))

    def new_state(self, seed: int) -> PettingZooState:
        return PettingZooState(self, self._new_env(), seed)

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return not self.is_board_game and self._once(shows_luck)

    @property
    def copy_fault(self) -> str:
        return "" if self.is_board_game else self._once(PettingZooGame._find_copy_fault)

    def _find_copy_fault(self) -> str:
        method = f"a method {REDRAW}(self, seed) that draws anew, from that seed,"
        if self.hidden_information and not self.redraws:
            return self._hiding(method)
        start = self.new_state(0)
        try:
            attempt("copying the env", copy_env, start.env, 0)
        except InputError as error:
            return (
                f"{self.name} can't be copied ({error.__cause__}): keep windows, files, locks and "
                "modules out of the env's attributes"
            )
        if rolls_global_dice(self):
            return (
                f"{self.name} rolls the global random generator, which its copies share with it: "
                "in reset, set  self.np_random = np.random.default_rng(seed)  and roll only that"
            )
        if self.redraws:
            has_secrets = self.hidden_information or copies_keep_unseen_luck(self)
            if not has_secrets or copies_redraw(self):
                return ""
            return (
                f"{self.name}'s {REDRAW} changes nothing: make it draw anew, from its seed, all "
                "that the agent to move can't see"
            )
        if not self.has_luck or not stores_unseen_luck(self):
            return ""
        return (
            f"{self.name} stores luck that the agent to move can't see, as a shuffled deck does, "
            f"and its copies keep it: give the env {method} all that is still to come (it can be "
            "empty if all is in plain view), and keep every generator in the env's attributes"
        )

    def _hiding(self, method: str) -> str:
        if not self._code.sources and self._code.module.startswith("pettingzoo."):
            return (
                f"{self.name} hides information, which PettingZoo can't deal anew: make the tiers "
                "from python, command or onnx players, which get what their seat observes"
            )
        return (
            f'{self.name} may hide information: if it hides nothing, put "perfect_information": '
            f"True in its metadata, and otherwise give the env {method} all that the agent to "
            "move can't see"
        )

    @cached_property
    def has_score(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Whether a few random games pay anything but a win, a draw or a loss."""
        if self.is_board_game or self.names_winner:
            return False
        return any(not set(end.returns()) <= {-1, 0, 1} for end, _ in random_games(self))

    @property
    def plays_for_score(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.has_score

    def warnings(self) -> list[str]:
        if self.is_board_game or self.names_winner:
            return []
        games = list(random_games(self))
        if not any(paid_early for _, paid_early in games):
            return []
        differing = sum(_leader(end.returns()) != _leader(end.last_rewards) for end, _ in games)
        return [
            "The env pays rewards before the end, and the higher sum of rewards is taken to win. "
            f"The last rewards alone give another result in {differing} of {len(games)} random "
            "games. If the rewards are not the game's points, but penalties or bonuses for "
            "training, the wrong agent may be named the winner: give the env a method "
            f"{WINNER}(self) that returns the agent that won, or None for a draw."
        ]


def _leader(rewards: tuple[float, float]) -> int:
    return (rewards[0] > rewards[1]) - (rewards[0] < rewards[1])


def _refusal(env: Any) -> str | None:
    from pettingzoo.utils.conversions import parallel_to_aec_wrapper

    if not hasattr(env, "agent_iter"):
        return "is no AEC env"
    if any(isinstance(layer, parallel_to_aec_wrapper) for layer in layers(env)):
        return "has simultaneous moves (it wraps a parallel env)"
    if len(env.possible_agents) != 2:
        return f"has {counted(len(env.possible_agents), 'agent')}"
    spaces = map(env.action_space, env.possible_agents)
    if not all(isinstance(space, gymnasium.spaces.Discrete) for space in spaces):
        return "has actions that are not Discrete"
    return None
