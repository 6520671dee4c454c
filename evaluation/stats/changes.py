"""How far a figure moved between two runs, and whether chance could account for that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from .intervals import Estimate, Z

CLEAR = 3
"""A change of this many standard errors is clear. At 2, some of a report's hundreds would stand out
by chance."""


@dataclass(frozen=True)
class Change:
    """One figure, as estimated in two runs."""

    before: Estimate
    after: Estimate

    @property
    def amount(self) -> float:
        """Return the later value less the earlier, rounded so that equal figures give exactly 0."""
        return round(self.after.value - self.before.value, 9) + 0.0

    @property
    def margin(self) -> float:
        """Return half the width of the change's 95% interval.

        The runs are taken to be independent, which errs on the safe side if they share seeds.
        """
        return math.hypot(self.before.margin, self.after.margin)

    @property
    def errors(self) -> float:
        """Return the change in standard errors, with its sign."""
        if not self.margin:
            return math.copysign(math.inf, self.amount) if self.amount else 0.0
        return Z * self.amount / self.margin

    @property
    def verdict(self) -> str:
        """Return "same", "within noise", "may have moved" or "moved", by the size of the change.

        The third begins at about 2 standard errors, and the last at `CLEAR`.
        """
        if not self.amount:
            return "same"
        size = abs(self.errors)
        return "moved" if size >= CLEAR else "may have moved" if size >= Z else "within noise"


def changes(before: Mapping[str, Estimate], after: Mapping[str, Estimate]) -> dict[str, Change]:
    """Return the change in each figure that both runs have, by name."""
    return {name: Change(figure, after[name]) for name, figure in before.items() if name in after}
