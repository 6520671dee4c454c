"""From numbers to inputs. A count of 3 is a thing of its own, and also lies between 2 and 4.

So each column gives one input that rises with it, and if it has more than two levels, one for
each level. A number between two levels is shared between them.
"""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from ...envs.compiling import kernel
from ...envs.io import Strict

FULL = 64
"""An input of 1.0."""
UNIT = 4096
"""Numbers count in these parts."""
_LIMIT = 2**45
"""So that a port that has only doubles gets the same inputs."""
_MOST_LEVELS = (32, 24, 16, 12, 8, 6, 4, 3, 2)


def _rising(levels: list[int]) -> list[int]:
    if any(a >= b for a, b in pairwise(levels)):
        raise ValueError("levels must rise")
    return levels


Column = Annotated[
    list[Annotated[int, Field(ge=-_LIMIT, le=_LIMIT)]],
    Field(min_length=2),
    AfterValidator(_rising),
]


class Levels(Strict):
    columns: list[Column]

    @classmethod
    def learn(cls, samples: np.ndarray, inputs: int) -> "Levels":
        """As many levels as `inputs` has room for, at the samples' quantiles."""
        columns = np.sort(_fixed(samples), axis=0).T
        distinct = [np.unique(column) for column in columns]
        counts = np.array([len(each) for each in distinct])
        sizes = {most: _inputs(np.minimum(counts, most)).sum() for most in _MOST_LEVELS}
        most = next((most for most, size in sizes.items() if size <= inputs), 2)
        return cls(columns=[_levels(*pair, most) for pair in zip(columns, distinct, strict=True)])

    @cached_property
    def width(self) -> int:
        return int(_inputs(np.array([len(column) for column in self.columns])).sum())

    @cached_property
    def _packed(self) -> tuple[np.ndarray, np.ndarray]:
        levels = [level for column in self.columns for level in column]
        return np.array(levels, np.int64), np.array([0, *accumulate(map(len, self.columns))])

    def spread(self, numbers: np.ndarray, out: np.ndarray) -> None:
        """Fill the first `width` columns of `out`, which is uint8 and zero."""
        if numbers.shape != (len(out), len(self.columns)) or out.shape[1] < self.width:
            raise ValueError("the numbers don't fit the levels")
        _spread(np.ascontiguousarray(numbers, float), *self._packed, out)


def _fixed(numbers: np.ndarray) -> np.ndarray:
    return np.floor(numbers * UNIT + 0.5).clip(-_LIMIT, _LIMIT).astype(np.int64)


def _inputs(levels: np.ndarray) -> np.ndarray:
    return np.where(levels > 2, levels + 1, 1)


def _levels(ordered: np.ndarray, distinct: np.ndarray, most: int) -> list[int]:
    if len(distinct) == 1:  # Better play may yet move it.
        only = int(distinct[0])
        return sorted((0, only or UNIT))
    if len(distinct) <= most:
        return distinct.tolist()
    # Half by how often a value comes up, and half by how many values there are.
    spots = np.linspace(0, 1, (most + 2) // 2)
    picks = [each[np.rint(spots * (len(each) - 1)).astype(int)] for each in (ordered, distinct)]
    return np.union1d(*picks).tolist()


@kernel
def _spread(numbers: np.ndarray, levels: np.ndarray, starts: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(numbers)):
        at = 0
        for column in range(len(starts) - 1):
            first, last = starts[column], starts[column + 1] - 1
            low, high = levels[first], levels[last]
            scaled = np.floor(numbers[row, column] * UNIT + 0.5)
            value = low if scaled <= low else high if scaled >= high else np.int64(scaled)
            if value == high:
                out[row, at] = FULL
            elif value > low:
                out[row, at] = (value - low) * FULL // (high - low)
            at += 1
            if last - first > 1:
                below = first
                while below < last - 1 and levels[below + 1] <= value:
                    below += 1
                part = value - levels[below]
                if part:
                    part = part * FULL // (levels[below + 1] - levels[below])
                out[row, at + below - first] = FULL - part
                out[row, at + below - first + 1] = part
                at += last - first + 1
