"""Learning from sample observations a `Layout`, which says how to flatten one into numbers.

A slot is one column of the flattened row. A place is one spot in an observation's nested dicts and
lists, and has a layout of its own. A `Layout.each` adds all of a list's items into the same slots.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from ...envs.core import MAX_NESTING, InputError
from .layout import Layout, plain

MAX_SLOTS = 8192
_PREFERRED_SLOTS = 1536
"""Above this many slots, the rarest words and places are left out."""
_MAX_SAMPLED_NUMBERS = 1_000_000
"""The samples are thinned out until they hold about this many numbers in all."""
_SHORT_LIST = 12
"""A list that varies in length is also read by position, if it is no longer than this."""
_MAX_POSITIONAL_ITEMS = 512
_FEW_NUMBERS = 128
"""A list's whole numbers are also read as names, if there are at most this many different ones."""
_MANY_WORDS = 200
"""With more different texts than this in one place, they are read letter by letter."""


def learn_layout(observations: Sequence[Any], in_order: bool = True) -> Layout:
    """Return a layout with a slot for each thing in `observations`, but the rarest if too many.

    `in_order` says that the order of a list matters. If it is false, the names and dicts in a list
    that varies in length are only counted, and not read by position.
    """
    layout = _within_limit(_Survey(1, in_order).layout_of(observations[:1], 1))
    if isinstance(observations, np.ndarray):
        return layout
    samples, min_count = (
        observations[:: 1 + layout.width * len(observations) // _MAX_SAMPLED_NUMBERS],
        1,
    )
    while True:
        layout = _Survey(min_count, in_order).layout_of(samples, len(samples))
        if layout.width <= _PREFERRED_SLOTS or min_count > len(samples) / 50:
            return _within_limit(layout)
        min_count *= 8


def _within_limit(layout: Layout) -> Layout:
    """Return `layout`, or raise `InputError` if it is too wide for a network."""
    if layout.width > MAX_SLOTS:
        raise InputError(
            f"observation(seat) comes to {layout.width:,} numbers, and a network takes at most "
            f"{MAX_SLOTS:,}: describe the position, and leave out pictures and history"
        )
    return layout


class _Survey:
    """One pass over the samples, which hands out slots in order."""

    def __init__(self, min_count: int, in_order: bool) -> None:
        """Start at slot 0. What is seen fewer than `min_count` times gets no slot."""
        self._min_count, self._in_order = min_count, in_order
        self._slots: Iterator[int] = count()

    def layout_of(
        self,
        seen: Sequence[Any],
        occasions: int,
        counted: bool = False,
        depth: int = 0,
        is_item: bool = False,
    ) -> Layout:
        """Return the layout for one place, from the values `seen` there, and take slots for it.

        The place could have had a value `occasions` times, and lies `depth` deep. `counted` says
        that it is somewhere inside a `Layout.each`, and `is_item` that it is that very layout.
        """
        if depth > MAX_NESTING:
            raise InputError(f"observation(seat) nests over {MAX_NESTING} deep: flatten it")
        values = [value for value in map(plain, seen) if value is not None]
        if len(values) < self._min_count:
            return Layout()
        numbers = [value for value in values if isinstance(value, int | float)]
        texts = [value for value in values if isinstance(value, str)]
        dicts = [value for value in values if isinstance(value, dict)]
        lists = [value for value in values if isinstance(value, list)]
        parts: dict[str, Any] = {}
        if len(values) < occasions and len(texts) < len(values):
            parts["present"] = next(self._slots)
        if numbers:
            parts["number"] = next(self._slots)
        words: list[Any] = texts
        if _is_spelt_out(texts):
            words, lists = [], lists + [list(text) for text in texts]
        # A hand of card numbers says which cards, and their sum says nothing.
        if is_item and {type(n) for n in numbers} == {int} and len({*numbers}) <= _FEW_NUMBERS:
            words = words + numbers
        known = sorted(
            (w for w, times in Counter(words).items() if times >= self._min_count), key=str
        )
        parts["words"] = [(word, next(self._slots)) for word in known]
        keys = sorted({key for each in dicts for key in each})
        inner = {
            key: self.layout_of(
                [each[key] for each in dicts if key in each], len(dicts), counted, depth + 1
            )
            for key in keys
        }
        parts["keys"] = {key: part for key, part in inner.items() if part != Layout()}
        return Layout(**parts, **(self._list_layouts(lists, counted, depth + 1) if lists else {}))

    def _list_layouts(self, lists: list[list[Any]], counted: bool, depth: int) -> dict[str, Any]:
        """Return the keyword arguments of a `Layout` that reads `lists`, all seen in one place.

        `counted` and `depth` are as in `layout_of`.
        """
        lengths = {len(each) for each in lists}
        longest, parts = max(lengths), {}
        if len(lengths) > 1:
            items = [item for each in lists for item in each]
            simple = all(
                isinstance(item, int | float) or (isinstance(item, str) and len(item) < 2)
                for item in items
            )
            by_position = not counted and (simple or (longest <= _SHORT_LIST and self._in_order))
            parts["length"] = next(self._slots)
            # What is read by position need not be added up too, but for which names are there.
            tallied = [*map(_only_names, items)] if by_position else items
            parts["each"] = self.layout_of(tallied, len(items), True, depth, is_item=True)
            if longest > _SHORT_LIST and self._in_order:
                parts["last"] = self.layout_of(
                    [each[-1] for each in lists if each], len(lists), counted, depth
                )
            longest = min(longest, _MAX_POSITIONAL_ITEMS) if by_position else 0
        parts["items"] = [
            self.layout_of([each[i] for each in lists if len(each) > i], len(lists), counted, depth)
            for i in range(longest)
        ]
        return parts


def _is_spelt_out(texts: Sequence[str]) -> bool:
    """Return whether `texts` vary so much that they should be read letter by letter.

    That suits a board drawn in text, but not a name from a small set.
    """
    different = set(texts)
    longest = max(map(len, different), default=0)
    letters = len({letter for text in different for letter in text})
    return longest > 1 and len(different) > min(_MANY_WORDS, longest * letters)


def _only_names(item: Any) -> Any:
    """Return a dict with only its entries whose values are text, and any other `item` whole."""
    if isinstance(item := plain(item), dict):
        return {key: value for key, value in item.items() if isinstance(value, str)}
    return item
