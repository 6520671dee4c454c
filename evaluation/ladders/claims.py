"""Which claims decide a ladder's verdict: the [verdict] section of a ladder file."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from ...envs.core import Board, unknown
from ...envs.io import Strict

CLAIMS = ("order", "both seats", "climbing", "widening", "no filler", "no wall")


def _claim(name: str) -> str:
    spelt = name.strip().lower().replace("_", " ").replace("-", " ")
    if spelt not in CLAIMS:
        raise ValueError(unknown("claim", name, CLAIMS))
    return spelt


class Scope(Strict):
    """Where a claim decides. A step is its number, from 1, or its upper tier's name."""

    boards: list[Any] | None = Field(default=None, min_length=1)
    steps: list[Any] | None = Field(default=None, min_length=1)


class Claims(Scope):
    claims: list[Annotated[str, AfterValidator(_claim)]] = Field(
        default=list(CLAIMS[:4]), min_length=1
    )
    filler: float = 60
    wall: float = 95
    order: Scope = Scope()
    both_seats: Scope = Scope()
    climbing: Scope = Scope()
    widening: Scope = Scope()
    no_filler: Scope = Scope()
    no_wall: Scope = Scope()

    @field_validator("filler", "wall")
    @classmethod
    def _percent(cls, mark: float) -> float:
        if not 50 <= mark <= 100:
            raise ValueError(f"is a share in percent, from 50 to 100, not {mark:g}")
        return mark

    def scopes(self) -> dict[str, Scope]:
        return {claim: getattr(self, claim.replace(" ", "_")) for claim in CLAIMS}

    def deciding_boards(self, claim: str, played: Sequence[Board]) -> list[Board]:
        """If none of the boards named was played, the verdict is about those that were."""
        named = list(map(str, self.scopes()[claim].boards or self.boards or played))
        return [board for board in played if str(board) in named] or list(played)

    def decides_step(self, claim: str, number: int, upper: str) -> bool:
        def among(steps: list[Any] | None) -> bool:
            return steps is None or number in steps or upper in steps

        own = self.scopes()[claim].steps
        if own is None and claim == "widening" and number != 2:
            return False
        return claim in self.claims and among(own or self.steps)
