"""Putting the mover's own side first, so that both seats learn from each game.

Observations often hold a pair, such as `players` or `scores`, that has the first seat first
whoever is looking. Other lists of two, such as a token's `[x, y]`, belong to nobody. So a pair is
turned round only if play shows that each of its halves belongs to a seat.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .layout import leaves, plain

Way = list[str]
"""The way to a place in an observation, through dicts."""

_SURE = 5
"""A difference between the seats counts as evidence from this many standard errors."""
_CLEARLY_CLOSER = 1 / 3
"""Turned round, the seats may differ by at most this part of what they differ as they are."""


class SeenMove(NamedTuple):
    """One move of a random game that did not end it."""

    seat: int
    views: Sequence[Any]
    """What each seat saw before the move."""
    after: Any
    """What the mover saw after it."""
    scores: Sequence[float]
    """Each seat's score before the move."""


def find_pairs(moves: Sequence[SeenMove]) -> list[Way]:
    """The lists of two that hold one half for each seat, in the same order for both."""
    found = []
    for keys in pairs_in(moves[0].views[0]) if moves else ():
        pairs = [
            move._replace(views=[_at(v, keys) for v in move.views], after=_at(move.after, keys))
            for move in moves
        ]
        if (
            all(_is_pair(view) for each in pairs for view in (*each.views, each.after))
            and _stays_put(pairs)
            and (_are_the_scores(pairs) or _follow_the_mover(pairs))
        ):
            found.append(keys)
    return found


def pairs_in(value: Any, keys: Sequence[str] = ()) -> Iterator[Way]:
    """Every list of two in an observation."""
    if _is_pair(value := plain(value)):
        yield [*keys]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from pairs_in(item, [*keys, key])


def turned(observation: Any, keys: Way) -> Any:
    """With the pair at `keys` the other way round."""
    value = plain(observation)
    if not keys:
        return value[::-1] if _is_pair(value) else value
    if isinstance(value, dict) and keys[0] in value:
        return value | {keys[0]: turned(value[keys[0]], keys[1:])}
    return value


def _stays_put(pairs: Sequence[SeenMove]) -> bool:
    """Whether both seats are shown the pair in the same order, and not each with its own first."""
    views = (each.views for each in pairs)
    return sum(_agreement(a, b) - _agreement(a, b[::-1]) for a, b in views) > 0


def _are_the_scores(pairs: Sequence[SeenMove]) -> bool:
    scores = [[*each.scores] for each in pairs]
    return [each.views[0] for each in pairs] == scores and any(a != b for a, b in scores)


def _follow_the_mover(pairs: Sequence[SeenMove]) -> bool:
    """Whether the second seat's moves do to the second half what the first's do to the first.

    Each effect is averaged by the seat that moved and by the half that it befell. Where the seats
    differ beyond chance, they must be nearly alike once the second seat's halves change places.
    """
    effects = [
        [_effects(each.views[each.seat][half], each.after[half]) for half in (0, 1)]
        for each in pairs
    ]
    kinds = sorted({kind for halves in effects for half in halves for kind in half})
    table = np.array([[[half[kind] for kind in kinds] for half in halves] for halves in effects])
    seats = np.array([each.seat for each in pairs])
    first, second = table[seats == 0], table[seats == 1]  # Each is (moves, halves, kinds).
    if min(len(first), len(second)) < _SURE**2:
        return False
    as_they_are = np.abs(first.mean(axis=0) - second.mean(axis=0))
    turned_round = np.abs(first.mean(axis=0) - second.mean(axis=0)[::-1])
    error = table.std(axis=0) * math.sqrt(1 / len(first) + 1 / len(second))
    telling = (as_they_are > _SURE * error).any(axis=0)
    return bool(turned_round[:, telling].sum() < _CLEARLY_CLOSER * as_they_are[:, telling].sum())


def _effects(before: Any, after: Any, place: str = "") -> Counter[tuple[str, str]]:
    """What a move did to one half of a pair: 1 for each place and kind of effect that it had.

    That a place is shown at all counts too, since a seat sees its own hand and not the other.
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
    return isinstance(value, list) and len(value) == 2


def _at(value: Any, keys: Way) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value := plain(value), dict) else None
    return plain(value)


def _agreement(one: Any, other: Any) -> int:
    """How many of their parts are the same, place by place."""
    one, other = plain(one), plain(other)
    if isinstance(one, dict) and isinstance(other, dict):
        return sum(_agreement(one[key], other[key]) for key in one.keys() & other.keys())
    if isinstance(one, list) and isinstance(other, list):
        return sum(map(_agreement, one, other))
    return int(type(one) is type(other) and one == other)
