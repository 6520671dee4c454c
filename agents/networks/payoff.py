"""What a finished game is worth to a network that learns it, or searches it."""

from collections.abc import Sequence

from pydantic import Field

from ...envs.io import Strict
from .layers import OUTPUT_ONE

_WIN = 3 * OUTPUT_ONE // 4
_MOST = 64 * OUTPUT_ONE


class Payoff(Strict):
    """In parts of `OUTPUT_ONE`, and the same for both seats but for its sign."""

    win: int = Field(ge=0, le=OUTPUT_ONE)
    """0 in a game that is played for its score."""
    margin: int = Field(ge=0, le=OUTPUT_ONE)
    """For a usual lead. Beside a win, no more than twice that counts."""
    usual: int = Field(ge=1, le=2**53)
    """A usual lead, in thousandths of a point."""

    @classmethod
    def learn(cls, results: Sequence[tuple[int | None, float]], for_score: bool) -> "Payoff":
        """From some games' winners and leads. A score says more of a game than who won it."""
        usual = round(1000 * (sum(lead * lead for _, lead in results) / len(results)) ** 0.5)
        if usual and for_score:
            return cls(win=0, margin=OUTPUT_ONE, usual=usual)
        winners_leads = [lead * (1 - 2 * winner) for winner, lead in results if winner is not None]
        # Where no game was won, nothing speaks against the higher score being the better one.
        if sum(winners_leads) > 0 or (usual and not winners_leads):
            return cls(win=_WIN, margin=OUTPUT_ONE - _WIN, usual=max(usual, 1))
        return cls(win=OUTPUT_ONE, margin=0, usual=1)

    def of(self, winner: int | None, lead: float) -> int:
        """For the first seat."""
        part = self._for_lead(lead)
        if not self.win:
            return min(part, _MOST) * (1 if lead > 0 else -1)
        if winner is None:
            return 0
        sign = 1 - 2 * winner
        return sign * (self.win + (min(part, 2 * self.margin) if sign * lead > 0 else 0))

    def counting_leads(self, winner: int | None, lead: float) -> int:
        """As `of`, but a draw is worth something to whoever leads, though less than any win."""
        if winner is not None or not self.win:
            return self.of(winner, lead)
        return min(self._for_lead(lead), 2 * self.margin) * (1 if lead > 0 else -1)

    def _for_lead(self, lead: float) -> int:
        return int(abs(lead) * 1000 + 0.5) * self.margin // self.usual
