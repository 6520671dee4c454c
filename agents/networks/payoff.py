"""The value of a finished game, which a dense network learns to predict and its search backs up."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from pydantic import Field

from ...envs.core import DRAWN, LOST, WON, Batch, Positions, Seating, Winner
from ...envs.io import StrictModel
from .layers import OUTPUT_ONE

_WIN = 3 * OUTPUT_ONE // 4
_MAX_PAYOFF = 64 * OUTPUT_ONE


class Finish(NamedTuple):
    """How a game ended for one side: `WON`, `DRAWN` or `LOST`, and with what lead in score."""

    outcome: int
    lead: float


def finishes(batch: Batch, positions: Positions) -> list[Finish]:
    """Return how these finished games ended for each side. Of two sides, the first says it all."""
    seating = batch.seating
    sides = seating.sides[:1] if seating.side_count == 2 else seating.sides
    return [
        Finish(seating.outcome(winner, seat), lead)
        for seat, *_ in sides
        for winner, lead in batch.results(positions, seat)
    ]


class Payoff(StrictModel):
    """The value of a finished game to one side, with `OUTPUT_ONE` for 1.0.

    It rests on the winner, and on the side's final `Seating.lead`. With two sides, the value to one
    is the negative of that to the other.
    """

    win: int = Field(ge=0, le=OUTPUT_ONE)
    """A win is worth this. It is 0 in a game that is played for its score."""
    margin: int = Field(ge=0, le=OUTPUT_ONE)
    """A usual lead is worth this. On top of a win over rivals, at most twice as much counts."""
    usual: int = Field(ge=1, le=2**53)
    """A usual lead is this many thousandths of a point."""

    @classmethod
    def learn(cls, sample: Sequence[Finish], for_score: bool, has_rivals: bool = True) -> "Payoff":
        """Return a payoff that suits a sample of games.

        The lead adds to a win's value if the sample's winners tend to lead, since it says more than
        who won. With `for_score`, only the lead counts. A side that `has_rivals` leads them, and
        any other leads its own failures.
        """
        usual = round(1000 * (sum(lead * lead for _, lead in sample) / len(sample)) ** 0.5)
        if usual and for_score:
            return cls(win=0, margin=OUTPUT_ONE, usual=usual)
        won, lost = ([lead for end, lead in sample if end == outcome] for outcome in (WON, LOST))
        if has_rivals:
            is_known, winners_lead = bool(won or lost), sum(won) - sum(lost)
        else:
            is_known = bool(won and lost)
            winners_lead = fmean(won) - fmean(lost) if is_known else 0
        # Where no game was won, nothing speaks against the higher score being the better one.
        if winners_lead > 0 or (usual and not is_known):
            return cls(win=_WIN, margin=OUTPUT_ONE - _WIN, usual=max(usual, 1))
        return cls(win=OUTPUT_ONE, margin=0, usual=1)

    def values(
        self, batch: Batch, positions: Positions, seat: int, draws_count_leads: bool = False
    ) -> list[int]:
        """Return the `value` of each of these finished games to the side of `seat`."""
        return [
            self.value(batch.seating, seat, winner, lead, draws_count_leads)
            for winner, lead in batch.results(positions, seat)
        ]

    def value(
        self,
        seating: Seating,
        seat: int,
        winner: Winner,
        lead: float,
        draws_count_leads: bool = False,
    ) -> int:
        """Return the value to the side of `seat` of a game with this `winner`, and its own `lead`.

        Between two sides, a lead only adds to a win and a deficit to a loss. With
        `draws_count_leads` they count in a draw too, which is still worth less than any win.
        """
        sign = 1 if lead > 0 else -1
        lead_value = min(int(abs(lead) * 1000 + 0.5) * self.margin // self.usual, _MAX_PAYOFF)
        outcome, rivals = seating.outcome(winner, seat), seating.side_count - 1
        if not self.win or not rivals:
            return outcome * self.win + sign * lead_value
        capped_lead = sign * min(lead_value, 2 * self.margin)
        if rivals == 1:
            counts = outcome * lead > 0 or (outcome == DRAWN and draws_count_leads)
            return outcome * self.win + (capped_lead if counts else 0)
        # A win alone is worth `win`, and an even part of the pot nothing.
        taken = self.win * seating.side_count * seating.points(winner, seat) // seating.pot
        return taken // rivals - self.win // rivals + capped_lead
