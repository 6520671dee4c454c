"""How far a figure moved between two runs, and whether chance could account for that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from .intervals import Estimate, Z

CLEAR = 3
"""Standard errors. A report weighs hundreds of changes, and at 2 some would always stand out."""


@dataclass(frozen=True)
class Change:
    before: Estimate
    after: Estimate

    @property
    def amount(self) -> float:
        return round(self.after.value - self.before.value, 9) + 0.0

    @property
    def margin(self) -> float:
        """95%, as if the runs were independent. On shared seeds that is on the safe side."""
        return math.hypot(self.before.margin, self.after.margin)

    @property
    def errors(self) -> float:
        """The change in standard errors."""
        if not self.margin:
            return math.copysign(math.inf, self.amount) if self.amount else 0.0
        return Z * self.amount / self.margin

    @property
    def verdict(self) -> str:
        if not self.amount:
            return "same"
        size = abs(self.errors)
        return "moved" if size >= CLEAR else "may have moved" if size >= Z else "within noise"


def changes(before: Mapping[str, Estimate], after: Mapping[str, Estimate]) -> dict[str, Change]:
    return {name: Change(figure, after[name]) for name, figure in before.items() if name in after}
