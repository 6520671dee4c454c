"""One game in a PettingZoo env. Any failure of a call into the env becomes an `InputError`."""

import copy
import math
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import add
from typing import Any

import numpy as np

from ..admission import DataPath, plain_data, with_part_replaced
from ..core import InputError, Winner, guessed_choice
from ..user.answers import SEAT_LISTS
from ..user.blame import attempt
from ..user.in_turn import seat_parameter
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
    """A game in progress in an env of its own. `last_rewards` are those of the latest move.

    In a game with simultaneous moves, every agent that is still playing chooses in each round. The
    choices are held back here, and the env hears none of them until the last has been made.
    """

    def __init__(self, game: Any, env: Any, seed: int) -> None:
        """Reset the env with `seed`, to start a game."""
        self.game, self.env = game, env
        self._returns = self.last_rewards = (0.0,) * game.seats
        self._chosen: dict[int, int] = {}
        """This has the pending choices by seat. Copies share it, so it is only ever replaced."""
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
        seat = self._selected_seat()
        if seat is not None and self.game.simultaneous:
            seat = next(each for each in self.live_seats() if each not in self._chosen)
        self._seat, self._legal = seat, [] if seat is None else self._legal_actions_of(seat)

    def _selected_seat(self) -> int | None:
        """Return the seat whose action the env waits for, or None if the game is over.

        An agent that is done gets one more turn, in which it must be stepped with None. Those steps
        are made here. Raise `InputError` if the env selects no agent that could move.
        """
        env, known = self.env, self.game.agents
        for _ in range(len(known) + 1):
            agent = env.agent_selection
            if agent in known and agent in env.agents and not self._is_done(agent):
                return known.index(agent)
            if not self.live_seats() or (agent in known and self.game.ends_with_first_agent):
                return None
            if agent not in env.agents:
                playing = [known[seat] for seat in self.live_seats()]
                raise self._bad_answer("agent_selection", agent, f"set it to one of {playing}")
            attempt("step(None), for an agent that is done,", env.step, None)
        raise InputError(
            f"{self.game.name}: {env.agent_selection} is done, and is still selected after "
            "step(None): for such an agent, let step call  self._was_dead_step(action)"
        )

    def live_seats(self) -> list[int]:
        """Return the seats whose agents are still playing, in rising order."""
        present = self.env.agents
        return [
            seat
            for seat, agent in enumerate(self.game.agents)
            if agent in present and not self._is_done(agent)
        ]

    def _legal_actions_of(self, seat: int) -> list[int]:
        """Return the actions of a seat that must choose, or raise `InputError` if it has none."""
        if legal := self.offered_actions(seat):
            return legal
        agent = self.game.agents[seat]
        raise InputError(f"{self.game.name}: {agent} is to move, and its action mask is empty")

    def offered_actions(self, seat: int) -> list[int]:
        """Return the actions that a seat's mask allows, or all of them if it has no mask."""
        env, agent = self.env, self.game.agents[seat]
        seen = env.observe(agent)
        mask = seen.get("action_mask") if isinstance(seen, Mapping) else None
        mask = env.infos[agent].get("action_mask") if mask is None else mask
        space = env.action_space(agent)
        offered = (
            np.arange(space.n) if mask is None else self._unmasked_actions(agent, mask, space.n)
        )
        return (offered + space.start).tolist()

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
        """Make the mover's move, or hold it back. Raise `ValueError` if it is not legal."""
        if action not in self._legal:
            raise ValueError(f"action {action!r} is not legal here")
        attempt("step({})", self._step, action)

    def _step(self, action: int) -> None:
        """Pass the action on, unless other seats have yet to choose, and read whose turn it is."""
        assert self._seat is not None
        self._restore_go_board_size()
        self.last_rewards = (0.0,) * self.game.seats
        if not self.game.simultaneous:
            self._step_env(action)
        else:
            self._chosen = {**self._chosen, self._seat: action}
            if self._chosen.keys() >= {*self.live_seats()}:
                self._play_round()
        self._read_turn()

    def _play_round(self) -> None:
        """Give the env every seat's choice, in whatever order it selects the agents."""
        chosen, self._chosen = {**self._chosen}, {}
        while chosen and (seat := self._selected_seat()) in chosen:
            self._step_env(chosen.pop(seat))
        if chosen.keys() & {*self.live_seats()}:
            fix = "in an env that is_parallelizable, select each agent once in every cycle"
            raise self._bad_answer("agent_selection", self.env.agent_selection, fix)

    def _step_env(self, action: int) -> None:
        """Step the env for its selected agent, and add up the rewards that it pays."""
        self.env.step(action)
        rewards = [*map(self._reward, self.game.agents)]
        self.last_rewards = tuple(map(add, self.last_rewards, rewards))
        self._returns = tuple(map(add, self._returns, rewards))

    def pending_choices(self) -> int:
        """Return how many seats have chosen, and wait for the others that choose with them."""
        return len(self._chosen)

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

    def winner(self) -> Winner:
        """Return the winners that the env names, or else those that its returns decide."""
        if self._seat is not None or not self.game.names_winner:
            return super().winner()
        return attempt(f"{WINNER}()", self._named_winner)

    def _named_winner(self) -> Winner:
        """Return the seats of the agent or agents that the env's `ladderproof_winner` names."""
        given, agents = added_method(self.env, WINNER)(), self.game.agents
        if given is None:
            return None
        named = given if isinstance(given, SEAT_LISTS) and given not in agents else [given]
        if not all(agent in agents for agent in named):
            fix = f"return {' or '.join(map(repr, agents))}, a list of them, or None if nobody won"
            raise self._bad_answer(f"{WINNER}()", given, fix)
        return self.game.seating.winner_among(map(agents.index, named))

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
        """Return the env's own observation for the seat, without its action mask.

        An env need not show anything to an agent that has left the game, so that one sees None.
        """
        self._restore_go_board_size()
        agent = self.game.agents[seat]
        if not self.game.ends_with_first_agent and agent not in self.env.agents:
            return None
        seen = attempt("observe({})", lambda agent: self.env.observe(agent), agent)
        return seen.get("observation", seen) if isinstance(seen, Mapping) else seen

    def search_copy(self, seed: int) -> "PettingZooState":
        """Return a copy for a player to look ahead in, with random generators seeded from `seed`.

        If the env has a `ladderproof_redraw` method, that is called to resample the copy's secrets.
        In a round, the copy holds a guess at every other seat's choice, and no real one.
        """
        duplicate = object.__new__(PettingZooState)
        vars(duplicate).update(vars(self), env=attempt("copying the env", copy_env, self.env, seed))
        if self.game.copies_itself:
            attempt(f"{REDRAW}(seed)", duplicate._redraw, seed % 2**32)
        if self.game.simultaneous and self._seat is not None:
            attempt("observing a copy", duplicate._guess_choices, seed)
        return duplicate

    def _redraw(self, seed: int) -> None:
        """Call the env's `ladderproof_redraw`, with the agent to move if it asks for that.

        A parallel env can't be asked for observations, so it returns its new ones, and its infos.
        """
        redraw = added_method(self.env, REDRAW)
        takes_agent, needs_agent = seat_parameter(redraw, "search_copy")
        is_told = needs_agent or (takes_agent and self.game.simultaneous)
        answer = redraw(seed, self.game.agents[self._seat or 0]) if is_told else redraw(seed)
        if answer is None or not self.game.is_parallel:
            return
        match answer:
            case [Mapping() as observations, Mapping() as infos]:
                # The wrapper that makes an AEC env of it keeps what `reset` and `step` return.
                wrapper = next(each for each in layers(self.env) if "_observations" in vars(each))
                wrapper._observations = {**wrapper._observations, **observations}
                wrapper.infos = {**wrapper.infos, **infos}
            case _:
                fix = "return the observations and the infos, as reset does"
                raise self._bad_answer(f"{REDRAW}()", answer, fix)

    def _guess_choices(self, seed: int) -> None:
        """Replace the pending choices with a guess for each seat that chooses with the mover."""
        self._chosen = {
            seat: guessed_choice(self._legal_actions_of(seat), seed, seat)
            for seat in self.live_seats()
            if seat != self._seat
        }

    def stored_data(self) -> Any:
        """Return the unwrapped env's attributes as plain data, for the checks on leaked secrets.

        Those in `_BOOKKEEPING` are left out.
        """
        data = attempt("reading the env", plain_data, self.env.unwrapped)
        return {key: value for key, value in (data or {}).items() if key not in _BOOKKEEPING}

    def with_part_of(self, donor: Any, path: DataPath) -> "PettingZooState":
        """Return a copy of this state in which one value is taken from the other state `donor`.

        `path` holds the keys and indices that lead to that value in `stored_data`. Raise
        `InputError` for a parallel env, whose observations would not follow the change.
        """
        if self.game.is_parallel:
            raise InputError(f"{self.game.name} is a parallel env, and can't be observed anew")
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
