"""A two-player, turn-based PettingZoo AEC env behind the game interface."""

import copy
import pkgutil
import re
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ..core import MAX_PLIES, Board, InputError, draw, require, shows_luck, unknown
from ..user.blame import blame
from ..user.code import Code, find_code
from .library import LibraryGame, LibraryState, board_parameters

_OPEN_BOARDS = ("chess", "connect_four", "go", "tictactoe")
"""PettingZoo does not say what an env hides. These hide nothing, and pay only for a win."""
_TAKES_TURNS = "Ladderproof plays games in which two opponents take turns"


def find_env(spec: str, folder: Path | None) -> tuple[str, Code]:
    """The name and the code of `connect_four_v3`, `connect_four` or `my_env.py:env`."""
    zoo = require("pettingzoo", "pettingzoo", "A PettingZoo game")
    if ":" in spec:
        code = find_code(spec, folder, "pettingzoo:my_env.py:env")
        return Path(spec.rpartition(":")[0]).name.removesuffix(".py"), code
    modules = {
        module.name: f"pettingzoo.{family}.{module.name}"
        for family in ("sisl", "butterfly", "atari", "classic")
        for module in pkgutil.iter_modules([str(Path(zoo.__path__[0]) / family)])
        if re.search(r"_v\d+$", module.name)
    }
    wanted = re.split(r"[./]", spec)[-1].replace("-", "_")
    name = next((name for name in modules if wanted in (name, _unversioned(name))), None)
    if name is None:
        raise InputError(unknown("PettingZoo env", spec, modules))
    if ".classic." not in modules[name]:
        raise InputError(f"pettingzoo:{name} has simultaneous moves. {_TAKES_TURNS}")
    if _unversioned(name) == "hanabi":
        raise InputError(f"pettingzoo:{name} is cooperative. {_TAKES_TURNS}")
    return name, Code(modules[name], "env")


def _unversioned(name: str) -> str:
    return re.sub(r"_v\d+$", "", name)


class PettingZooGame(LibraryGame):
    """Seats follow `possible_agents`, and scores are each agent's summed rewards.

    An env counts as hiding information unless its metadata has `perfect_information: True`.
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
        env = self._new_env()
        if reason := _refusal(env):
            raise InputError(f"{self.name} {reason}. {_TAKES_TURNS}")
        self.seats = list(env.possible_agents)
        self.num_actions = max(int(env.action_space(agent).n) for agent in self.seats)
        self.is_board_game = not code.sources and _unversioned(name) in _OPEN_BOARDS
        self.hidden_information = not (
            self.is_board_game or bool(env.metadata.get("perfect_information"))
        )

    def _load(self) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DeprecationWarning)
                return self._code.load()
        except InputError as error:
            if isinstance(error.__cause__, ImportError) and not self._code.sources:
                raise InputError(
                    f"{self.name} needs {error.__cause__.name}, which is missing: "
                    'run  pip install "pettingzoo[classic]"'
                ) from None
            raise

    def _new_env(self) -> Any:
        try:
            return self._make(**(self._options | board_parameters(self.board)))
        except Exception as error:
            raise blame(error, f"making {self.name}") from error

    def new_state(self, seed: int) -> "PettingZooState":
        return PettingZooState(self, self._new_env(), seed)

    @cached_property
    def has_luck(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        return not self.is_board_game and shows_luck(self)

    @property
    def copy_fault(self) -> str:
        fix = 'if it hides nothing, put "perfect_information": True in its metadata'
        return f"{self.name} may hide information: {fix}" if self.hidden_information else ""

    @cached_property
    def has_score(self) -> bool:  # pyright: ignore[reportIncompatibleVariableOverride]
        """Whether a few random games pay anything but a win, a draw or a loss."""
        for seed in range(0 if self.is_board_game else 16):
            state = self.new_state(seed)
            for ply in range(MAX_PLIES):
                if not (legal := state.legal_actions()):
                    break
                state.play(legal[draw(seed, ply) % len(legal)])
            if not set(state.returns()) <= {-1, 0, 1}:
                return True
        return False


def _refusal(env: Any) -> str | None:
    if not hasattr(env, "agent_iter"):
        return "is no AEC env"
    if env.metadata.get("is_parallelizable"):
        return "has simultaneous moves (its metadata says is_parallelizable)"
    if len(env.possible_agents) != 2:
        return f"has {len(env.possible_agents)} agents"
    spaces = map(env.action_space, env.possible_agents)
    if not all(isinstance(space, gymnasium.spaces.Discrete) for space in spaces):
        return "has actions that are not Discrete"
    return None


class PettingZooState(LibraryState):
    def __init__(self, game: PettingZooGame, env: Any, seed: int) -> None:
        self.game, self.env, self._paid = game, env, [0.0, 0.0]
        try:
            env.reset(seed=seed % 2**32)  # Envs that seed NumPy's RandomState take no more.
            self._settle()
        except Exception as error:
            raise blame(error, "reset()") from error

    def _settle(self) -> None:
        env = self.env
        agent = env.agent_selection
        if agent not in env.agents or env.terminations[agent] or env.truncations[agent]:
            self._seat, self._legal = None, []
            return
        seen = env.observe(agent)
        mask = seen.get("action_mask") if isinstance(seen, Mapping) else None
        mask = env.infos[agent].get("action_mask") if mask is None else mask
        space = env.action_space(agent)
        offered = np.arange(space.n) if mask is None else np.flatnonzero(mask)
        self._seat, self._legal = self.game.seats.index(agent), (offered + space.start).tolist()
        if not self._legal:
            raise InputError(f"{self.game.name}: {agent} is to move, and its action mask is empty")

    def play(self, action: int) -> None:
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        try:
            self.env.step(action)
            for seat, agent in enumerate(self.game.seats):
                self._paid[seat] += float(self.env.rewards.get(agent, 0))
            self._settle()
        except Exception as error:
            raise blame(error, f"step({action})") from error

    def returns(self) -> Sequence[float]:
        return self._paid

    def observation(self, seat: int) -> Any:
        return _plain(self._seen(seat))

    def tensor(self, seat: int) -> np.ndarray:
        """What `seat` sees, as a network's input."""
        return np.asarray(self._seen(seat), np.float32)

    def _seen(self, seat: int) -> Any:
        seen = self.env.observe(self.game.seats[seat])
        return seen.get("observation", seen) if isinstance(seen, Mapping) else seen

    def search_copy(self, seed: int) -> "PettingZooState":
        twin = object.__new__(PettingZooState)
        vars(twin).update(vars(self), _paid=self._paid.copy())
        whole: Any = _Whole(self.env)
        twin.env = copy.deepcopy(whole)
        if not self.game.is_board_game:
            twin.env.unwrapped.np_random = np.random.default_rng(seed)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"env": _Whole(self.env)}


class _Whole:
    """Copies and pickles to the env as it stands, where `EzPickle` would give a new game."""

    def __init__(self, env: Any) -> None:
        self.env = env

    def __reduce__(self) -> tuple[Any, ...]:
        parts = dict(vars(self.env))
        if hasattr(parts.get("env"), "agent_iter"):
            parts["env"] = _Whole(parts["env"])
        return _rebuild, (type(self.env), parts)


def _rebuild(cls: Any, parts: dict[str, Any]) -> Any:
    env = object.__new__(cls)
    vars(env).update(parts)
    return env


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
