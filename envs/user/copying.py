"""Copies of a user's state for search, in which no die can be foreseen."""

import copy
import pickle
import random
from typing import Any

import numpy as np

from ..core import Game, draw, random_walk

_GENERATORS = random.Random, np.random.Generator, np.random.RandomState


def copy_with_new_dice(state: Any, seed: int) -> Any:
    """A deep copy in which every random generator, however deep it lies, starts afresh."""
    # The state's own are never copied, which is slow. The rest turn up in the copier's memo.
    own = [
        value for value in getattr(state, "__dict__", {}).values() if isinstance(value, _GENERATORS)
    ]
    fresh = {id(old): _fresh(old, draw(seed, number)) for number, old in enumerate(own)}
    memo = dict(fresh)
    twin = copy.deepcopy(state, memo)
    deeper = [new for key, new in memo.items() if isinstance(new, _GENERATORS) and key not in fresh]
    for number, generator in enumerate(deeper, len(own)):
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(draw(seed, number)).state
        else:
            generator.seed(draw(seed, number) % 2**32)
    return twin


def _fresh(generator: Any, seed: int) -> Any:
    if isinstance(generator, np.random.Generator):
        return np.random.default_rng(seed)
    return type(generator)(seed % 2**32)


def rolls_as_it_goes(game: Game) -> bool:
    """Whether moves draw on a generator that the state holds."""

    def positions(state: Any) -> list[bytes]:
        memo: dict[int, Any] = {}
        copy.deepcopy(state, memo)
        return [pickle.dumps(each) for each in memo.values() if isinstance(each, _GENERATORS)]

    for line in range(4):
        state = game.new_state(line)
        before = positions(state)
        for _ in random_walk(state, line):
            pass
        if positions(state) != before:
            return True
    return False
