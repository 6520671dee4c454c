"""Which claims decide a ladder's verdict: the [verdict] section of a ladder file.

A *step* is two neighbouring tiers, and its *share* is the percentage of their games that the upper
wins. A *claim* is a statement about a step, such as "order" (the upper tier is stronger). It
*decides* on the boards and steps where it must hold for the ladder to pass.

One claim, "believable", is about each tier: it makes the obvious moves, and no absurd ones.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from ...envs.core import MAX_GAMES, Board, unknown
from ...envs.io import Number, StrictModel, WholeNumber
from ..believability import USUAL_ABSURD_LIMIT, USUAL_WATCHED_GAMES, miss_limit

CLAIMS = ("order", "both seats", "climbing", "widening", "no filler", "no wall")
DEFAULT_CLAIMS = CLAIMS[:4]
"""These decide the verdict unless the ladder names others, and a report always shows them."""
BELIEVABLE = "believable"

_Percent = Annotated[Number, Field(ge=0, le=100)]


def _claim_name(name: str) -> str:
    """Return a claim's name as `CLAIMS` spells it. Raise `ValueError` if there is no such claim."""
    spelt = name.strip().lower().replace("_", " ").replace("-", " ")
    if spelt not in (*CLAIMS, BELIEVABLE):
        raise ValueError(unknown("claim", name, (*CLAIMS, BELIEVABLE)))
    return spelt


class Scope(StrictModel):
    """The boards and steps on which a claim decides, with None for all of them.

    A step is given by its number, from 1, or by its upper tier's name.
    """

    boards: list[Any] | None = Field(default=None, min_length=1)
    steps: list[Any] | None = Field(default=None, min_length=1)


class Believable(StrictModel):
    """The [verdict.believable] section, which says where that claim decides, and its limits."""

    boards: list[Any] | None = Field(default=None, min_length=1)
    tiers: list[str] | None = Field(default=None, min_length=1)
    misses: dict[str, _Percent] = Field(default_factory=dict)
    """By tier, this is the percentage of wins, and of blocks, that it may miss."""
    absurd: _Percent = USUAL_ABSURD_LIMIT
    """Any tier may make an absurd move in this percentage of its games."""
    games: WholeNumber | None = Field(default=None, ge=1, le=MAX_GAMES)
    """Each tier plays the novice this often in each seat."""

    def watched_games(self, ladder_games: int) -> int:
        """Return the games a seat against the novice, in a ladder with `ladder_games` a matchup."""
        return self.games or min(ladder_games, USUAL_WATCHED_GAMES)

    def limits(self, tier: str, tiers: Sequence[str]) -> dict[str, float]:
        """Return the most that each figure may be for one of a ladder's `tiers`, as a fraction."""
        misses = self.misses.get(tier, miss_limit(tier, tiers.index(tier), len(tiers))) / 100
        return {"missed_wins": misses, "missed_blocks": misses, "absurd": self.absurd / 100}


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
    believable: Believable = Believable()

    @field_validator("filler", "wall")
    @classmethod
    def _check_mark(cls, mark: float) -> float:
        """Return the percentage `filler` or `wall`. Raise `ValueError` unless it is 50 to 100."""
        if not 50 <= mark <= 100:
            raise ValueError(f"is a share in percent, from 50 to 100, not {mark:g}")
        return mark

    def scopes(self) -> dict[str, Scope]:
        """Return the own scope of each claim about steps, by the claim's name."""
        return {claim: getattr(self, claim.replace(" ", "_")) for claim in CLAIMS}

    def deciding_boards(self, claim: str, played: Sequence[Board]) -> list[Board]:
        """Return the `played` boards on which `claim` decides.

        If none of the boards that the claim names was played, it decides on all that were.
        """
        scope = self.believable if claim == BELIEVABLE else self.scopes()[claim]
        named = list(map(str, scope.boards or self.boards or played))
        return [board for board in played if str(board) in named] or list(played)

    def decides_believable(self, tier: str, board: Board, played: Sequence[Board]) -> bool:
        """Return whether `tier` must be believable on `board`, which is one of those `played`."""
        return (
            BELIEVABLE in self.claims
            and tier in (self.believable.tiers or [tier])
            and board in self.deciding_boards(BELIEVABLE, played)
        )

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
