"""A PettingZoo env, AEC or parallel, behind the game interface."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any

import gymnasium

from ..admission import PETTINGZOO, examine
from ..core import MAX_SEATS, Admission, Board, InputError, Objection, Seating, counted, shows_luck
from ..user.blame import attempt
from ..user.code import Code
from .library import PLAYERS_WITHOUT_COPIES, LibraryGame, board_parameters
from .pettingzoo_copies import is_parallel, layers
from .pettingzoo_experiments import finished_games, shares_rewards, takes_turns
from .pettingzoo_names import unversioned
from .pettingzoo_state import REDRAW, WINNER, PettingZooState, added_method

_OPEN_BOARD_GAMES = ("chess", "connect_four", "go", "tictactoe")
"""PettingZoo does not say what an env hides. These hide nothing, and pay only for a win."""
_COOPERATIVE = ("pettingzoo.butterfly.", "pettingzoo.sisl.", "pettingzoo.classic.hanabi")
"""Nor does it say who co-operates. The agents do in the modules whose names begin like these."""
_SUCCESS = "success_return"
"""An env's metadata or a board gives, under this key, the return that is a success."""
_PARALLEL_WORDING = replace(
    PETTINGZOO, readable_state=f"write it as an AECEnv, and {PETTINGZOO.readable_state}"
)


