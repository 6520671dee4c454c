"""Head-to-head games outside a round robin."""

from collections.abc import Mapping, Sequence

from ...agents.core import Player
from ...envs.core import Game
from ..stats import Estimate, mean_interval, share_interval
from .match_job import Deal, Pair
from .matches import Matches, both_seats
from .outcomes import SCORE_SCALE
from .totals import DISTINCT_CAP


class Duels(Matches):
    """Each listed pair, over both seats."""

    def __init__(
        self, game: Game, players: Mapping[str, Player], pairs: Sequence[Pair], deal: Deal
    ) -> None:
        cells = dict.fromkeys(cell for pair in pairs for cell in both_seats(*pair))
        super().__init__(game, players, list(cells), deal)

    def distinct(self, player: str, opponent: str) -> int:
        most = max(self.cells[cell].distinct for cell in both_seats(player, opponent))
        return self.deal.games if most >= DISTINCT_CAP else most

    def share(self, player: str, opponent: str) -> Estimate:
        return share_interval(self.pair(player, opponent).points, self.distinct(player, opponent))

    def diff(self, player: str, opponent: str) -> Estimate:
        diffs = self.pair(player, opponent).diffs
        return mean_interval(diffs, 2 * SCORE_SCALE, self.distinct(player, opponent))


def duel(game: Game, player: Player, opponent: Player, deal: Deal) -> Duels:
    """One pair, named "a" and "b"."""
    return Duels(game, {"a": player, "b": opponent}, [("a", "b")], deal)
