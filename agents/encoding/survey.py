"""Learning a layout from sample observations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from ...envs.core import MAX_NESTING, InputError
from .layout import Layout, plain

MAX_SLOTS = 8192
_COMFORTABLE = 1536
"""Above this many slots, the rarest words and places are left out."""
_MOST_READ = 1_000_000
"""Numbers, in all the samples that are looked at."""
_SHORT = 12
"""A list that varies in length is also read by position, if it is no longer than this."""
_LONGEST = 512
_FEW_NUMBERS = 128
_MANY_WORDS = 200


def learn_layout(observations: Sequence[Any], in_order: bool = True) -> Layout:
    """Unless `in_order`, names and dicts in a list that varies are only counted."""
    layout = _within_limit(_Survey(1, in_order).of(observations[:1], 1))
    if isinstance(observations, np.ndarray):
        return layout
    samples, rarest = observations[:: 1 + layout.width * len(observations) // _MOST_READ], 1
    while True:
        layout = _Survey(rarest, in_order).of(samples, len(samples))
        if layout.width <= _COMFORTABLE or rarest > len(samples) / 50:
            return _within_limit(layout)
        rarest *= 8


def _within_limit(layout: Layout) -> Layout:
    if layout.width > MAX_SLOTS:
        raise InputError(
            f"observation(seat) comes to {layout.width:,} numbers, and a network takes at most "
            f"{MAX_SLOTS:,}: describe the position, and leave out pictures and history"
        )
    return layout


class _Survey:
    """What was seen fewer than `rarest` times gets no slot."""

    def __init__(self, rarest: int, in_order: bool) -> None:
        self._rarest, self._in_order = rarest, in_order
        self._slots: Iterator[int] = count()

    def of(
        self,
        seen: Sequence[Any],
        chances: int,
        counted: bool = False,
        depth: int = 0,
        is_item: bool = False,
    ) -> Layout:
        """`seen` are one place's values, in `chances` looks. `counted` is inside an `each`."""
        if depth > MAX_NESTING:
            raise InputError(f"observation(seat) nests over {MAX_NESTING} deep: flatten it")
        values = [value for value in map(plain, seen) if value is not None]
        if len(values) < self._rarest:
            return Layout()
        numbers = [value for value in values if isinstance(value, int | float)]
        texts = [value for value in values if isinstance(value, str)]
        dicts = [value for value in values if isinstance(value, dict)]
        lists = [value for value in values if isinstance(value, list)]
        parts: dict[str, Any] = {}
        if len(values) < chances and len(texts) < len(values):
            parts["present"] = next(self._slots)
        if numbers:
            parts["number"] = next(self._slots)
        words: list[Any] = texts
        if _is_spelt_out(texts):
            words, lists = [], lists + [list(text) for text in texts]
        # A hand of card numbers says which cards, and their sum says nothing.
        if is_item and {type(n) for n in numbers} == {int} and len({*numbers}) <= _FEW_NUMBERS:
            words = words + numbers
        known = sorted((w for w, times in Counter(words).items() if times >= self._rarest), key=str)
        parts["words"] = [(word, next(self._slots)) for word in known]
        keys = sorted({key for each in dicts for key in each})
        inner = {
            key: self.of(
                [each[key] for each in dicts if key in each], len(dicts), counted, depth + 1
            )
            for key in keys
        }
        parts["keys"] = {key: part for key, part in inner.items() if part != Layout()}
        return Layout(**parts, **(self._lists(lists, counted, depth + 1) if lists else {}))

    def _lists(self, lists: list[list[Any]], counted: bool, depth: int) -> dict[str, Any]:
        lengths = {len(each) for each in lists}
        longest, parts = max(lengths), {}
        if len(lengths) > 1:
            items = [item for each in lists for item in each]
            simple = all(
                isinstance(item, int | float) or (isinstance(item, str) and len(item) < 2)
                for item in items
            )
            placed = not counted and (simple or (longest <= _SHORT and self._in_order))
            parts["length"] = next(self._slots)
            # What is read by position need not be added up too, but for which names are there.
            tallied = [*map(_names_in, items)] if placed else items
            parts["each"] = self.of(tallied, len(items), True, depth, is_item=True)
            if longest > _SHORT and self._in_order:
                parts["last"] = self.of(
                    [each[-1] for each in lists if each], len(lists), counted, depth
                )
            longest = min(longest, _LONGEST) if placed else 0
        parts["items"] = [
            self.of([each[i] for each in lists if len(each) > i], len(lists), counted, depth)
            for i in range(longest)
        ]
        return parts


def _is_spelt_out(texts: Sequence[str]) -> bool:
    """Whether these are pictures of a board, or the like, and not names."""
    different = set(texts)
    longest = max(map(len, different), default=0)
    letters = len({letter for text in different for letter in text})
    return longest > 1 and len(different) > min(_MANY_WORDS, longest * letters)


def _names_in(item: Any) -> Any:
    if isinstance(item := plain(item), dict):
        return {key: value for key, value in item.items() if isinstance(value, str)}
    return item
