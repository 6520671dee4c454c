"""Head-to-head games outside a round robin."""

from collections.abc import Mapping, Sequence

from ..agents.player import Player
from ..envs.game import Game
from .intervals import Estimate, mean_interval, share_interval
from .match_job import Pair, Rules
from .matches import Matches, both_seats
from .playing import POINT
from .totals import DISTINCT_CAP


class Duels(Matches):
    """Each listed pair, over both seats."""

    def __init__(
        self, game: Game, players: Mapping[str, Player], pairs: Sequence[Pair], rules: Rules
    ) -> None:
        cells = dict.fromkeys(cell for pair in pairs for cell in both_seats(*pair))
        super().__init__(game, players, list(cells), rules)

    def distinct(self, player: str, opponent: str) -> int:
        most = max(self.cells[cell].distinct for cell in both_seats(player, opponent))
        return self.rules.games if most >= DISTINCT_CAP else most

    def share(self, player: str, opponent: str) -> Estimate:
        return share_interval(self.pair(player, opponent).points, self.distinct(player, opponent))

    def diff(self, player: str, opponent: str) -> Estimate:
        diffs = self.pair(player, opponent).diffs
        return mean_interval(diffs, 2 * POINT, self.distinct(player, opponent))


def duel(game: Game, player: Player, opponent: Player, rules: Rules) -> Duels:
    """One pair, named "a" and "b"."""
    return Duels(game, {"a": player, "b": opponent}, [("a", "b")], rules)
