"""From an observation to a row of numbers, by a layout that was learned from samples.

docs/reference/networks.md is the specification. What the samples never showed is passed over.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...envs.core import InputError
from ...envs.io import Strict

Slot = Annotated[int, Field(ge=0)]


class Layout(Strict):
    """Where one place of an observation goes. Each slot is a column, to which it adds."""

    present: Slot | None = None
    """Gets 1, unless the value is None or missing."""
    number: Slot | None = None
    """Gets a number, or 1 for true."""
    words: list[tuple[int | str, Slot]] = Field(default_factory=list)
    """The slot of this very text or whole number gets 1."""
    keys: dict[str, "Layout"] = Field(default_factory=dict)
    length: Slot | None = None
    items: list["Layout"] = Field(default_factory=list)
    """By position, in a list or among the letters of a text."""
    each: "Layout | None" = None
    """Takes every item, and so counts them."""
    last: "Layout | None" = None

    def slots(self) -> Iterator[int]:
        yield from (slot for slot in (self.present, self.number, self.length) if slot is not None)
        yield from (slot for _, slot in self.words)
        for part in (*self.keys.values(), *self.items, self.each, self.last):
            yield from part.slots() if part else ()

    @cached_property
    def width(self) -> int:
        return max(self.slots(), default=-1) + 1

    @cached_property
    def _reader(self) -> "_Reader":
        return _Reader(self)

    def read(self, observations: Sequence[Any]) -> np.ndarray:
        """float64, (observations, width)."""
        reader, count, width = self._reader, len(observations), self.width
        if (
            isinstance(observations, np.ndarray)
            and reader.run == [*range(observations.shape[1])]
            and len(self.items) == width
        ):
            return _finite(observations.astype(float))
        slots: list[int] = []
        values: list[float] = []
        ends = []
        for observation in observations:
            reader.add(observation, slots, values)
            ends.append(len(slots))
        places = np.fromiter(slots, np.int64, len(slots))
        places += np.repeat(np.arange(count) * width, np.diff(ends, prepend=0))
        weights = _finite(np.fromiter(values, float, len(values)))
        return np.bincount(places, weights, count * width).reshape(count, width).astype(float)


def _finite(numbers: np.ndarray) -> np.ndarray:
    if not np.isfinite(numbers).all():
        raise InputError(
            "observation(seat) holds NaN or infinity: look for a division by zero, and give 0 or "
            "None there"
        )
    return numbers


def plain(value: Any) -> Any:
    """One level of an observation as JSON would hold it."""
    if type(value) in _LEAVES:
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key_text(key): item for key, item in value.items()}
    for kind in (bool, int, float):
        if isinstance(value, kind):
            return kind(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, list | tuple):
        return list(value)
    raise InputError(
        f"observation(seat) holds a {type(value).__name__}, which is not JSON data: return lists, "
        "dicts, numbers and text, with no sets or objects"
    )


def leaves(value: Any) -> Iterator[float | str]:
    """Every number and text in an observation, however deep it lies."""
    if isinstance(value := plain(value), dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield value


def key_text(key: Any) -> str:
    return str(int(key)) if isinstance(key, int) else str(plain(key))


class _Reader:
    """A layout in the form that is quickest to walk, since this runs for every position."""

    __slots__ = ("each", "fields", "items", "keys", "last", "length", "number", "present", "run",
                 "words")  # fmt: skip

    def __init__(self, layout: Layout) -> None:
        self.present, self.number, self.length = layout.present, layout.number, layout.length
        self.words = dict(layout.words)
        self.keys = {key: _Reader(part) for key, part in layout.keys.items()}
        self.items = [_Reader(part) for part in layout.items]
        self.each, self.last = (part and _Reader(part) for part in (layout.each, layout.last))
        parts = [*layout.items, *layout.keys.values()]
        run = [part.number for part in parts if part.number is not None]
        bare = parts == [Layout(number=slot) for slot in run] and not (self.items and self.keys)
        self.run = run if bare and (self.length, self.each, self.last) == (None,) * 3 else []
        """The slots of a list or a dict that is nothing but numbers, which needs no walk."""
        self.fields = itemgetter(*self.keys) if len(self.keys) > 1 and self.run else None

    def add(self, value: Any, slots: list[int], values: list[float]) -> None:
        kind = type(value)
        if kind not in _PLAIN:
            if (value := plain(value)) is None:
                return
            kind = type(value)
        if self.present is not None:
            slots.append(self.present)
            values.append(1)
        if kind is dict:
            self._add_fields(value, slots, values)
            return
        if kind is not list and kind is not tuple:
            if value in self.words:
                slots.append(self.words[value])
                values.append(1)
            if kind is not str:
                if self.number is not None:
                    slots.append(self.number)
                    values.append(value)
                return
            if not self.items:
                return
        if len(value) == len(self.run) == len(self.items) and _NUMBERS.issuperset(map(type, value)):
            slots += self.run
            values += value
        elif value:
            self._add_items(value, slots, values)

    def _add_fields(self, fields: dict, slots: list[int], values: list[float]) -> None:
        keys = self.keys
        if self.fields and fields.keys() == keys.keys():
            numbers = self.fields(fields)
            if _NUMBERS.issuperset(map(type, numbers)):
                slots += self.run
                values += numbers
                return
        for key, item in fields.items():
            if part := keys.get(key if type(key) is str else key_text(key)):
                if type(item) is int and not part.words and part.present is None:
                    if part.number is not None:
                        slots.append(part.number)
                        values.append(item)
                elif item is not None:
                    part.add(item, slots, values)

    def _add_items(self, items: Sequence[Any], slots: list[int], values: list[float]) -> None:
        if self.length is not None:
            slots.append(self.length)
            values.append(len(items))
        for part, item in zip(self.items, items, strict=False):
            part.add(item, slots, values)
        if each := self.each:
            if each.present is None and not each.items and _TEXT.issuperset(map(type, items)):
                slots += [each.words[item] for item in items if item in each.words]
                values += [1] * (len(slots) - len(values))
            else:
                for item in items:
                    each.add(item, slots, values)
        if self.last:
            self.last.add(items[-1], slots, values)


_NUMBERS, _TEXT = {int, float, bool}, {str}
_LEAVES = {*_NUMBERS, str, type(None)}
_PLAIN = {*_NUMBERS, str, list, tuple, dict}
