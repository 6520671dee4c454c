"""Head-to-head games outside a round robin.

An *opening* is one random start, which is played from every seat, as `pairing` describes. A *share*
is the fraction of games won, with draws counted as half. A `Deal` gives the seed and the number of
openings. *Work* is a plan of games, which an `Arena` has to run before there are any results.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...agents.core import Player
from ...envs.core import Game
from ..stats import ERROR, Estimate
from .deal import Deal
from .independence import DISTINCT_CAP, independent_openings, longest_game, repeats_advice
from .match_job import Pair
from .matches import Matches
from .pairing import cells_of_pair, pair_diff, pair_share
from .totals import PairTotals


class Duels(Matches):
    """The games that measure the first of each listed pair of players against the second."""

    def __init__(
        self, game: Game, players: Mapping[str, Player], pairs: Sequence[Pair], deal: Deal
    ) -> None:
        """Plan the cells of each pair. `pairs` holds names that are keys of `players`."""
        cells = dict.fromkeys(cell for pair in pairs for cell in cells_of_pair(game.seating, *pair))
        super().__init__(game, players, list(cells), deal)

    def independent(self, player: str, opponent: str) -> int:
        """Return how many of the pair's openings are independent, once repeats are discounted."""
        cells = cells_of_pair(self.game.seating, player, opponent)
        return independent_openings(self.deal.games, (self.cells[cell].distinct for cell in cells))

    def advice(self, player: str, opponent: str) -> str:
        """Return advice for the user if too many of this pair's games were repeats, or else ""."""
        cells = cells_of_pair(self.game.seating, player, opponent)
        longest = longest_game(self.cells[cell].examples for cell in cells)
        count = self.independent(player, opponent)
        deal = self.deal
        return repeats_advice(count, deal.games, deal.opening_plies, longest, bool(deal.starts))

    def share(self, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s share against `opponent`, over all seats."""
        points = self.pair(player, opponent).points
        return pair_share(self.game.seating, points, self.independent(player, opponent))

    def diff(self, player: str, opponent: str) -> Estimate:
        """Estimate `player`'s mean score less `opponent`'s, over all seats."""
        diffs = self.pair(player, opponent).diffs
        return pair_diff(self.game.seating, diffs, self.independent(player, opponent))


def duel(game: Game, player: Player, opponent: Player, deal: Deal) -> Duels:
    """Return the work of playing two players against each other. They are named "a" and "b"."""
    return Duels(game, {"a": player, "b": opponent}, [("a", "b")], deal)


class Series:
    """The games of one pair of players, played in batches until the caller has seen enough.

    A game that repeats one from any earlier batch counts once.
    """

    def __init__(
        self,
        game: Game,
        player: Player,
        opponent: Player,
        deal: Deal,
        opponent_visits: bool = False,
    ) -> None:
        """Start with no games played. The `games` and `start` of `deal` are set by each batch.

        Above two sides the player sits alone at a table of its opponent, unless `opponent_visits`
        a table of the player, as a person would. The `totals` are always those of the lone one.
        """
        self._is_turned = opponent_visits and game.seating.side_count > 2
        self._players = (opponent, player) if self._is_turned else (player, opponent)
        self.game, self._deal = game, deal
        self.games, self.totals, self._longest = 0, PairTotals(), 0
        self._seen = [np.zeros(0, np.int64) for _ in cells_of_pair(game.seating, "a", "b")]
        """For each cell, the digests of the games so far."""
        self._different = 0
        self.exhausted = False
        """Whether the last batch held nothing but repeats, so that more games would add nothing."""

    def batch(self, games: int, names: Pair = ("a", "b")) -> Duels:
        """Return the next `games` openings as work, in which the players are called `names`.

        Run it in an arena, and then pass it to `add`.
        """
        players, deal = dict(zip(names, self._players, strict=True)), self._deal
        batch = Duels(self.game, players, [names], replace(deal, start=self.games, games=games))
        batch.keeps_digests = True
        return batch

    def add(self, batch: Duels) -> None:
        """Add a finished batch to the totals."""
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
        """Return how many openings so far count as independent, once repeats are discounted."""
        return independent_openings(self.games, [self._different])

    @property
    def share(self) -> Estimate:
        """Estimate the player's share against the opponent, over all seats."""
        return self.share_with_error(ERROR)

    def share_with_error(self, error: float) -> Estimate:
        """Estimate that share, with an interval that may miss with the chance `error`."""
        share = pair_share(self.game.seating, self.totals.points, self.independent, error)
        return share.shifted(1, -1) if self._is_turned else share

    @property
    def advice(self) -> str:
        """Return advice for the user if too many of the games were repeats, or else ""."""
        opening, has_starts = self._deal.opening_plies, bool(self._deal.starts)
        return repeats_advice(self.independent, self.games, opening, self._longest, has_starts)
