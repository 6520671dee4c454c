"""The data that a state stores, as a tree that is the same for rules in any language.

An object or a map is a dict with text keys, a sequence is a list, a set is an `Unordered` list, and
anything else is a number, text or None. A *part* is whatever lies at one path in the tree.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, cast

DataPath = tuple[str | int, ...]
"""A path has keys of dicts and indices of lists, from the root down. Index -1 is the last item."""

MISSING: Any = type("Missing", (), {"__repr__": lambda _: "nothing"})()
"""This stands for the value at a path that a tree does not have."""
GENERATOR_PREFIX = "<random generator "
"""This begins the text that stands for a random generator of the language's own library."""
FUNCTION_PREFIX = "<function "
"""This begins the text that stands for a function, with whatever its closure holds."""

_LONGEST_QUOTE = 60
_encode = json.JSONEncoder(sort_keys=True, default=repr, ensure_ascii=False).encode


class Unordered(list[Any]):
    """The members of a set, sorted by their text. It is only ever replaced as a whole."""

    @classmethod
    def of(cls, members: Iterable[Any]) -> Self:
        """Return these members in the order of their text, so that equal sets give equal lists."""
        return cls(sorted(members, key=text_of_data))


def value_at(tree: Any, path: DataPath) -> Any:
    """Return the part of `tree` at `path`, or `MISSING` if there is none."""
    for key in path:
        if isinstance(key, int):
            fits = type(tree) is list and -len(tree) <= key < len(tree)
        else:
            fits = isinstance(tree, dict) and key in tree
        if not fits:
            return MISSING
        tree = cast(Any, tree)[key]
    return tree


def walk(tree: Any, path: DataPath = ()) -> Iterator[tuple[DataPath, Any]]:
    """Yield the path and the value of every part of the tree, each before the parts inside it.

    `path` is where `tree` itself lies, and begins every path that is yielded.
    """
    yield path, tree
    if isinstance(tree, dict) or type(tree) is list:
        for key, part in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from walk(part, (*path, key))


def first_difference(one: Any, other: Any, path: DataPath = ()) -> DataPath | None:
    """Return the path of the innermost part where two trees first differ, or None if they don't.

    `path` is where the two trees themselves lie, and begins the result.
    """
    if one == other:
        return None
    keys: Sequence[Any] = ()
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        keys = list(one)
    elif type(one) is list and type(other) is list and len(one) == len(other):
        keys = range(len(one))
    differences = (first_difference(one[key], other[key], (*path, key)) for key in keys)
    return next(filter(None, differences), path)


def text_of_data(value: Any) -> str:
    """Return text that is equal for equal values, so that they can be counted and sorted."""
    return _encode(value)


def item_counts(value: Any) -> Counter[str]:
    """Return how often each item occurs in a list, by its text. A non-list is one item."""
    return Counter(map(text_of_data, value if isinstance(value, list) else [value]))


def varies(values: Sequence[Any]) -> bool:
    """Return whether any two of the values differ."""
    return any(value != values[0] for value in values[1:])


def is_generator(value: Any) -> bool:
    """Return whether a value of stored data stands for a random generator."""
    return isinstance(value, str) and value.startswith(GENERATOR_PREFIX)


def is_function(value: Any) -> bool:
    """Return whether a value of stored data stands for a function."""
    return isinstance(value, str) and value.startswith(FUNCTION_PREFIX)


def quoted(value: Any) -> str:
    """Return a value as a message shows it, cut short if it is long."""
    text = repr(value) if value is MISSING else text_of_data(value)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."


def path_name(path: DataPath) -> str:
    """Return a path as the game's author would write it, such as `players[1].hand`."""
    name = ""
    for key in path:
        if isinstance(key, int) or key.isdecimal():
            name += f"[{key}]"
        else:
            name += f".{key}" if key.isidentifier() else f"[{key!r}]"
    return name.removeprefix(".")


def field_name(path: DataPath) -> str:
    """Return a path without its indices, such as `players.hand` for `players[1].hand`."""
    return ".".join(key for key in path if isinstance(key, str) and key.isidentifier())


def is_within(path: DataPath, declared: str) -> bool:
    """Return whether `path` is the field named `declared`, or lies inside that field.

    `declared` is a dotted name from the game's author, such as "players.hand". Indices are ignored
    in both.
    """
    field = re.sub(r"\[[^]]*\]", "", declared).strip()
    return f"{field_name(path)}.".startswith(f"{field}.")
