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
from .pettingzoo_experiments import finished_games, takes_turns
from .pettingzoo_names import unversioned
from .pettingzoo_state import REDRAW, WINNER, PettingZooState, added_method

_OPEN_BOARD_GAMES = ("chess", "connect_four", "go", "tictactoe")
"""PettingZoo does not say what an env hides. These hide nothing, and pay only for a win."""


class PettingZooGame(LibraryGame):
    """A PettingZoo env. Seats follow `possible_agents`, and scores are the summed rewards.

    An env counts as hiding information unless its metadata has `perfect_information: True`. One
    that names its winner has no score, since its rewards are there for training. A board other than
    "default" gives the env's keyword arguments: "board_size=9".
    """

    wording = PETTINGZOO

    def __init__(
        self, spec: tuple[str, Code], board: Board | None, options: Mapping[str, Any] | None
    ) -> None:
        """Load the env whose name and code are in `spec`, or raise `InputError`."""
        name, code = spec
        self._code = code
        self.name, self.source_digest = f"pettingzoo:{name}", code.digest
        super().__init__(spec, board, options)
        self._make = self._load()
        self.is_board_game = not code.sources and unversioned(name) in _OPEN_BOARD_GAMES
        metadata = attempt(f"setting up {self.name}", self._read_env, self._new_env())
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
        """Import and return the function that makes the env, or raise `InputError`."""
        try:
            return self._code.load()
        except InputError as error:
            if isinstance(error.__cause__, ImportError) and not self._code.sources:
                raise InputError(
                    f"{self.name} needs {error.__cause__.name}, which is missing: "
                    'run  pip install "pettingzoo[classic]"'
                ) from None
            raise

    def _read_env(self, env: Any) -> dict[str, Any]:
        """Store an env's seats, actions and optional methods, and return its metadata.

        Raise `InputError` if it is of a kind that Ladderproof can't play.
        """
        if reason := _reason_to_refuse(env):
            raise InputError(f"{self.name} {reason}. {TAKES_TURNS}")
        self.is_go = hasattr(env.unwrapped, "_overwrite_go_global_variables")
        self.seats = list(env.possible_agents)
        self.num_actions = max(int(env.action_space(agent).n) for agent in self.seats)
        self.names_winner = added_method(env, WINNER) is not None
        self.copies_itself = added_method(env, REDRAW) is not None
        return dict(getattr(env, "metadata", {}))

    def _new_env(self) -> Any:
        """Return a new env, made with the game's options and its board's parameters."""
        keywords = self._options | board_parameters(self.board)
        return attempt(f"setting up {self.name}", lambda: self._make(**keywords))

    def new_state(self, seed: int) -> PettingZooState:
        """Start a game in an env of its own, which is reset with `seed`."""
        return PettingZooState(self, self._new_env(), seed)

    @property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether the seed bears on play, which an experiment finds out once."""
        return not self.is_board_game and self._run_once(shows_luck)

    def _examine(self) -> Admission:
        """Return whether the env may be played, and whether players may have copies of its states.

        PettingZoo's own envs are trusted, and a user's is tested by experiments for leaked secrets.
        """
        if not self._code.sources and self._code.module.startswith("pettingzoo."):
            problem = f"{self.name} hides information, which PettingZoo can't deal anew"
            unfair_copy = Objection(problem, PLAYERS_WITHOUT_COPIES)
            return self._admission_on_trust(
                "PettingZoo", None if self.is_board_game else unfair_copy
            )
        if refusal := self._find_unclear_winner():
            return Admission((), self.declared, refusal)
        return examine(self)

    def _find_unclear_winner(self) -> Objection | None:
        """Return an objection if the env pays rewards before the end, and does not say who wins.

        Such rewards may be the game's points, or only bonuses for training.
        """
        if self.names_winner or "rewards_are_points" in self.declared:
            return None
        games = list(finished_games(self))
        if not any(game.paid_early for game in games):
            return None
        ends = [game.final_state for game in games]
        differing = sum(_leader(end.returns()) != _leader(end.last_rewards) for end in ends)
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
        """Return whether a few random games pay anything but a win, a draw or a loss."""
        if self.is_board_game or self.names_winner:
            return False
        ends = (game.final_state for game in finished_games(self))
        return any(not set(end.returns()) <= {-1, 0, 1} for end in ends)

    @property
    def plays_for_score(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return whether players try to maximise the score, which they do if the env has one."""
        return self.has_score


def _leader(rewards: tuple[float, float]) -> int:
    """Return 1 if the first seat's reward is higher, -1 if the second's is, and 0 for a tie."""
    return (rewards[0] > rewards[1]) - (rewards[0] < rewards[1])


def _reason_to_refuse(env: Any) -> str | None:
    """Return a phrase that says why Ladderproof can't play an env, or None if it can."""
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
