"""Turning columns of numbers into a network's inputs, by a few usual values of each column.

Those values are the column's levels. Each column gives one input that rises linearly from its
lowest level to its highest. With more than two levels it also gives a one-hot input for each level,
so that a count of 3 is a category too. A number between two levels is shared between their inputs.
"""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from ...envs.compiling import kernel
from ...envs.io import StrictModel

INPUT_ONE = 64
"""An input of 1.0 is stored as this integer."""
UNIT = 4096
"""Levels are in fixed point, with this integer for 1.0."""
_LIMIT = 2**45
"""Levels stay within this, so that a port that has only doubles gets the same inputs."""
_LEVEL_LIMITS = (32, 24, 16, 12, 8, 6, 4, 3, 2)


def _check_rising(levels: list[int]) -> list[int]:
    """Return `levels`, or raise `ValueError` unless they rise strictly."""
    if any(a >= b for a, b in pairwise(levels)):
        raise ValueError("levels must rise")
    return levels


Column = Annotated[
    list[Annotated[int, Field(ge=-_LIMIT, le=_LIMIT)]],
    Field(min_length=2),
    AfterValidator(_check_rising),
]


class Levels(StrictModel):
    """The rising levels of each column of numbers, in fixed point with `UNIT` for 1.0."""

    columns: list[Column]

    @classmethod
    def learn(cls, samples: np.ndarray, inputs: int) -> "Levels":
        """Return levels at the quantiles of `samples`, which has the shape (samples, columns).

        Each column gets as many levels as a total of `inputs` inputs has room for.
        """
        columns = np.sort(_fixed_point(samples), axis=0).T
        distinct = [np.unique(column) for column in columns]
        counts = np.array([len(each) for each in distinct])
        sizes = {most: _input_counts(np.minimum(counts, most)).sum() for most in _LEVEL_LIMITS}
        most = next((most for most, size in sizes.items() if size <= inputs), 2)
        return cls(
            columns=[_choose_levels(*pair, most) for pair in zip(columns, distinct, strict=True)]
        )

    @cached_property
    def width(self) -> int:
        """Return the number of inputs that a row of numbers becomes."""
        return self._first_inputs[-1]

    @cached_property
    def _first_inputs(self) -> list[int]:
        """Return the index of each column's first input, followed by the number of inputs."""
        counts = _input_counts(np.array([len(column) for column in self.columns], np.int64))
        return [0, *accumulate(counts.tolist())]

    def inputs_of(self, column: int) -> range:
        """Return the indices of the inputs that one column becomes, the linear one first."""
        return range(self._first_inputs[column], self._first_inputs[column + 1])

    @cached_property
    def _packed(self) -> tuple[np.ndarray, np.ndarray]:
        """Return all columns' levels in one array, and each column's start there, plus the end."""
        levels = [level for column in self.columns for level in column]
        return np.array(levels, np.int64), np.array([0, *accumulate(map(len, self.columns))])

    def spread(self, numbers: np.ndarray, out: np.ndarray) -> None:
        """Encode `numbers` (rows, columns) into the first `width` columns of `out`.

        `out` must be uint8 and all zero.
        """
        if numbers.shape != (len(out), len(self.columns)) or out.shape[1] < self.width:
            raise ValueError("the numbers don't fit the levels")
        _spread(np.ascontiguousarray(numbers, float), *self._packed, out)


def _fixed_point(numbers: np.ndarray) -> np.ndarray:
    """Return `numbers` × `UNIT` as int64, rounded and clipped."""
    return np.floor(numbers * UNIT + 0.5).clip(-_LIMIT, _LIMIT).astype(np.int64)


def _input_counts(levels: np.ndarray) -> np.ndarray:
    """Return how many inputs each column takes, given how many levels each has."""
    return np.where(levels > 2, levels + 1, 1)


def _choose_levels(ordered: np.ndarray, distinct: np.ndarray, most: int) -> list[int]:
    """Return at most `most` levels for a column, from its sorted samples and its distinct
    values.
    """
    if len(distinct) == 1:  # Better play may yet give other values, so keep a range.
        only = int(distinct[0])
        return sorted((0, only or UNIT))
    if len(distinct) <= most:
        return distinct.tolist()
    # Half of the levels are quantiles of the samples, and half of the distinct values.
    spots = np.linspace(0, 1, (most + 2) // 2)
    picks = [each[np.rint(spots * (len(each) - 1)).astype(int)] for each in (ordered, distinct)]
    return np.union1d(*picks).tolist()


@kernel
def _spread(numbers: np.ndarray, levels: np.ndarray, starts: np.ndarray, out: np.ndarray) -> None:
    """Write the inputs of each row of `numbers` into `out`, from 0 to `INPUT_ONE`.

    Column c has the levels `levels[starts[c]:starts[c + 1]]`.
    """
    for row in range(len(numbers)):
        output = 0
        for column in range(len(starts) - 1):
            first, last = starts[column], starts[column + 1] - 1
            low, high = levels[first], levels[last]
            scaled = np.floor(numbers[row, column] * UNIT + 0.5)
            value = low if scaled <= low else high if scaled >= high else np.int64(scaled)
            # The first input rises linearly from the lowest level to the highest.
            if value == high:
                out[row, output] = INPUT_ONE
            elif value > low:
                out[row, output] = (value - low) * INPUT_ONE // (high - low)
            output += 1
            # The others share the value between the two levels around it.
            if last - first > 1:
                below = first
                while below < last - 1 and levels[below + 1] <= value:
                    below += 1
                upper_share = value - levels[below]
                if upper_share:
                    upper_share = upper_share * INPUT_ONE // (levels[below + 1] - levels[below])
                out[row, output + below - first] = INPUT_ONE - upper_share
                out[row, output + below - first + 1] = upper_share
                output += last - first + 1
