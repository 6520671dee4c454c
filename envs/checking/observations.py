"""What `check-game` looks for in observations, which networks and outside programs read."""

import json
import math
from collections.abc import Iterator
from typing import Any

from ..core import State


class Fault(Exception):
    """The problem, the fix, and perhaps the state's method at fault."""


class Observations:
    """Those of one board."""

    def __init__(self) -> None:
        self._shapes: dict[str, dict[str, None]] = {}

    def text(self, state: State, seat: int) -> str:
        """The observation as JSON. Raises Fault if it can't be used."""
        seen = self._data(state, seat)
        for place, value in _parts(seen):
            if isinstance(value, float) and not math.isfinite(value):
                raise Fault(
                    f"{place} is {'NaN' if math.isnan(value) else 'infinite'}, which is not JSON "
                    "data, and which no network can learn from",
                    "look for a division by zero or a missing value, and give 0 or None there",
                )
            if value is not None:
                self._shapes.setdefault(place, {})[_shape(value)] = None
        return json.dumps(seen)

    def _data(self, state: State, seat: int) -> Any:
        seen = state.observation(seat)
        try:
            return json.loads(json.dumps(seen, default=lambda array: array.tolist()))
        except (AttributeError, TypeError, ValueError):
            raise Fault(
                "observation(seat) is not JSON data",
                "return lists, dicts, numbers and text, with no sets, objects or NaN",
            ) from None

    def notes(self) -> list[str]:
        notes = []
        for place, shapes in [item for item in self._shapes.items() if len(item[1]) > 1][:1]:
            first, second, *_ = shapes
            notes.append(
                f"The observation changes shape: {place} is {first} in one position, and {second} "
                "in another. That suits a hand of cards. If a place in it stands for a square or a "
                "pit, keep every place, with 0 or None for empty, or a network will learn less."
            )
        return notes


def _parts(value: Any, place: str = "observation(seat)") -> Iterator[tuple[str, Any]]:
    yield place, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _parts(item, f"{place}[{key!r}]")


def _shape(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "a dict" if isinstance(value, dict) else "text" if isinstance(value, str) else "a number"
