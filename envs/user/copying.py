"""Copying a user's Python state for a search player, which must not foresee any luck.

This is the default for a state that has no `search_copy` of its own. A game may list, as
`face_down`, the attributes of its state that the player to move can't see.
"""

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
    """Return a deep copy in which every random generator, however deep it lies, is seeded anew."""
    # Copying a generator is slow, so those in the state's own attributes are replaced instead.
    # Deeper ones are copied, and then found in deepcopy's memo.
    own = [
        value for value in getattr(state, "__dict__", {}).values() if isinstance(value, GENERATORS)
    ]
    fresh = {id(old): _new_generator(old, draw(seed, number)) for number, old in enumerate(own)}
    memo = dict(fresh)
    duplicate = copy.deepcopy(state, memo)
    deeper = [new for key, new in memo.items() if isinstance(new, GENERATORS) and key not in fresh]
    for number, generator in enumerate(deeper, len(own)):
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(draw(seed, number)).state
        else:
            generator.seed(draw(seed, number) % 2**32)
    return duplicate


def _new_generator(generator: Any, seed: int) -> Any:
    """Return a new random generator of the same kind as `generator`, started from `seed`."""
    if isinstance(generator, np.random.Generator):
        return np.random.default_rng(seed)
    return type(generator)(seed % 2**32)


def shuffle_face_down(state: Any, names: Sequence[str], seed: int, others: Sequence[int]) -> None:
    """Pool the items of the state's hidden lists, shuffle them, and refill those lists in place.

    `names` are paths such as `deck` or `hands[other]`, where `other` stands for each of `others`,
    the seats that are not to move. Each list keeps its length.
    """
    piles = [
        _named_list(state, name, seat)
        for name in names
        for seat in (others if "other" in _keys_of(name) else [0])
    ]
    pool = [card for pile in piles for card in pile]
    random.Random(derive(seed, "face down")).shuffle(pool)
    for pile in piles:
        for place in range(len(pile)):
            pile[place] = pool.pop()


def _keys_of(name: str) -> list[str]:
    """Return the words and numbers of a path such as `hands[other]`."""
    return re.findall(r"\w+", name)


def _named_list(state: Any, name: str, other_seat: int) -> MutableSequence[Any]:
    """Return the state's list at a path such as `hands[other]`, or raise `InputError`.

    The word `other` in the path stands for the index `other_seat`.
    """
    keys = _keys_of(name)
    path = (other_seat if key == "other" else int(key) if key.isdecimal() else key for key in keys)
    with suppress(LookupError, TypeError):
        if isinstance(found := part_of(state, tuple(path)), MutableSequence):
            return found
    raise InputError(
        f"face_down: the state has no list {name}: name its attributes that are lists, such as "
        '["deck", "hands[other]"], or write a search_copy(seed) instead'
    )
