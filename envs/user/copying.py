"""Copies of a user's state for search, in which no die can be foreseen."""

import copy
import random
import re
from collections.abc import MutableSequence, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..admission import GENERATORS, part_of
from ..core import InputError, derive, draw


def copy_with_new_dice(state: Any, seed: int) -> Any:
    """A deep copy in which every random generator, however deep it lies, starts afresh."""
    # The state's own are never copied, which is slow. The rest turn up in the copier's memo.
    own = [
        value for value in getattr(state, "__dict__", {}).values() if isinstance(value, GENERATORS)
    ]
    fresh = {id(old): _fresh(old, draw(seed, number)) for number, old in enumerate(own)}
    memo = dict(fresh)
    twin = copy.deepcopy(state, memo)
    deeper = [new for key, new in memo.items() if isinstance(new, GENERATORS) and key not in fresh]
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


def shuffle_face_down(state: Any, names: Sequence[str], seed: int) -> None:
    """Pool the lists that a game's `face_down` names, shuffle them, and deal them back in place.

    In a name such as `hands[other]`, `other` is the seat that is not to move.
    """
    if (seat := state.to_move()) is None:
        return
    piles = [_named_list(state, name, 1 - seat) for name in names]
    pool = [card for pile in piles for card in pile]
    random.Random(derive(seed, "face down")).shuffle(pool)
    for pile in piles:
        for place in range(len(pile)):
            pile[place] = pool.pop()


def _named_list(state: Any, name: str, other_seat: int) -> MutableSequence[Any]:
    keys = re.findall(r"\w+", name)
    path = (other_seat if key == "other" else int(key) if key.isdecimal() else key for key in keys)
    with suppress(LookupError, TypeError):
        if isinstance(found := part_of(state, tuple(path)), MutableSequence):
            return found
    raise InputError(
        f"face_down: the state has no list {name}: name its attributes that are lists, such as "
        '["deck", "hands[other]"], or write a search_copy(seed) instead'
    )
