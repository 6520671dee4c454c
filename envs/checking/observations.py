"""The checks of `check-game` on observations, which networks and outside programs read."""

import json
import math
from collections.abc import Iterator
from typing import Any

from ..core import State
from .findings import MistakeError


class ObservationChecker:
    """A checker of one board's observations, which remembers the shapes that it has seen."""

    def __init__(self) -> None:
        """Begin with no observation seen."""
        self._shapes: dict[str, dict[str, None]] = {}
        """For each place in the observation, the keys are its shapes in the order first seen."""

    def checked_json(self, state: State, seat: int) -> str:
        """Return the seat's observation as JSON, or raise `MistakeError` if it is unusable.

        The shape of every value in it is remembered for `notes`.
        """
        seen = self._as_json_data(state, seat)
        for place, value in _walk(seen):
            if isinstance(value, float) and not math.isfinite(value):
                raise MistakeError(
                    f"{place} is {'NaN' if math.isnan(value) else 'infinite'}, which is not JSON "
                    "data, and which no network can learn from",
                    "look for a division by zero or a missing value, and give 0 or None there",
                )
            if value is not None:
                self._shapes.setdefault(place, {})[_shape(value)] = None
        return json.dumps(seen)

    def _as_json_data(self, state: State, seat: int) -> Any:
        """Return the seat's observation as JSON would give it back, or raise `MistakeError`."""
        seen = state.observation(seat)
        try:
            return json.loads(json.dumps(seen, default=lambda array: array.tolist()))
        except (AttributeError, TypeError, ValueError):
            raise MistakeError(
                "observation(seat) is not JSON data",
                "return lists, dicts, numbers and text, with no sets, objects or NaN",
            ) from None

    def notes(self) -> list[str]:
        """Return a note on the first place in the observation that changed shape, if any did."""
        for place, shapes in self._shapes.items():
            if len(shapes) > 1:
                first, second, *_ = shapes
                return [
                    f"The observation changes shape: {place} is {first} in one position, and "
                    f"{second} in another. That suits a hand of cards. If a place in it stands for "
                    "a square or a pit, keep every place, with 0 or None for empty, or a network "
                    "will learn less."
                ]
        return []


def _walk(value: Any, place: str = "observation(seat)") -> Iterator[tuple[str, Any]]:
    """Yield `(expression, value)` for JSON data and for every value inside it.

    `place` is the expression for the data itself, to which keys and indices are appended.
    """
    yield place, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(item, f"{place}[{key!r}]")


def _shape(value: Any) -> str:
    """Return a value's kind in words, with its length if it is a list."""
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return "a dict" if isinstance(value, dict) else "text" if isinstance(value, str) else "a number"
