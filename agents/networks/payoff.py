"""The value of a finished game, which a dense network learns to predict and its search backs up."""

from collections.abc import Sequence

from pydantic import Field

from ...envs.io import StrictModel
from .layers import OUTPUT_ONE

_WIN = 3 * OUTPUT_ONE // 4
_MAX_PAYOFF = 64 * OUTPUT_ONE


class Payoff(StrictModel):
    """The value of a finished game, from its winner and final lead, with `OUTPUT_ONE` for 1.0.

    A `winner` is seat 0 or 1, or None for a draw. A `lead` is the first seat's score minus the
    second's. The game is zero-sum, so one seat's value is the negative of the other's.
    """

    win: int = Field(ge=0, le=OUTPUT_ONE)
    """A win is worth this. It is 0 in a game that is played for its score."""
    margin: int = Field(ge=0, le=OUTPUT_ONE)
    """A usual lead is worth this. On top of a win, at most twice as much counts."""
    usual: int = Field(ge=1, le=2**53)
    """A usual lead is this many thousandths of a point."""

    @classmethod
    def learn(cls, results: Sequence[tuple[int | None, float]], for_score: bool) -> "Payoff":
        """Return a payoff that suits a sample of games, each given as (winner, lead).

        The lead adds to a win's value if the sample's winners tend to lead, since it says more than
        who won. With `for_score`, only the lead counts.
        """
        usual = round(1000 * (sum(lead * lead for _, lead in results) / len(results)) ** 0.5)
        if usual and for_score:
            return cls(win=0, margin=OUTPUT_ONE, usual=usual)
        winners_leads = [lead * (1 - 2 * winner) for winner, lead in results if winner is not None]
        # Where no game was won, nothing speaks against the higher score being the better one.
        if sum(winners_leads) > 0 or (usual and not winners_leads):
            return cls(win=_WIN, margin=OUTPUT_ONE - _WIN, usual=max(usual, 1))
        return cls(win=OUTPUT_ONE, margin=0, usual=1)

    def first_seat_value(self, winner: int | None, lead: float) -> int:
        """Return the first seat's value of a game that ended with this `winner` and `lead`."""
        lead_value = self._lead_value(lead)
        if not self.win:
            return min(lead_value, _MAX_PAYOFF) * (1 if lead > 0 else -1)
        if winner is None:
            return 0
        sign = 1 - 2 * winner
        return sign * (self.win + (min(lead_value, 2 * self.margin) if sign * lead > 0 else 0))

    def value_rewarding_leads(self, winner: int | None, lead: float) -> int:
        """Return `first_seat_value`, except that in a draw the seat that leads in score gains.

        Such a draw is still worth less than any win.
        """
        if winner is not None or not self.win:
            return self.first_seat_value(winner, lead)
        return min(self._lead_value(lead), 2 * self.margin) * (1 if lead > 0 else -1)

    def _lead_value(self, lead: float) -> int:
        """Return what a lead of this size is worth, whichever seat has it, before any cap."""
        return int(abs(lead) * 1000 + 0.5) * self.margin // self.usual
