"""What a PettingZoo env doesn't declare, found by playing it. The same on every run."""

import pickle
import random
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import cloudpickle
import numpy as np

from ..core import (
    MAX_PLIES,
    Game,
    InputError,
    State,
    copies_keep_unseen_luck,
    draw,
    draws,
    outline,
    random_walk,
)
from ..user.blame import attempt
from .pettingzoo_copies import layers

_LINES = 16
_PLIES = 4000
"""What one experiment may play in all, so that it costs a moment even in a slow env."""
_COPY = 4
"""What a copy costs, in plies."""
_DEPTH = 6
"""How far into an env's attributes values are told apart."""


def random_games(game: Game) -> Iterator[tuple[Any, bool]]:
    """The last state of each of a few games, and whether it paid anything before its end."""
    for seed in range(_LINES):
        state: Any = game.new_state(seed)
        paid_early = False
        for ply in range(MAX_PLIES):
            if not (legal := state.legal_actions()):
                break
            paid_early = paid_early or any(state.last_rewards)
            state.play(legal[draw(seed, ply) % len(legal)])
        yield state, paid_early


def _looks(state: State) -> str:
    seat = state.to_move()
    return repr((outline(state), None if seat is None else state.observation(seat)))


def takes_turns(game: Game) -> bool:
    """Whether the first move of a round ever has an effect before the second is made."""
    for line in range(_LINES):
        state: Any = game.new_state(line)
        second, before = 1, ""
        for ply in random_walk(state, line):
            if ply % 2 == 0 and (first := state.to_move()) is not None:
                second = 1 - first
                before = repr((second, state.observation(second), state.returns()))
            elif ply % 2:
                after = state.to_move(), state.observation(second), state.returns()
                if repr(after) != before:
                    return True
    return False


def rolls_global_dice(game: Game) -> bool:
    """Whether moves draw on the generator of `random` or `numpy.random`."""
    for line in range(4):
        state = game.new_state(line)
        before = _global_generators()
        deque(random_walk(state, line), maxlen=0)
        if _global_generators() != before:
            return True
    return False


def _global_generators() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


def stores_unseen_luck(game: Game) -> bool:
    """Whether a copy with new dice still holds luck that the seat to move has not been shown."""
    if copies_keep_unseen_luck(game) or _moves_store_luck(game):
        return True
    # That needs starts which look alike. Where they are rare, such a start has to be made.
    starts = {_looks(game.new_state(seed)) for seed in range(64)}
    return len(starts) > 56 and _start_has_an_unseen_part(game)


def _future(state: State, line: int) -> list[Any]:
    """How a copy goes on, with the dice and the moves that `line` gives."""
    twin = state.search_copy(line)
    return [outline(twin) for _ in random_walk(twin, line)]


def _moves_store_luck(game: Game) -> bool:
    """Whether a move rolls dice that show only later, as when it shuffles a deck."""
    plies = 0
    for line in range(200):
        state = game.new_state(line)
        for ply in random_walk(state, line):
            if state.to_move() is None or (ply + line) % 4:
                continue
            one, other = (state.search_copy(draw(line, 2 * ply + k)) for k in (0, 1))
            action = state.legal_actions()[draw(line, ply) % len(state.legal_actions())]
            one.play(action)
            other.play(action)
            plies += 2 * _COPY
            if _looks(one) == _looks(other) and one.to_move() is not None:
                future = _future(one, line)
                plies += 2 * len(future)
                if future != _future(other, line):
                    if _favour_other_moves(one, other):
                        return True
                    plies += _LINES * len(future)
            if plies >= _PLIES:
                return False
    return False


def _favour_other_moves(one: State, other: State) -> bool:
    """Points from past dice help one seat however play goes on. A die that lies ready does not."""
    ends = [[_result(_future(state, line)[-1]) for state in (one, other)] for line in range(_LINES)]
    return any(a > b for a, b in ends) and any(a < b for a, b in ends)


def _result(end: tuple[Any, ...]) -> tuple[int, int]:
    """For the first seat, from an `outline`."""
    _, _, (first, second), winner = end
    return 0 if winner is None else 1 - 2 * winner, first - second


def _start_has_an_unseen_part(game: Game) -> bool:
    """Whether a value from another seed's start can change the future, and nothing in view."""
    plies = 0
    for line in range(_LINES):
        state, donor = (game.new_state(2 * line + k).search_copy(line) for k in (0, 1))
        looks, future = _looks(state), _future(state, line)
        found = attempt("comparing two envs", list, _differences(_parts(state), _parts(donor), ()))
        # In a mixed order, so that a large board in plain view does not use up the experiment.
        for number in np.argsort(draws(line, np.arange(len(found)))):
            path, value = found[number]
            twin = state.search_copy(line)
            with suppress(InputError):  # The rules may not allow such a mix.
                attempt("changing a copy", _put, _parts(twin), path, value)
                if _looks(twin) == looks:
                    plies += len(future)
                    if _future(twin, line) != future:
                        return True
            if (plies := plies + _COPY) >= _PLIES:
                return False
    return False


def _parts(state: Any) -> list[Any]:
    return [vars(layer) for layer in layers(state.env)]


def _contents(thing: Any) -> Any:
    """What can be indexed and changed in place, or None for a single value."""
    if isinstance(thing, dict | list | deque) or (isinstance(thing, np.ndarray) and thing.ndim):
        return thing
    is_value = callable(thing) or hasattr(thing, "agent_iter") or isinstance(thing, random.Random)
    return None if is_value else getattr(thing, "__dict__", None) or None


def _differences(ours: Any, theirs: Any, path: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
    """Each place where `theirs` has another value, with that value."""
    mine, other = _contents(ours), _contents(theirs)
    if mine is not None and type(mine) is type(other) and len(path) < _DEPTH:
        named = isinstance(mine, dict)
        if mine.keys() == other.keys() if named else len(mine) == len(other):
            for key in mine if named else range(len(mine)):
                yield from _differences(mine[key], other[key], (*path, key))
            return
    if not hasattr(ours, "agent_iter") and _bytes(ours) != _bytes(theirs):
        yield path, theirs


def _bytes(value: Any) -> bytes:
    with suppress(Exception):  # What can't be pickled can't be compared either.
        return cloudpickle.dumps(value)
    return b""


def _put(thing: Any, path: tuple[Any, ...], value: Any) -> None:
    for key in path[:-1]:
        thing = _contents(thing)[key]
    _contents(thing)[path[-1]] = value
