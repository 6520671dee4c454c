"""The totals behind every mean. They are integers, so no order or cut of the games shows."""

from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    """The count, sum and sum of squares of a figure that each game or opening gives."""

    samples: int = 0
    total: int = 0
    squares: int = 0

    @staticmethod
    def of(values: np.ndarray) -> "Moments":
        if len(values) and int(np.abs(values).max()) ** 2 * len(values) >= 2**63:
            values = values.astype(object)
        return Moments(len(values), int(values.sum()), int(values @ values))

    def plus(self, other: tuple[int, int, int]) -> "Moments":
        return Moments(self.samples + other[0], self.total + other[1], self.squares + other[2])

    def shifted(self, by: int) -> "Moments":
        """Of the same samples, each larger by so much."""
        count, total, squares = self
        return Moments(count, total + by * count, squares + 2 * by * total + by**2 * count)

    def are_possible(self) -> bool:
        return min(self.samples, self.squares) >= 0 and self.total**2 <= self.samples * self.squares
