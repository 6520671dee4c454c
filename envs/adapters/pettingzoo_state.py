"""One game in a PettingZoo env. Any failure of a call into the env becomes an `InputError`."""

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
from .pettingzoo_copies import ExactlyCopied, copy_env, layers

WINNER, REDRAW = "ladderproof_winner", "ladderproof_redraw"
"""An env may add these methods. The prefix keeps an env from having one by accident."""
_BOOKKEEPING = ("rewards", "_cumulative_rewards", "terminations", "truncations")
"""Every env has these attributes. Agents are given them besides their observations."""


def added_method(env: Any, name: str) -> Any:
    """Return the method of this name that the env or one of its wrappers has, or None."""
    return next((getattr(layer, name) for layer in layers(env) if hasattr(layer, name)), None)


class PettingZooState(LibraryState):
    """A game in progress in an env of its own. `last_rewards` are those of the latest move."""

    def __init__(self, game: Any, env: Any, seed: int) -> None:
        """Reset the env with `seed`, to start a game."""
        self.game, self.env = game, env
        self._returns = self.last_rewards = (0.0, 0.0)
        attempt("reset()", self._reset, seed)

    def _reset(self, seed: int) -> None:
        """Reset the env, and read whose turn it is."""
        self._restore_go_board_size()
        self.env.reset(seed=seed % 2**32)  # Envs that seed NumPy's RandomState take no more.
        self._read_turn()

    def _restore_go_board_size(self) -> None:
        """In a Go env, set the board size that all Go envs share as a global back to this one's."""
        if self.game.is_go:
            from pettingzoo.classic.go import go_base

            if (env := self.env.unwrapped)._N != go_base.N:
                env._overwrite_go_global_variables(env._N)

    def _bad_answer(self, what: str, given: Any, fix: str) -> InputError:
        """Return the error that the env's `what` is the unusable `given`. `fix` is advice."""
        return InputError(f"{self.game.name}: {what} is {reprlib.repr(given)}: {fix}")

    def _read_turn(self) -> None:
        """Store the seat to move and its legal actions, or raise `InputError`."""
        env = self.env
        agent, agents = env.agent_selection, env.agents
        if agent not in self.game.seats and not all(map(self._is_done, agents)):
            raise self._bad_answer("agent_selection", agent, f"set it to one of {self.game.seats}")
        if agent not in agents or self._is_done(agent):
            self._seat, self._legal = None, []
            return
        seen = env.observe(agent)
        mask = seen.get("action_mask") if isinstance(seen, Mapping) else None
        mask = env.infos[agent].get("action_mask") if mask is None else mask
        space = env.action_space(agent)
        offered = (
            np.arange(space.n) if mask is None else self._unmasked_actions(agent, mask, space.n)
        )
        self._seat, self._legal = self.game.seats.index(agent), (offered + space.start).tolist()
        if not self._legal:
            raise InputError(f"{self.game.name}: {agent} is to move, and its action mask is empty")

    def _is_done(self, agent: Any) -> bool:
        """Return whether the game has ended, or been cut short, for this agent."""
        return self.env.terminations[agent] or self.env.truncations[agent]

    def _unmasked_actions(self, agent: Any, mask: Any, actions: int) -> np.ndarray:
        """Return the indices that `agent`'s `mask` allows, out of a total of `actions` actions.

        Raise `InputError` if the mask is malformed.
        """
        with suppress(TypeError, ValueError):
            flags = np.asarray(mask, float)
            marked = np.flatnonzero(flags)
            if flags.ndim and (flags.ravel()[marked] > 0).all() and (marked < actions).all():
                return marked
        fix = f"give a 0 or a 1 for each of its {actions} actions"
        raise self._bad_answer(f"{agent}'s action mask", mask, fix)

    def play(self, action: int) -> None:
        """Step the env with an action. Raise `ValueError` if the action is not legal."""
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        attempt("step({})", self._step, action)

    def _step(self, action: int) -> None:
        """Step the env, add its rewards to the returns, and read whose turn it is."""
        self._restore_go_board_size()
        self.env.step(action)
        first, second = self.last_rewards = tuple(map(self._reward, self.game.seats))
        self._returns = self._returns[0] + first, self._returns[1] + second
        self._read_turn()

    def _reward(self, agent: Any) -> float:
        """Return the agent's reward for the latest move, or raise `InputError`."""
        rewards = self.env.rewards
        with suppress(AttributeError, TypeError, ValueError, OverflowError):
            if math.isfinite(reward := float(rewards.get(agent, 0))):
                return reward
        raise self._bad_answer("rewards", rewards, "make it a dict from agents to finite numbers")

    def returns(self) -> Sequence[float]:
        """Return the sum of each seat's rewards so far."""
        return self._returns

    def winner(self) -> int | None:
        """Return the winner that the env names, or else the seat with the higher return."""
        if self._seat is not None or not self.game.names_winner:
            return super().winner()
        return attempt(f"{WINNER}()", self._named_winner)

    def _named_winner(self) -> int | None:
        """Return the seat of the agent that the env's `ladderproof_winner` names, or None."""
        agent, seats = added_method(self.env, WINNER)(), self.game.seats
        if agent is not None and agent not in seats:
            fix = f"return {seats[0]!r} or {seats[1]!r}, or None for a draw"
            raise self._bad_answer(f"{WINNER}()", agent, fix)
        return None if agent is None else seats.index(agent)

    def observation(self, seat: int) -> Any:
        """Return what `seat` sees, as JSON data."""
        return _as_json_data(self._raw_observation(seat))

    def tensor(self, seat: int) -> Any:
        """Return what `seat` sees, as a network's input: an array, or a dict of arrays."""
        return _as_arrays(self._raw_observation(seat))

    def network_view(self, seat: int) -> Any:
        """Return the seat's observation for a network: a flat array, or else JSON data."""
        seen = self._raw_observation(seat)
        return seen.flatten() if isinstance(seen, np.ndarray) else _as_json_data(seen)

    def _raw_observation(self, seat: int) -> Any:
        """Return the env's own observation for the seat, without its action mask."""
        self._restore_go_board_size()
        seen = attempt("observe({})", lambda agent: self.env.observe(agent), self.game.seats[seat])
        return seen.get("observation", seen) if isinstance(seen, Mapping) else seen

    def search_copy(self, seed: int) -> "PettingZooState":
        """Return a copy for a player to look ahead in, with random generators seeded from `seed`.

        If the env has a `ladderproof_redraw` method, that is called to resample the copy's secrets.
        """
        duplicate = object.__new__(PettingZooState)
        vars(duplicate).update(vars(self), env=attempt("copying the env", copy_env, self.env, seed))
        if self.game.copies_itself:
            attempt(f"{REDRAW}(seed)", added_method(duplicate.env, REDRAW), seed % 2**32)
        return duplicate

    def stored_data(self) -> Any:
        """Return the unwrapped env's attributes as plain data, for the checks on leaked secrets.

        Those in `_BOOKKEEPING` are left out.
        """
        data = attempt("reading the env", plain_data, self.env.unwrapped)
        return {key: value for key, value in (data or {}).items() if key not in _BOOKKEEPING}

    def with_part_of(self, donor: Any, path: DataPath) -> "PettingZooState":
        """Return a copy of this state in which one value is taken from the other state `donor`.

        `path` holds the keys and indices that lead to that value in `stored_data`.
        """
        duplicate = object.__new__(PettingZooState)
        vars(duplicate).update(
            vars(self), env=attempt("copying the env", copy.deepcopy, ExactlyCopied(self.env))
        )
        envs = self.env.unwrapped, donor.env.unwrapped
        attempt(
            "changing a copy", with_part_replaced, *envs, path, lambda _: duplicate.env.unwrapped
        )
        attempt("observing a copy", duplicate._read_turn)
        return duplicate

    def __getstate__(self) -> dict[str, Any]:
        """Return the attributes to pickle, with the env held so that it keeps its game."""
        return vars(self) | {"env": ExactlyCopied(self.env)}


def _as_json_data(value: Any) -> Any:
    """Return an observation with lists in place of its arrays and tuples, and text for its keys."""
    if isinstance(value, Mapping):
        return {str(key): _as_json_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json_data(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _as_arrays(value: Any) -> Any:
    """Return an observation as a float32 array or a dict of them, or None if not numeric."""
    if isinstance(value, Mapping):
        return {str(key): _as_arrays(item) for key, item in value.items()}
    with suppress(TypeError, ValueError):
        return None if value is None else np.asarray(value, np.float32)
    return None
