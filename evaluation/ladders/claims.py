"""Which claims decide a ladder's verdict: the [verdict] section of a ladder file.

A *step* is two neighbouring tiers, and its *share* is the percentage of their games that the upper
wins. A *claim* is a statement about a step, such as "order" (the upper tier is stronger). It
*decides* on the boards and steps where it must hold for the ladder to pass.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from ...envs.core import Board, unknown
from ...envs.io import StrictModel

CLAIMS = ("order", "both seats", "climbing", "widening", "no filler", "no wall")
DEFAULT_CLAIMS = CLAIMS[:4]
"""These decide the verdict unless the ladder names others, and a report always shows them."""


def _claim_name(name: str) -> str:
    """Return a claim's name as `CLAIMS` spells it. Raise `ValueError` if there is no such claim."""
    spelt = name.strip().lower().replace("_", " ").replace("-", " ")
    if spelt not in CLAIMS:
        raise ValueError(unknown("claim", name, CLAIMS))
    return spelt


class Scope(StrictModel):
    """The boards and steps on which a claim decides, with None for all of them.

    A step is given by its number, from 1, or by its upper tier's name.
    """

    boards: list[Any] | None = Field(default=None, min_length=1)
    steps: list[Any] | None = Field(default=None, min_length=1)


class Claims(Scope):
    """The [verdict] section. Its own `boards` and `steps` hold for each claim that gives none."""

    claims: list[Annotated[str, AfterValidator(_claim_name)]] = Field(
        default=list(DEFAULT_CLAIMS), min_length=1
    )
    filler: float = 60
    """A step whose share is below this percentage is filler."""
    wall: float = 95
    """A step whose share is above this percentage is a wall."""
    order: Scope = Scope()
    both_seats: Scope = Scope()
    climbing: Scope = Scope()
    widening: Scope = Scope()
    no_filler: Scope = Scope()
    no_wall: Scope = Scope()

    @field_validator("filler", "wall")
    @classmethod
    def _check_mark(cls, mark: float) -> float:
        """Return the percentage `filler` or `wall`. Raise `ValueError` unless it is 50 to 100."""
        if not 50 <= mark <= 100:
            raise ValueError(f"is a share in percent, from 50 to 100, not {mark:g}")
        return mark

    def scopes(self) -> dict[str, Scope]:
        """Return each claim's own scope, by the claim's name."""
        return {claim: getattr(self, claim.replace(" ", "_")) for claim in CLAIMS}

    def deciding_boards(self, claim: str, played: Sequence[Board]) -> list[Board]:
        """Return the `played` boards on which `claim` decides.

        If none of the boards that the claim names was played, it decides on all that were.
        """
        named = list(map(str, self.scopes()[claim].boards or self.boards or played))
        return [board for board in played if str(board) in named] or list(played)

    def decides_step(self, claim: str, number: int, upper: str) -> bool:
        """Return whether `claim` decides on step `number`, whose upper tier is `upper`.

        Unless it lists its own steps, "widening" decides on step 2 alone.
        """

        def is_among(steps: list[Any] | None) -> bool:
            """Return whether `steps` includes this step, by number or by name."""
            return steps is None or number in steps or upper in steps

        own_steps = self.scopes()[claim].steps
        if own_steps is None and claim == "widening" and number != 2:
            return False
        return claim in self.claims and is_among(own_steps or self.steps)
