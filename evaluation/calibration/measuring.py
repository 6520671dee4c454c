"""Measuring a candidate's share against an opponent, which every search and planner does here.

A *share* is the fraction of games won, with draws counted as half. A `Deal` gives a match's seed,
its number of games in each seat, and its random opening moves.
"""

import math
from dataclasses import dataclass, field, replace

from ...agents.core import Player
from ...agents.simple.per_seat import PerSeat
from ...envs.core import Game, derive
from ..play import Deal, Series
from ..running import Arena
from ..stats import Estimate

_FIRST_GAMES = 50
"""The games a seat in the first batch of a match that may stop early."""


def logit(share: float) -> float:
    """Return a share's log odds. The share is clamped, so that 0 and 1 give finite results."""
    share = min(max(share, 0.002), 0.998)
    return math.log(share / (1 - share))


def share_of(logits: float) -> float:
    """Return the share whose log odds are `logits`, which is the inverse of `logit`."""
    return 1 / (1 + math.exp(-logits))


@dataclass
class MatchHistory:
    """What a referee remembers of its matches. Copies of the referee share it."""

    count: int = 0
    """How many matches have been dealt. Each takes its seed from its number."""
    advice: str = ""
    """What the user can do about it, if repeated games have left any share unknown."""


@dataclass(frozen=True)
class Referee:
    """Plays a search's matches on one board, each on new seeds that the ladder never uses."""

    game: Game
    deal: Deal
    """Its `games` is the budget, in games a seat, of one measurement or one search of a lever."""
    arena: Arena
    tolerance: float | None = None
    """How far a tier's share may be from its target, as a fraction.

    With None, a search spends its budget and no more, and its result is not checked.
    """
    seat: int | None = None
    """If set, a share is 50% plus what the player gains over its opponent in that seat alone."""
    most_games: int = 0
    """A search of a lever goes on past its budget up to this many games, while there is time."""
    opponent_visits: bool = False
    """Above two sides the opponent sits alone at the player's table, as a person would."""
    history: MatchHistory = field(default_factory=MatchHistory)

    @property
    def where(self) -> str:
        """The words that open a sentence about this board, such as "On 6×6"."""
        board = self.game.board
        return "Here" if board == "default" else f"On {self.game.board_name(board)}"

    def fresh_deal(self, purpose: str) -> Deal:
        """Count a new match, and return the deal with a seed that no earlier match has had.

        `purpose` is any label, and is mixed into the seed.
        """
        self.history.count += 1
        return replace(self.deal, seed=derive(self.deal.seed, f"{purpose} {self.history.count}"))

    def measure(
        self,
        player: Player,
        opponent: Player,
        *,
        games: int | None = None,
        mark: float | None = None,
        near: float = 0,
    ) -> Estimate:
        """Play `player` against `opponent` for at most `games` in each seat, and return its share.

        `games` is the whole budget by default. Without a `mark`, all are played at once. `mark` is
        a share to compare with: the games then double only until the result is clearly more than
        `near` above or below it, or until they are nothing but repeats.
        """
        games = games or self.deal.games
        if self.seat is not None:
            player = PerSeat.of([opponent, player] if self.seat else [player, opponent])
        deal = self.fresh_deal("search")
        series = Series(self.game, player, opponent, deal, self.opponent_visits)
        while True:
            wanted = games if mark is None else max(_FIRST_GAMES, series.games)
            batch = series.batch(min(wanted, games - series.games))
            self.arena.run([batch])
            series.add(batch)
            # With one seat, the opponent meets itself in half of the games, which halves the gain.
            share = series.share if self.seat is None else series.share.shifted(-0.5, 2)
            if mark is None:
                return share
            is_clear = share.low > mark + near or share.high < mark - near
            if is_clear or series.games == games or series.exhausted:
                self.history.advice = series.advice or self.history.advice
                return share
