"""Head-to-head games outside a round robin."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...agents.core import Player
from ...envs.core import Game
from ..stats import Estimate, score_interval, share_interval
from .deal import Deal
from .independence import DISTINCT_CAP, independent, longest_game, repeats_advice
from .match_job import Pair
from .matches import Matches, both_seats
from .outcomes import SCORE_SCALE
from .totals import PairTotals


class Duels(Matches):
    """Each listed pair, over both seats."""

    def __init__(
        self, game: Game, players: Mapping[str, Player], pairs: Sequence[Pair], deal: Deal
    ) -> None:
        cells = dict.fromkeys(cell for pair in pairs for cell in both_seats(*pair))
        super().__init__(game, players, list(cells), deal)

    def independent(self, player: str, opponent: str) -> int:
        cells = both_seats(player, opponent)
        return independent(self.deal.games, (self.cells[cell].distinct for cell in cells))

    def advice(self, player: str, opponent: str) -> str:
        """What to do if repeats leave this pair's share unknown; else ""."""
        longest = longest_game(self.cells[cell].examples for cell in both_seats(player, opponent))
        count = self.independent(player, opponent)
        deal = self.deal
        return repeats_advice(count, deal.games, deal.opening_plies, longest, bool(deal.starts))

    def share(self, player: str, opponent: str) -> Estimate:
        return share_interval(
            self.pair(player, opponent).points, self.independent(player, opponent)
        )

    def diff(self, player: str, opponent: str) -> Estimate:
        diffs = self.pair(player, opponent).diffs
        return score_interval(diffs, 2 * SCORE_SCALE, self.independent(player, opponent))


def duel(game: Game, player: Player, opponent: Player, deal: Deal) -> Duels:
    """One pair, named "a" and "b"."""
    return Duels(game, {"a": player, "b": opponent}, [("a", "b")], deal)


class Series:
    """One pair, in batches that follow on. A game that repeats one of any batch counts once."""

    def __init__(self, game: Game, player: Player, opponent: Player, deal: Deal) -> None:
        self.game, self._players, self._deal = game, (player, opponent), deal
        self.games, self.totals, self._longest = 0, PairTotals(), 0
        self._seen = [np.zeros(0, np.int64)] * 2
        self._different = 0
        self.exhausted = False
        """The last batch held nothing but repeats, so more games would show nothing more."""

    def batch(self, games: int, names: Pair = ("a", "b")) -> Duels:
        """The next games, for an arena to play before `add` counts them."""
        players, deal = dict(zip(names, self._players, strict=True)), self._deal
        batch = Duels(self.game, players, [names], replace(deal, start=self.games, games=games))
        batch.keeps_digests = True
        return batch

    def add(self, batch: Duels) -> None:
        cells, before = list(batch.cells.values()), self.independent
        self.games += batch.deal.games
        self.totals = self.totals.plus(batch.pair(*batch.players))
        self._longest = max(self._longest, longest_game(cell.examples for cell in cells))
        if self._different < DISTINCT_CAP:
            self._seen = [
                np.union1d(s, cell.seen) for s, cell in zip(self._seen, cells, strict=True)
            ]
            self._different = max(*map(len, self._seen), *(cell.distinct for cell in cells))
        self.exhausted = self.independent == before

    @property
    def independent(self) -> int:
        return independent(self.games, [self._different])

    @property
    def share(self) -> Estimate:
        return share_interval(self.totals.points, self.independent)

    @property
    def advice(self) -> str:
        opening, has_starts = self._deal.opening_plies, bool(self._deal.starts)
        return repeats_advice(self.independent, self.games, opening, self._longest, has_starts)
