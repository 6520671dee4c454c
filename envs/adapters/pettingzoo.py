"""A two-player, turn-based PettingZoo AEC env behind the game interface."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import gymnasium

from ..admission import PETTINGZOO, examine
from ..core import Admission, Board, InputError, Objection, counted, shows_luck
from ..user.blame import attempt
from ..user.code import Code
from .library import PLAYERS_WITHOUT_COPIES, TAKES_TURNS, LibraryGame, board_parameters
from .pettingzoo_copies import layers
from .pettingzoo_experiments import random_games, takes_turns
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

    wording = PETTINGZOO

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
        self._read_declarations(metadata.get)
        for key in ("perfect_information", "rewards_are_points"):
            self.declared = {**self.declared, key: True} if metadata.get(key) else self.declared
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
        self.is_go = hasattr(env.unwrapped, "_overwrite_go_global_variables")
        self.seats = list(env.possible_agents)
        self.num_actions = max(int(env.action_space(agent).n) for agent in self.seats)
        self.names_winner = added_method(env, WINNER) is not None
        self.copies_itself = added_method(env, REDRAW) is not None
        return dict(getattr(env, "metadata", {}))

    def _new_env(self) -> Any:
        keywords = self._options | board_parameters(self.board)
        return attempt(f"setting up {self.name}", lambda: self._make(**keywords))

    def new_state(self, seed: int) -> PettingZooState:
        return PettingZooState(self, self._new_env(), seed)

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return not self.is_board_game and self._once(shows_luck)

    def _examine(self) -> Admission:
        if not self._code.sources and self._code.module.startswith("pettingzoo."):
            problem = f"{self.name} hides information, which PettingZoo can't deal anew"
            unfair_copy = Objection(problem, PLAYERS_WITHOUT_COPIES)
            return self._admission_on_trust(
                "PettingZoo", None if self.is_board_game else unfair_copy
            )
        if refusal := self._unclear_winner():
            return Admission((), self.declared, refusal)
        return examine(self)

    def _unclear_winner(self) -> Objection | None:
        """Rewards before the end may be the game's points, or only bonuses for training."""
        if self.names_winner or "rewards_are_points" in self.declared:
            return None
        games = list(random_games(self))
        if not any(paid_early for _, paid_early in games):
            return None
        differing = sum(_leader(end.returns()) != _leader(end.last_rewards) for end, _ in games)
        return Objection(
            "the env pays rewards before the end, and does not say who wins. If they are penalties "
            "or bonuses for training, the higher sum may belong to the loser",
            f"give the env a method {WINNER}(self) that returns the agent that won, or None for a "
            'draw. If the higher sum of rewards does win, put  "rewards_are_points": True  in its '
            "metadata",
            f"the last rewards alone give another result in {differing} of {len(games)} "
            "random games",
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