class PettingZooGame(LibraryGame):
    """A PettingZoo env. Seats follow `possible_agents`, and scores are the summed rewards.

    An env counts as hiding information unless its metadata has `perfect_information: True`. One
    that names its winner has no score, since its rewards are there for training. A board other than
    "default" gives the env's keyword arguments: "board_size=9".

    Its agents are rivals, unless its metadata has `teams` or they all get the same rewards. A
    parallel env is played through PettingZoo's own wrapper, which makes an AEC env of it.
    """

    def __init__(
        self, spec: tuple[str, Code], board: Board | None, options: Mapping[str, Any] | None
    ) -> None:
        """Load the env whose name and code are in `spec`, or raise `InputError`."""
        name, code = spec
        self._code = code
        self.name, self.source_digest = f"pettingzoo:{name}", code.digest
        super().__init__(spec, board, options)
        self._make = self._load()
        self._is_librarys_own = not code.sources and code.module.startswith("pettingzoo.")
        self.is_board_game = not code.sources and unversioned(name) in _OPEN_BOARD_GAMES
        metadata = attempt(f"setting up {self.name}", self._read_env, self._new_env())
        self.hidden_information = not (self.is_board_game or metadata.get("perfect_information"))
        self._read_declarations(metadata.get)
        for key in ("perfect_information", "rewards_are_points"):
            self.declared = {**self.declared, key: True} if metadata.get(key) else self.declared
        self._read_success_return(metadata)
        self._declared_teams = self._read_teams(metadata)
        if metadata.get("is_parallelizable"):
            # Users often copy this flag from PettingZoo's tutorial, so in theirs it proves nothing.
            self.simultaneous = self._is_librarys_own or self.is_parallel or not takes_turns(self)

    def _read_success_return(self, metadata: Mapping[str, Any]) -> None:
        """Store the `success_return` of the board or of the metadata, or raise `InputError`.

        Without one, an env that pays only for a win must pay 1.
        """
        given = board_parameters(self.board).get(_SUCCESS, metadata.get(_SUCCESS))
        if given is None:
            self.success_return = 1
            return
        if isinstance(given, bool) or not isinstance(given, Real) or not math.isfinite(given):
            raise InputError(f"{self.name}: {_SUCCESS} must be a number, not {given!r:.80}")
        self.success_return = float(given)
        self.declared = {**self.declared, _SUCCESS: self.success_return}

    def _read_teams(self, metadata: Mapping[str, Any]) -> Sequence[Sequence[int]] | None:
        """Return the teams that the env is known to have, as seats, or raise `InputError`."""
        if not (given := metadata.get("teams")):
            is_listed = self._is_librarys_own and self._code.module.startswith(_COOPERATIVE)
            return [range(self.seats)] if is_listed or _SUCCESS in self.declared else None
        try:
            teams = [[*map(self.agents.index, team)] for team in given]
            return Seating.of(self.seats, teams).sides
        except (TypeError, ValueError):
            raise InputError(
                f'{self.name}: "teams" in its metadata must be lists of agents that name each of '
                f"{self.agents} once, not {given!r:.80}"
            ) from None

    @property
    def teams(self) -> Sequence[Sequence[int]] | None:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Return the declared teams, or else one team if an experiment finds rewards shared."""
        if self._declared_teams or self.names_winner or self._is_librarys_own:
            return self._declared_teams
        return [range(self.seats)] if self._run_once(shares_rewards) else None

    @property
    def ends_with_first_agent(self) -> bool:
        """Return whether the game is over once one agent is done, as it is for two who take turns.

        Otherwise that agent is knocked out, and the rest play on.
        """
        return self.seats == 2 and not (self.simultaneous or self._declared_teams)

    def _load(self) -> Any:
        """Import and return the function that makes the env, or raise `InputError`."""
        try:
            return self._code.load()
        except InputError as error:
            if isinstance(error.__cause__, ImportError) and not self._code.sources:
                raise InputError(
                    f"{self.name} needs {error.__cause__.name}, which is missing: "
                    f'run  pip install "pettingzoo[{_family_of(self._code.module)}]"'
                ) from None
            raise

    def _read_env(self, env: Any) -> dict[str, Any]:
        """Store an env's seats, actions and optional methods, and return its metadata.

        Raise `InputError` if it is of a kind that Ladderproof can't play.
        """
        if reason := _reason_to_refuse(env):
            raise InputError(f"{self.name} {reason}")
        self.is_go = hasattr(env.unwrapped, "_overwrite_go_global_variables")
        self.is_parallel = any(map(is_parallel, layers(env)))
        self.wording = _PARALLEL_WORDING if self.is_parallel else PETTINGZOO
        self.agents = list(env.possible_agents)
        self.seats = len(self.agents)
        self.num_actions = max(int(env.action_space(agent).n) for agent in self.agents)
        self.names_winner = added_method(env, WINNER) is not None
        self.copies_itself = added_method(env, REDRAW) is not None
        return dict(getattr(env, "metadata", {}))

    def _new_env(self) -> Any:
        """Return a new AEC env, made with the game's options and its board's parameters."""
        keywords = self._options | board_parameters(self.board)
        keywords.pop(_SUCCESS, None)
        return attempt(f"setting up {self.name}", lambda: _as_aec_env(self._make(**keywords)))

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
        if refusal := self._find_unclear_success():
            return Admission((), self.declared, refusal)
        if self._is_librarys_own:
            problem = f"{self.name} hides information, which PettingZoo can't deal anew"
            unfair_copy = Objection(problem, PLAYERS_WITHOUT_COPIES)
            return self._admission_on_trust(
                "PettingZoo", None if self.is_board_game else unfair_copy
            )
        if refusal := self._find_unclear_winner():
            return Admission((), self.declared, refusal)
        return examine(self)

    def _find_unclear_success(self) -> Objection | None:
        """Return an objection if the agents have no rival, and nothing says when they succeed."""
        if self.seating.side_count > 1 or self.names_winner or _SUCCESS in self.declared:
            return None
        games = list(finished_games(self))
        if not (self._is_librarys_own or self.has_score or any(g.paid_early for g in games)):
            return None
        remedy = f'name the return that they must reach, as in  boards = ["{_SUCCESS}=10"]'
        if not self._is_librarys_own:
            remedy = (
                f'put the return to reach in the env\'s metadata, as in  "{_SUCCESS}": 10, or '
                f"give the env a method {WINNER}(self) that returns the agents, or None if they "
                "failed"
            )
        returns = [sum(game.final_state.returns()) / self.seats for game in games]
        return Objection(
            "its agents have no rival, and its rewards do not say what counts as a success",
            remedy,
            f"{len(games)} random games returned from {min(returns):g} to {max(returns):g}",
        )

    def _find_unclear_winner(self) -> Objection | None:
        """Return an objection if the env pays rewards before the end, and does not say who wins.

        Such rewards may be the game's points, or only bonuses for training.
        """
        has_rivals = self.seating.side_count > 1
        if not has_rivals or self.names_winner or "rewards_are_points" in self.declared:
            return None
        games = list(finished_games(self))
        if not any(game.paid_early for game in games):
            return None
        ends = [game.final_state for game in games]
        differing = sum(_leaders(end.returns()) != _leaders(end.last_rewards) for end in ends)
        return Objection(
            "the env pays rewards before the end, and does not say who wins. If they are penalties "
            "or bonuses for training, the higher sum may belong to the loser",
            f"give the env a method {WINNER}(self) that returns the agent that won, or None for a "
            'draw. If the higher sum of rewards does win, put  "rewards_are_points": True  in its '
            "metadata",
            f"the last rewards alone give another result in {differing} of {len(games)} "
            "random games",
        )

    def warnings(self) -> list[str]:
        """Return a note for `check-game` if rivals always draw, as failing partners seem to."""
        if self.seating.side_count == 1 or self._is_librarys_own:
            return []
        if any(game.final_state.winner() is not None for game in finished_games(self)):
            return []
        return [
            "Every random game was a draw. If the agents co-operate, put  "
            f'"teams": [{self.agents}]  in the env\'s metadata.'
        ]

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


def _leaders(rewards: Sequence[float]) -> list[int]:
    """Return the seats that have the highest reward."""
    return [seat for seat, reward in enumerate(rewards) if reward == max(rewards)]


def _family_of(module: str) -> str:
    """Return the extra, such as "classic", that installs what a module of PettingZoo needs."""
    library, _, rest = module.partition(".")
    return rest.partition(".")[0] if library == "pettingzoo" else "classic"


def _as_aec_env(env: Any) -> Any:
    """Return a parallel env wrapped as an AEC env, and anything else as it is."""
    from pettingzoo.utils.conversions import parallel_to_aec

    if not is_parallel(env):
        return env
    for name, default in {"metadata": {}, "render_mode": None}.items():
        if not hasattr(env, name):  # The wrapper expects these, which play does not need.
            setattr(env, name, default)
    return parallel_to_aec(env)


def _reason_to_refuse(env: Any) -> str | None:
    """Return a phrase that says why Ladderproof can't play an env, or None if it can."""
    if not hasattr(env, "agent_iter"):
        return "is no AEC env or parallel env: let its class inherit from AECEnv or ParallelEnv"
    if not 1 <= (agents := len(env.possible_agents)) <= MAX_SEATS:
        return f"has {counted(agents, 'agent')}, and Ladderproof seats from 1 to {MAX_SEATS}"
    spaces = map(env.action_space, env.possible_agents)
    if not all(isinstance(space, gymnasium.spaces.Discrete) for space in spaces):
        return "has actions that are not Discrete, and Ladderproof's players choose from a list"
    return None
