"""One game in a PettingZoo env. Every call into the env is an `attempt`."""

import copy
import math
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..admission import DataPath, plain_data, with_part_replaced
from ..core import InputError
from ..user.blame import attempt
from .library import LibraryState
from .pettingzoo_copies import Whole, copy_env, layers

WINNER, REDRAW = "ladderproof_winner", "ladderproof_redraw"
"""Methods that an env may add. The prefix keeps an env from having one by accident."""
_BOOKKEEPING = ("rewards", "_cumulative_rewards", "terminations", "truncations")
"""What PettingZoo has every env keep, and tells each agent apart from its observation."""


def added_method(env: Any, name: str) -> Any:
    """The env's method of this name, under whichever wrapper, or None."""
    return next((getattr(layer, name) for layer in layers(env) if hasattr(layer, name)), None)


class PettingZooState(LibraryState):
    def __init__(self, game: Any, env: Any, seed: int) -> None:
        self.game, self.env = game, env
        self._paid = self.last_rewards = (0.0, 0.0)
        attempt("reset()", self._reset, seed)

    def _reset(self, seed: int) -> None:
        self._claim_module_globals()
        self.env.reset(seed=seed % 2**32)  # Envs that seed NumPy's RandomState take no more.
        self._settle()

    def _claim_module_globals(self) -> None:
        """PettingZoo's Go keeps its board's size in a module, where the newest env has set it."""
        if self.game.is_go:
            from pettingzoo.classic.go import go_base

            if (env := self.env.unwrapped)._N != go_base.N:
                env._overwrite_go_global_variables(env._N)

    def _nonsense(self, what: str, given: Any, fix: str) -> InputError:
        return InputError(f"{self.game.name}: {what} is {reprlib.repr(given)}: {fix}")

    def _settle(self) -> None:
        env = self.env
        agent, agents = env.agent_selection, env.agents
        if agent not in self.game.seats and not all(map(self._is_done, agents)):
            raise self._nonsense("agent_selection", agent, f"set it to one of {self.game.seats}")
        if agent not in agents or self._is_done(agent):
            self._seat, self._legal = None, []
            return
        seen = env.observe(agent)
        mask = seen.get("action_mask") if isinstance(seen, Mapping) else None
        mask = env.infos[agent].get("action_mask") if mask is None else mask
        space = env.action_space(agent)
        offered = np.arange(space.n) if mask is None else self._marked(agent, mask, space.n)
        self._seat, self._legal = self.game.seats.index(agent), (offered + space.start).tolist()
        if not self._legal:
            raise InputError(f"{self.game.name}: {agent} is to move, and its action mask is empty")

    def _is_done(self, agent: Any) -> bool:
        return self.env.terminations[agent] or self.env.truncations[agent]

    def _marked(self, agent: Any, mask: Any, actions: int) -> np.ndarray:
        with suppress(TypeError, ValueError):
            flags = np.asarray(mask, float)
            marked = np.flatnonzero(flags)
            if flags.ndim and (flags.ravel()[marked] > 0).all() and (marked < actions).all():
                return marked
        fix = f"give a 0 or a 1 for each of its {actions} actions"
        raise self._nonsense(f"{agent}'s action mask", mask, fix)

    def play(self, action: int) -> None:
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        attempt("step({})", self._step, action)

    def _step(self, action: int) -> None:
        self._claim_module_globals()
        self.env.step(action)
        first, second = self.last_rewards = tuple(map(self._reward, self.game.seats))
        self._paid = self._paid[0] + first, self._paid[1] + second
        self._settle()

    def _reward(self, agent: Any) -> float:
        rewards = self.env.rewards
        with suppress(AttributeError, TypeError, ValueError, OverflowError):
            if math.isfinite(reward := float(rewards.get(agent, 0))):
                return reward
        raise self._nonsense("rewards", rewards, "make it a dict from agents to finite numbers")

    def returns(self) -> Sequence[float]:
        return self._paid

    def winner(self) -> int | None:
        if self._seat is not None or not self.game.names_winner:
            return super().winner()
        return attempt(f"{WINNER}()", self._named_winner)

    def _named_winner(self) -> int | None:
        agent, seats = added_method(self.env, WINNER)(), self.game.seats
        if agent is not None and agent not in seats:
            fix = f"return {seats[0]!r} or {seats[1]!r}, or None for a draw"
            raise self._nonsense(f"{WINNER}()", agent, fix)
        return None if agent is None else seats.index(agent)

    def observation(self, seat: int) -> Any:
        return _plain(self._seen(seat))

    def tensor(self, seat: int) -> Any:
        """What `seat` sees, as a network's input: an array, or a dict of them."""
        return _arrays(self._seen(seat))

    def network_view(self, seat: int) -> Any:
        seen = self._seen(seat)
        return seen.flatten() if isinstance(seen, np.ndarray) else _plain(seen)

    def _seen(self, seat: int) -> Any:
        self._claim_module_globals()
        seen = attempt("observe({})", lambda agent: self.env.observe(agent), self.game.seats[seat])
        return seen.get("observation", seen) if isinstance(seen, Mapping) else seen

    def search_copy(self, seed: int) -> "PettingZooState":
        twin = object.__new__(PettingZooState)
        vars(twin).update(vars(self), env=attempt("copying the env", copy_env, self.env, seed))
        if self.game.copies_itself:
            attempt(f"{REDRAW}(seed)", added_method(twin.env, REDRAW), seed % 2**32)
        return twin

    def stored_data(self) -> Any:
        """The env's attributes. Those of its wrappers are left to the other experiments."""
        data = attempt("reading the env", plain_data, self.env.unwrapped)
        return {key: value for key, value in (data or {}).items() if key not in _BOOKKEEPING}

    def with_part_of(self, donor: Any, path: DataPath) -> "PettingZooState":
        twin = object.__new__(PettingZooState)
        vars(twin).update(
            vars(self), env=attempt("copying the env", copy.deepcopy, Whole(self.env))
        )
        envs = self.env.unwrapped, donor.env.unwrapped
        attempt("changing a copy", with_part_replaced, *envs, path, lambda _: twin.env.unwrapped)
        attempt("observing a copy", twin._settle)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"env": Whole(self.env)}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _arrays(value: Any) -> Any:
    """None stands for what is not numbers."""
    if isinstance(value, Mapping):
        return {str(key): _arrays(item) for key, item in value.items()}
    with suppress(TypeError, ValueError):
        return None if value is None else np.asarray(value, np.float32)
    return None
