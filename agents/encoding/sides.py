"""Putting the mover's own side first, so that both seats learn from each game.

Observations often hold a pair, such as `players` or `scores`, that has the first seat first
whoever is looking.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from .layout import plain

Way = list[str]
"""The way to a place in an observation, through dicts."""


def find_pairs(mine: Sequence[Any], theirs: Sequence[Any]) -> list[Way]:
    """From both seats' views of the same positions."""
    if not len(mine):
        return []
    found = []
    for keys in _pairs_in(mine[0], []):
        pairs = [
            (_at(one, keys), _at(other, keys)) for one, other in zip(mine, theirs, strict=True)
        ]
        if (
            all(_is_pair(a) and _is_pair(b) for a, b in pairs)
            and sum(_agreement(a, b) - _agreement(a, b[::-1]) for a, b in pairs) > 0
        ):
            found.append(keys)
    return found


def turned(observation: Any, keys: Way) -> Any:
    """With the pair at `keys` the other way round."""
    value = plain(observation)
    if not keys:
        return value[::-1] if _is_pair(value) else value
    if isinstance(value, dict) and keys[0] in value:
        return value | {keys[0]: turned(value[keys[0]], keys[1:])}
    return value


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2


def _pairs_in(value: Any, keys: Way) -> Iterator[Way]:
    if _is_pair(value := plain(value)):
        yield keys
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _pairs_in(item, [*keys, key])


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
