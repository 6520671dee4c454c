"""Putting the mover's own side first in an observation, so that both seats learn from each game.

A pair is a list of two in an observation, and its items are its halves. Many, such as `players` or
`scores`, have the first seat first whoever is looking. Others, such as a token's `[x, y]`, belong
to nobody. So a pair is swapped only if play shows that each of its halves belongs to a seat.

The private tests take `pairs`: observed moves whose observations are cut down to one pair.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .layout import leaves, plain

KeyPath = list[str]
"""A place in an observation is given by the keys of the nested dicts that lead to it."""

_STANDARD_ERRORS = 5
"""A difference between the seats counts as evidence from this many standard errors."""
_MIN_MOVES_PER_SEAT = 25
_CLEARLY_CLOSER = 1 / 3
"""Swapping must shrink the difference between the seats to less than this fraction."""


class ObservedMove(NamedTuple):
    """One move of a random game that did not end it."""

    seat: int
    views: Sequence[Any]
    """These are the two seats' observations before the move."""
    after: Any
    """This is the mover's observation after the move."""
    scores: Sequence[float]
    """These are the two seats' scores before the move."""


def find_pairs(moves: Sequence[ObservedMove]) -> list[KeyPath]:
    """Return the path of each pair that `moves` show to be [first seat's, second seat's]."""
    found = []
    for keys in pairs_in(moves[0].views[0]) if moves else ():
        pairs = [
            move._replace(
                views=[_value_at(v, keys) for v in move.views], after=_value_at(move.after, keys)
            )
            for move in moves
        ]
        if (
            all(_is_pair(view) for each in pairs for view in (*each.views, each.after))
            and _has_fixed_order(pairs)
            and (_are_the_scores(pairs) or _follow_the_mover(pairs))
        ):
            found.append(keys)
    return found


def pairs_in(value: Any, keys: Sequence[str] = ()) -> Iterator[KeyPath]:
    """Yield the path of each list of two in the observation `value` and in its nested dicts.

    `keys` is the path to `value` itself, and begins each result.
    """
    if _is_pair(value := plain(value)):
        yield [*keys]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from pairs_in(item, [*keys, key])


def swap_pair(observation: Any, keys: KeyPath) -> Any:
    """Return a copy of `observation` with the halves of the pair at `keys` swapped, if it is
    there.
    """
    value = plain(observation)
    if not keys:
        return value[::-1] if _is_pair(value) else value
    if isinstance(value, dict) and keys[0] in value:
        return value | {keys[0]: swap_pair(value[keys[0]], keys[1:])}
    return value


def _has_fixed_order(pairs: Sequence[ObservedMove]) -> bool:
    """Return whether both seats see the pair in the same order, and not each with its own first."""
    views = (each.views for each in pairs)
    return sum(_agreement(a, b) - _agreement(a, b[::-1]) for a, b in views) > 0


def _are_the_scores(pairs: Sequence[ObservedMove]) -> bool:
    """Return whether the pair always equals the two seats' scores, which sometimes differ."""
    scores = [[*each.scores] for each in pairs]
    return [each.views[0] for each in pairs] == scores and any(a != b for a, b in scores)


def _follow_the_mover(pairs: Sequence[ObservedMove]) -> bool:
    """Return whether each seat's moves affect its own half as the other seat's affect the other.

    Each effect is averaged by the seat that moved and by the half that it changed. Where the seats
    differ beyond chance, they must be nearly alike once the second seat's halves are swapped.
    """
    effects = [
        [_effects(each.views[each.seat][half], each.after[half]) for half in (0, 1)]
        for each in pairs
    ]
    kinds = sorted({kind for halves in effects for half in halves for kind in half})
    table = np.array([[[half[kind] for kind in kinds] for half in halves] for halves in effects])
    seats = np.array([each.seat for each in pairs])
    first, second = table[seats == 0], table[seats == 1]  # Each is (moves, halves, kinds).
    if min(len(first), len(second)) < _MIN_MOVES_PER_SEAT:
        return False
    unswapped = np.abs(first.mean(axis=0) - second.mean(axis=0))
    swapped = np.abs(first.mean(axis=0) - second.mean(axis=0)[::-1])
    error = table.std(axis=0) * math.sqrt(1 / len(first) + 1 / len(second))
    significant = (unswapped > _STANDARD_ERRORS * error).any(axis=0)
    return bool(swapped[:, significant].sum() < _CLEARLY_CLOSER * unswapped[:, significant].sum())


def _effects(before: Any, after: Any, place: str = "") -> Counter[tuple[str, str]]:
    """Return a count of 1 for each (path, effect) that a move had on one half of a pair.

    `before` and `after` are that half around the move, and `place` begins each path. An effect is
    "changed", "rose", "fell" or "shown". The last counts since a seat sees only its own hand.
    """
    before, after = plain(before), plain(after)
    if isinstance(before, dict) and isinstance(after, dict):
        inner = (_effects(before.get(k), after.get(k), f"{place}/{k}") for k in before | after)
        return sum(inner, Counter())
    old, new = [*leaves(before)], [*leaves(after)]
    gain = sum(n for n in new if not isinstance(n, str))
    gain -= sum(n for n in old if not isinstance(n, str))
    kinds = {"shown": bool(old), "changed": old != new, "rose": gain > 0, "fell": gain < 0}
    return Counter((place, kind) for kind, happened in kinds.items() if happened)


def _is_pair(value: Any) -> bool:
    """Return whether `value` is a list of two."""
    return isinstance(value, list) and len(value) == 2


def _value_at(value: Any, keys: KeyPath) -> Any:
    """Return the part of an observation at the path `keys`, or None if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value := plain(value), dict) else None
    return plain(value)


def _agreement(one: Any, other: Any) -> int:
    """Return the number of places at which two pieces of JSON data hold the same value."""
    one, other = plain(one), plain(other)
    if isinstance(one, dict) and isinstance(other, dict):
        return sum(_agreement(one[key], other[key]) for key in one.keys() & other.keys())
    if isinstance(one, list) and isinstance(other, list):
        return sum(map(_agreement, one, other))
    return int(type(one) is type(other) and one == other)
