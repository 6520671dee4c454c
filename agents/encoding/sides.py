"""Putting the mover's own entries first in an observation, so that all seats learn from each game.

A *seat list* is a list in an observation that has an item for each seat, such as `players` or
`scores`, with the first seat's first whoever is looking. Another list of that length, such as a
token's `[x, y]`, belongs to nobody. So a list is turned round only if play shows that each of its
items belongs to a seat.

The private tests take `lists`: observed moves whose observations are cut down to one such list.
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
"""Turning must shrink the difference between the seats to less than this fraction."""


class ObservedMove(NamedTuple):
    """One move of a random game that did not end it."""

    seat: int
    views: Sequence[Any]
    """These are all the seats' observations before the move."""
    after: Any
    """This is the mover's observation after the move."""
    scores: Sequence[float]
    """These are all the seats' scores before the move."""


def find_seat_lists(moves: Sequence[ObservedMove]) -> list[KeyPath]:
    """Return the path of each list that `moves` show to have an item for each seat, in order."""
    found, seats = [], len(moves[0].views) if moves else 0
    for keys in lists_in(moves[0].views[0], seats) if seats > 1 else ():
        lists = [
            move._replace(
                views=[_value_at(v, keys) for v in move.views], after=_value_at(move.after, keys)
            )
            for move in moves
        ]
        if (
            all(_is_list_of(seats, view) for each in lists for view in (*each.views, each.after))
            and _has_fixed_order(lists)
            and (_are_the_scores(lists) or _follow_the_mover(lists, seats))
        ):
            found.append(keys)
    return found


def lists_in(value: Any, length: int, keys: Sequence[str] = ()) -> Iterator[KeyPath]:
    """Yield the path of each list of this `length` in the observation `value` and its nested dicts.

    `keys` is the path to `value` itself, and begins each result.
    """
    if _is_list_of(length, value := plain(value)):
        yield [*keys]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from lists_in(item, length, [*keys, key])


def own_first(observation: Any, keys: KeyPath, seat: int, seats: int) -> Any:
    """Return a copy of `observation` in which the list at `keys` begins with the item of `seat`.

    Nothing changes unless there is a list there, with an item for each of so many `seats`.
    """
    value = plain(observation)
    if not keys:
        return _turned(value, seat) if _is_list_of(seats, value) else value
    if isinstance(value, dict) and keys[0] in value:
        return value | {keys[0]: own_first(value[keys[0]], keys[1:], seat, seats)}
    return value


def _turned(items: list[Any], first: int) -> list[Any]:
    """Return the items in their order round the table, from the index `first`."""
    return items[first:] + items[:first]


def _has_fixed_order(lists: Sequence[ObservedMove]) -> bool:
    """Return whether all seats see the list in the same order, and not each with its own first."""
    views = (each.views[:2] for each in lists)
    return sum(_agreement(a, b) - _agreement(a, _turned(b, -1)) for a, b in views) > 0


def _are_the_scores(lists: Sequence[ObservedMove]) -> bool:
    """Return whether the list always equals the seats' scores, which sometimes differ."""
    scores = [[*each.scores] for each in lists]
    return [each.views[0] for each in lists] == scores and any(len({*own}) > 1 for own in scores)


def _follow_the_mover(lists: Sequence[ObservedMove], seats: int) -> bool:
    """Return whether each seat's moves affect its own item as the other seats' affect theirs.

    Each effect is averaged by the seat that moved and by the item that it changed. Where a seat
    differs from the first beyond chance, the two must be nearly alike once its items are turned.
    """
    effects = [[*map(_effects, each.views[each.seat], each.after)] for each in lists]
    kinds = sorted({kind for items in effects for item in items for kind in item})
    table = np.array([[[item[kind] for kind in kinds] for item in items] for items in effects])
    movers = np.array([each.seat for each in lists])
    first, *others = (table[movers == seat] for seat in range(seats))  # (moves, items, kinds)
    if min(map(len, (first, *others))) < _MIN_MOVES_PER_SEAT:
        return False
    gap_as_given = gap_once_turned = 0.0
    for seat, other in enumerate(others, 1):
        as_given = np.abs(first.mean(axis=0) - other.mean(axis=0))
        once_turned = np.abs(first.mean(axis=0) - np.roll(other.mean(axis=0), -seat, axis=0))
        error = table.std(axis=0) * math.sqrt(1 / len(first) + 1 / len(other))
        significant = (as_given > _STANDARD_ERRORS * error).any(axis=0)
        gap_as_given += as_given[:, significant].sum()
        gap_once_turned += once_turned[:, significant].sum()
    return bool(gap_once_turned < _CLEARLY_CLOSER * gap_as_given)


def _effects(before: Any, after: Any, place: str = "") -> Counter[tuple[str, str]]:
    """Return a count of 1 for each (path, effect) that a move had on one item of a list.

    `before` and `after` are that item around the move, and `place` begins each path. An effect is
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


def _is_list_of(length: int, value: Any) -> bool:
    """Return whether `value` is a list of this length."""
    return isinstance(value, list) and len(value) == length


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
