"""The totals behind every mean. They are integers, so no order or cut of the games shows."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Moments:
    """The count, sum and sum of squares of a figure that each opening gives."""

    count: int = 0
    total: int = 0
    squares: int = 0

    def add(self, values: np.ndarray) -> None:
        if len(values) and int(np.abs(values).max()) ** 2 * len(values) >= 2**63:
            values = values.astype(object)
        self.count += len(values)
        self.total += int(values.sum())
        self.squares += int(values @ values)

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(*(a + b for a, b in zip(self.data(), other.data(), strict=True)))

    def data(self) -> list[int]:
        return [self.count, self.total, self.squares]
