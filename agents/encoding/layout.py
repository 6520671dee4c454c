"""Flattening an observation into a row of numbers, by a layout that was learned from samples.

What the samples never showed is passed over. The export's encoding.ts is the specification.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...envs.core import InputError
from ...envs.io import StrictModel

Slot = Annotated[int, Field(ge=0)]
SlotName = tuple[tuple[str, int | str], ...]
"""A slot is named by the steps that lead to it, such as (("key", "life"), ("number", ""))."""


class Layout(StrictModel):
    """The columns, called slots, to which one place in an observation adds its value.

    The layouts of a dict's keys and of a list's items nest inside it.
    """

    present: Slot | None = None
    """This slot gets 1, unless the value is None or missing."""
    number: Slot | None = None
    """This slot gets the value if it is a number, or 1 for true."""
    words: list[tuple[int | str, Slot]] = Field(default_factory=list)
    """The slot that is paired with the value, a text or a whole number, gets 1."""
    keys: dict[str, "Layout"] = Field(default_factory=dict)
    length: Slot | None = None
    """This slot gets the length of a list."""
    items: list["Layout"] = Field(default_factory=list)
    """These read the items of a list, or the letters of a text, by position."""
    each: "Layout | None" = None
    """This reads every item of a list into the same slots, and so counts them."""
    last: "Layout | None" = None
    """This reads the last item of a list."""

    def named_slots(self) -> dict[SlotName, int]:
        """Return every slot of this layout and of those nested in it, by its name.

        A slot that reads the same thing in another layout has the same name there.
        """
        own = {"present": self.present, "number": self.number, "length": self.length}
        slots: dict[SlotName, int] = {
            ((kind, ""),): slot for kind, slot in own.items() if slot is not None
        }
        slots |= {(("word", word),): slot for word, slot in self.words}
        parts = [
            *((("key", key), part) for key, part in self.keys.items()),
            *((("item", index), part) for index, part in enumerate(self.items)),
            (("each", ""), self.each),
            (("last", ""), self.last),
        ]
        for step, part in parts:
            if part:
                slots |= {(step, *name): slot for name, slot in part.named_slots().items()}
        return slots

    @cached_property
    def width(self) -> int:
        """Return the number of columns in a flattened observation."""
        return max(self.named_slots().values(), default=-1) + 1

    @cached_property
    def _reader(self) -> "_Reader":
        """Return the layout in the form that is quickest to apply."""
        return _Reader(self)

    def read(self, observations: Sequence[Any]) -> np.ndarray:
        """Return the observations flattened, as float64 of shape (observations, width)."""
        reader, count, width = self._reader, len(observations), self.width
        # An array whose columns are already the slots needs no walk.
        if (
            isinstance(observations, np.ndarray)
            and reader.flat_slots == [*range(observations.shape[1])]
            and len(self.items) == width
        ):
            return _require_finite(observations.astype(float))
        # Gather each observation's (slot, value) pairs, and then sum them all in one call.
        slots: list[int] = []
        values: list[float] = []
        ends = []
        for observation in observations:
            reader.add(observation, slots, values)
            ends.append(len(slots))
        places = np.fromiter(slots, np.int64, len(slots))
        places += np.repeat(np.arange(count) * width, np.diff(ends, prepend=0))
        weights = _require_finite(np.fromiter(values, float, len(values)))
        return np.bincount(places, weights, count * width).reshape(count, width).astype(float)


def _require_finite(numbers: np.ndarray) -> np.ndarray:
    """Return `numbers`, or raise `InputError` if any is NaN or infinite."""
    if not np.isfinite(numbers).all():
        raise InputError(
            "observation(seat) holds NaN or infinity: look for a division by zero, and give 0 or "
            "None there"
        )
    return numbers


def plain(value: Any) -> Any:
    """Return `value` with its outermost level converted to JSON's types, or raise `InputError`."""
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
    """Yield every number and text in an observation, however deep it lies."""
    if isinstance(value := plain(value), dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif value is not None:
        yield value


def key_text(key: Any) -> str:
    """Return a dict's key as text, with True and False as "1" and "0"."""
    return str(int(key)) if isinstance(key, int) else str(plain(key))


class _Reader:
    """A layout in the form that is quickest to walk, since this runs for every position."""

    __slots__ = (
        "each",
        "flat_slots",
        "get_numbers",
        "items",
        "keys",
        "last",
        "length",
        "number",
        "present",
        "words",
    )

    def __init__(self, layout: Layout) -> None:
        """Copy `layout` into plain attributes, and note if it holds nothing but plain numbers."""
        self.present, self.number, self.length = layout.present, layout.number, layout.length
        self.words = dict(layout.words)
        self.keys = {key: _Reader(part) for key, part in layout.keys.items()}
        self.items = [_Reader(part) for part in layout.items]
        self.each, self.last = (part and _Reader(part) for part in (layout.each, layout.last))

        parts = [*layout.items, *layout.keys.values()]
        numbers = [part.number for part in parts if part.number is not None]
        is_flat = (
            parts == [Layout(number=slot) for slot in numbers]
            and not (self.items and self.keys)
            and (self.length, self.each, self.last) == (None, None, None)
        )
        self.flat_slots = numbers if is_flat else []
        """A list or a dict of nothing but numbers goes straight into these slots, with no walk."""
        self.get_numbers = itemgetter(*self.keys) if len(self.keys) > 1 and is_flat else None

    def add(self, value: Any, slots: list[int], values: list[float]) -> None:
        """Flatten `value`, appending its columns to `slots` and their numbers to `values`."""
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
        fits_flat = len(value) == len(self.flat_slots) == len(self.items)
        if fits_flat and _NUMBERS.issuperset(map(type, value)):
            slots += self.flat_slots
            values += value
        elif value:
            self._add_items(value, slots, values)

    def _add_fields(self, mapping: dict, slots: list[int], values: list[float]) -> None:
        """Flatten the dict `mapping` onto the ends of `slots` and `values`, as `add` does."""
        keys = self.keys
        if self.get_numbers and mapping.keys() == keys.keys():
            numbers = self.get_numbers(mapping)
            if _NUMBERS.issuperset(map(type, numbers)):
                slots += self.flat_slots
                values += numbers
                return
        for key, item in mapping.items():
            if part := keys.get(key if type(key) is str else key_text(key)):
                if type(item) is int and not part.words and part.present is None:
                    if part.number is not None:
                        slots.append(part.number)
                        values.append(item)
                elif item is not None:
                    part.add(item, slots, values)

    def _add_items(self, items: Sequence[Any], slots: list[int], values: list[float]) -> None:
        """Flatten a non-empty list or text onto the ends of `slots` and `values`, as `add` does."""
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
