"""The totals behind every mean.

They are integers, so the order of the games never shows in them.
"""

from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    """The count, sum and sum of squares of some integer samples, such as one for each game."""

    samples: int = 0
    total: int = 0
    squares: int = 0

    @staticmethod
    def of(values: np.ndarray) -> "Moments":
        """Return the moments of an array of integers, exactly, however large they are."""
        if len(values) and int(np.abs(values).max()) ** 2 * len(values) >= 2**63:
            values = values.astype(object)
        return Moments(len(values), int(values.sum()), int(values @ values))

    def plus(self, other: tuple[int, int, int]) -> "Moments":
        """Return the moments of these samples and of `other`'s together."""
        return Moments(self.samples + other[0], self.total + other[1], self.squares + other[2])

    def shifted(self, by: int) -> "Moments":
        """Return the moments of the same samples, with `by` added to each."""
        count, total, squares = self
        return Moments(count, total + by * count, squares + 2 * by * total + by**2 * count)

    def are_possible(self) -> bool:
        """Return whether any real numbers have these moments, as a check for damaged files."""
        return min(self.samples, self.squares) >= 0 and self.total**2 <= self.samples * self.squares
