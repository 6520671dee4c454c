"""Reading and rearranging the data of a state that is written in Python.

An object's *stored data*, or *tree*, is its contents as plain dicts, lists, numbers and text. A
*path* is a tuple of keys and indices into that tree, and a *part* is what lies at one path.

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
from inspect import isfunction, isroutine
from types import ModuleType
from typing import Any

import numpy as np

from .tree import FUNCTION_PREFIX, GENERATOR_PREFIX, DataPath, Unordered, text_of_data

GENERATORS = random.Random, np.random.Generator, np.random.RandomState

_LEAF_TYPES = frozenset({int, str, bool, type(None)})
"""A value of one of these types is its own tree."""
_REMEMBERED_VALUES = 4096
_MAX_DEPTH = 12
"""Objects that lie deeper than this inside a state are not looked into."""
_SIGNIFICANT_DIGITS = 9
"""Sums of the same numbers in another order may differ beyond this."""


def plain_data(obj: Any) -> Any:
    """Return any Python value as a tree of stored data."""
    return _to_tree(obj, frozenset(), 0)


def _is_game(obj: Any) -> bool:
    """Return whether an object is a game. A state may refer to its game, which all states share."""
    return hasattr(type(obj), "new_state")


def _to_tree(obj: Any, enclosing: frozenset[int], depth: int) -> Any:
    """Return an object's tree, from the cache if the object can never change.

    `enclosing` has the ids of the objects that hold this one, so that a cycle is cut short.
    """
    cls: Any = type(obj)
    if cls in _LEAF_TYPES:
        return obj
    if cls is list and depth <= _MAX_DEPTH and _LEAF_TYPES.issuperset(map(type, obj)):
        return obj[:]  # Most of a state is such lists, which need no call for each item.
    if _may_be_frozen(cls):
        with suppress(TypeError):  # It can't be hashed, so it holds something that can change.
            if (tree := _frozen_tree(obj)) is not None:
                return tree
    return _to_tree_uncached(obj, enclosing, depth)


@cache
def _may_be_frozen(cls: Any) -> bool:
    """Return whether a class's instances may be immutable, and are alike whenever they are equal.

    Such a class is a tuple, or a frozen dataclass whose generated `__eq__` compares every field.
    """
    if not getattr(getattr(cls, "__dataclass_params__", None), "frozen", False):
        return issubclass(cls, tuple)
    has_own_equality = isfunction(cls.__eq__) and cls.__eq__.__code__.co_filename != "<string>"
    return all(field.compare for field in fields(cls)) and not has_own_equality


@lru_cache(maxsize=_REMEMBERED_VALUES, typed=True)
def _frozen_tree(obj: Any) -> Any:
    """Return the tree of a value that can never change, such as a card, or else None."""
    names = None if isinstance(obj, tuple) else [field.name for field in fields(obj)]
    parts: Any = obj if names is None else [getattr(obj, name) for name in names]
    for part in parts:
        is_simple = part is None or isinstance(part, int | float | str | Enum)
        if not is_simple and not (_may_be_frozen(type(part)) and _frozen_tree(part) is not None):
            return None
    trees = [*map(plain_data, parts)]
    return trees if names is None else dict(zip(names, trees, strict=True))


def _to_tree_uncached(obj: Any, enclosing: frozenset[int], depth: int) -> Any:
    """Return an object's tree, by its type. An object with no parts becomes a digest."""
    if isinstance(obj, float):
        return float(f"{obj:.{_SIGNIFICANT_DIGITS}g}") if np.isfinite(obj) else str(obj)
    if isinstance(obj, np.ndarray | np.generic):
        listed = obj.tolist()
        return listed if obj.dtype.kind in "biu" else _to_tree(listed, enclosing, depth)
    if isinstance(obj, GENERATORS):
        return f"{GENERATOR_PREFIX}{_digest(obj)}>"
    if id(obj) in enclosing or depth > _MAX_DEPTH or _is_game(obj):
        return None
    inside = enclosing | {id(obj)}
    if isinstance(obj, Set):
        return Unordered.of(_to_tree(member, inside, depth + 1) for member in obj)
    if isinstance(obj, list | tuple | deque | bytes | bytearray | array):
        return [_to_tree(item, inside, depth + 1) for item in obj]
    if (entries := _entries(obj)) is not None:
        return {str(key): _to_tree(value, inside, depth + 1) for key, value in entries.items()}
    if isinstance(obj, Enum | str | int):
        return str(obj)
    if callable(obj):
        held = text_of_data(_to_tree(_captured_values(obj), inside, depth + 1))
        return f"{FUNCTION_PREFIX}{_digest(held)}>"
    return None if isinstance(obj, ModuleType) else f"<{type(obj).__name__} {_digest(obj)}>"


