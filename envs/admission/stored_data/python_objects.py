"""Reading and rearranging the data of a state that is written in Python.

The hosts for JavaScript and C# do the same for theirs, in `stored.mjs` and `LadderproofHost.cs`.
"""

import copy
import hashlib
import pickle
import random
from array import array
from collections import deque
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from dataclasses import fields
from enum import Enum
from functools import cache, lru_cache, partial
from inspect import isroutine
from types import ModuleType
from typing import Any

import numpy as np

from .tree import FUNCTION_PREFIX, GENERATOR_PREFIX, DataPath, Unordered, text_of_data

GENERATORS = random.Random, np.random.Generator, np.random.RandomState

_REMEMBERED_VALUES = 4096
_DEEPEST = 12
"""Objects that lie deeper than this inside a state are not looked into."""
_SIGNIFICANT_DIGITS = 9
"""Sums of the same numbers in another order may differ beyond this."""


def plain_data(thing: Any) -> Any:
    """Any Python value as a tree of stored data."""
    return _plain(thing, frozenset(), 0)


def _is_game(thing: Any) -> bool:
    """A state may refer to its game, which holds the same for every state."""
    return hasattr(type(thing), "new_state")


def _plain(thing: Any, enclosing: frozenset[int], depth: int) -> Any:
    if thing is None or type(thing) in (int, str, bool):
        return thing
    if _may_be_frozen(type(thing)):
        with suppress(TypeError):  # It can't be hashed, so it holds something that can change.
            if (tree := _frozen_tree(thing)) is not None:
                return tree
    return _uncached(thing, enclosing, depth)


@cache
def _may_be_frozen(cls: type) -> bool:
    frozen_dataclass = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    return frozen_dataclass or issubclass(cls, tuple)


@lru_cache(maxsize=_REMEMBERED_VALUES, typed=True)
def _frozen_tree(thing: Any) -> Any:
    """The tree of a value that can never change, or else None. A deck is mostly such values."""
    names = None if isinstance(thing, tuple) else [field.name for field in fields(thing)]
    parts: Any = thing if names is None else [getattr(thing, name) for name in names]
    for part in parts:
        is_simple = part is None or isinstance(part, int | float | str | Enum)
        if not is_simple and not (_may_be_frozen(type(part)) and _frozen_tree(part) is not None):
            return None
    trees = [*map(plain_data, parts)]
    return trees if names is None else dict(zip(names, trees, strict=True))


def _uncached(thing: Any, enclosing: frozenset[int], depth: int) -> Any:
    if isinstance(thing, float):
        return float(f"{thing:.{_SIGNIFICANT_DIGITS}g}") if np.isfinite(thing) else str(thing)
    if isinstance(thing, np.ndarray | np.generic):
        listed = thing.tolist()
        return listed if thing.dtype.kind in "biu" else _plain(listed, enclosing, depth)
    if isinstance(thing, GENERATORS):
        return f"{GENERATOR_PREFIX}{_digest(thing)}>"
    if id(thing) in enclosing or depth > _DEEPEST or _is_game(thing):
        return None
    inside = enclosing | {id(thing)}
    if isinstance(thing, Set):
        return Unordered.of(_plain(member, inside, depth + 1) for member in thing)
    if isinstance(thing, list | tuple | deque | bytes | bytearray | array):
        return [_plain(item, inside, depth + 1) for item in thing]
    if (entries := _entries(thing)) is not None:
        return {str(key): _plain(value, inside, depth + 1) for key, value in entries.items()}
    if isinstance(thing, Enum | str | int):
        return str(thing)
    if callable(thing):
        held = text_of_data(_plain(_held_by(thing), inside, depth + 1))
        return f"{FUNCTION_PREFIX}{_digest(held)}>"
    return None if isinstance(thing, ModuleType) else f"<{type(thing).__name__} {_digest(thing)}>"


def _held_by(function: Any) -> list[Any]:
    """What a closure, a bound method or a partial function carries with it."""
    held = [getattr(function, name, None) for name in ("__self__", "__defaults__", "args")]
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # The cell is empty.
            held.append(cell.cell_contents)
    return [] if isinstance(function, type) else held


def _digest(thing: Any) -> str:
    with suppress(Exception):  # What can't be pickled can't be compared either.
        return hashlib.blake2b(pickle.dumps(thing), digest_size=4).hexdigest()
    return ""


def _entries(thing: Any) -> Mapping[Any, Any] | None:
    """A map's entries or an object's attributes. None for what has no parts of its own."""
    if isinstance(thing, Mapping):
        return thing
    if isroutine(thing) or isinstance(thing, type | partial | Enum | ModuleType | str | int):
        return None
    slots = [name for base in type(thing).__mro__ for name in _slot_names(base)]
    attributes = {name: getattr(thing, name) for name in slots if hasattr(thing, name)}
    return attributes | getattr(thing, "__dict__", {}) or None


def _slot_names(cls: type) -> list[str]:
    slots = vars(cls).get("__slots__", ())
    return [name for name in ([slots] if isinstance(slots, str) else slots) if name[:2] != "__"]


def _deep_copy(thing: Any) -> Any:
    games = filter(_is_game, (_entries(thing) or {}).values())
    return copy.deepcopy(thing, {id(game): game for game in games})


def with_part_replaced(
    thing: Any, donor: Any, path: DataPath, exact_copy: Callable[[Any], Any] = _deep_copy
) -> Any:
    """An exact copy of `thing` that holds a copy of the donor's part at `path`."""
    if not path:
        return exact_copy(thing)
    return _put(exact_copy(thing), thing, path, _deep_copy(part_of(donor, path)))


def part_of(thing: Any, path: DataPath) -> Any:
    """The object itself that lies at a path of stored data."""
    for key in path:
        thing = _child(thing, key)
    return thing


def _own_key(entries: Mapping[Any, Any], key: str | int) -> Any:
    """Stored data has text for every key, whatever the map itself uses."""
    return key if key in entries else {str(own): own for own in entries}[str(key)]


def _child(thing: Any, key: str | int) -> Any:
    if isinstance(key, int):
        return thing[key]
    entries = _entries(thing) or {}
    return entries[_own_key(entries, key)]


def _put(twin: Any, original: Any, path: DataPath, value: Any) -> Any:
    """`twin`, which is a copy of `original`, with `value` at `path`. It is changed in place."""
    key, *rest = path
    if rest:
        value = _put(_child(twin, key), _child(original, key), tuple(rest), value)
    if isinstance(twin, tuple | bytes):
        items = list(twin)
        items[int(key)] = value
        kind: Any = type(twin)
        return kind(*items) if hasattr(twin, "_fields") else kind(items)
    if twin is original:
        raise TypeError("this object is its own copy, so changing it would change the real game")
    if isinstance(key, int):
        twin[key] = value
    elif isinstance(twin, dict):
        twin[_own_key(twin, key)] = value
    else:
        object.__setattr__(twin, key, value)  # This passes a frozen dataclass's guard.
    return twin