def _captured_values(function: Any) -> list[Any]:
    """Return the values that a closure, a bound method or a partial function carries with it."""
    held = [getattr(function, name, None) for name in ("__self__", "__defaults__", "args")]
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # The cell is empty.
            held.append(cell.cell_contents)
    return [] if isinstance(function, type) else held


def _digest(obj: Any) -> str:
    """Return a short hash of an object's pickle, or "" if it can't be pickled."""
    with suppress(Exception):  # What can't be pickled can't be compared either.
        return hashlib.blake2b(pickle.dumps(obj), digest_size=4).hexdigest()
    return ""


def _entries(obj: Any) -> Mapping[Any, Any] | None:
    """Return a map's entries or an object's attributes, or None if it has no parts of its own."""
    if isinstance(obj, Mapping):
        return obj
    if isroutine(obj) or isinstance(obj, type | partial | Enum | ModuleType | str | int):
        return None
    slots = [name for base in type(obj).__mro__ for name in _slot_names(base)]
    attributes = {name: getattr(obj, name) for name in slots if hasattr(obj, name)}
    return attributes | getattr(obj, "__dict__", {}) or None


def _slot_names(cls: type) -> list[str]:
    """Return the attributes in a class's own `__slots__`, except those that begin with `__`."""
    slots = vars(cls).get("__slots__", ())
    return [name for name in ([slots] if isinstance(slots, str) else slots) if name[:2] != "__"]


def _deep_copy(obj: Any) -> Any:
    """Return an exact deep copy of an object, which shares only the game that it refers to."""
    ready_made = {}
    for value in (obj, *(_entries(obj) or {}).values()):
        if type(value) is random.Random:
            # Its state is 625 integers, over which deepcopy is slow, and needs no deep copy.
            ready_made[id(value)] = copy.copy(value)
        elif value is not obj and _is_game(value):
            ready_made[id(value)] = value
    return copy.deepcopy(obj, ready_made)


def with_part_replaced(
    obj: Any, donor: Any, path: DataPath, exact_copy: Callable[[Any], Any] = _deep_copy
) -> Any:
    """Return an exact copy of `obj` that holds a copy of the donor's part at `path`.

    `donor` is another object of the same kind, and `exact_copy` is the function that copies `obj`.
    With an empty path, nothing is replaced.
    """
    if not path:
        return exact_copy(obj)
    return _set_part(exact_copy(obj), obj, path, _deep_copy(part_of(donor, path)))


def part_of(obj: Any, path: DataPath) -> Any:
    """Return the Python object that lies at a path of `obj`'s stored data, without copying it."""
    for key in path:
        obj = _child(obj, key)
    return obj


def _own_key(entries: Mapping[Any, Any], key: str | int) -> Any:
    """Return the key of `entries` that a path's `key` stands for, such as 3 for "3".

    Stored data turns every key into text, whatever its type was.
    """
    return key if key in entries else {str(own): own for own in entries}[str(key)]


def _child(obj: Any, key: str | int) -> Any:
    """Return the item, entry or attribute of an object that one key of a path names."""
    if isinstance(key, int):
        return obj[key]
    entries = _entries(obj) or {}
    return entries[_own_key(entries, key)]


def _set_part(duplicate: Any, original: Any, path: DataPath, new_part: Any) -> Any:
    """Put `new_part` at `path` in `duplicate`, which is a copy of `original`, and return the copy.

    The copy is changed in place, except that tuples and bytes are built anew. Raise `TypeError` if
    the change would fall on an object that the copy shares with `original`.
    """
    key, *rest = path
    if rest:
        new_part = _set_part(_child(duplicate, key), _child(original, key), tuple(rest), new_part)
    if isinstance(duplicate, tuple | bytes):
        items = list(duplicate)
        items[int(key)] = new_part
        kind: Any = type(duplicate)
        return kind(*items) if hasattr(duplicate, "_fields") else kind(items)
    if duplicate is original:
        raise TypeError("this object is its own copy, so changing it would change the real game")
    if isinstance(key, int):
        duplicate[key] = new_part
    elif isinstance(duplicate, dict):
        duplicate[_own_key(duplicate, key)] = new_part
    else:
        object.__setattr__(duplicate, key, new_part)  # This passes a frozen dataclass's guard.
    return duplicate
