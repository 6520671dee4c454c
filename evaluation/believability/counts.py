"""The counts of a tier's obvious chances and of its mistakes, and the rates that they give."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from ...envs.core import Board
from ..stats import Estimate, Rate, share_interval

_MOST_NAMED = 5

_Count = Annotated[int, Field(ge=0, lt=2**63)]


class ObviousRow(TypedDict):
    """The `Obvious` counts of one tier on one board, as files hold them."""

    board: Board
    player: str
    against: Literal["novice", "itself"]
    results: Annotated[list[_Count], Field(min_length=3, max_length=3)]
    win_chances: _Count
    missed_wins: _Count
    block_chances: _Count
    missed_blocks: _Count
    absurd: _Count
    absurd_moves: list[str]
    """These are the names of its commonest absurd moves."""


@dataclass
class Obvious:
    """What one player did with its obvious chances in some games. A turn is at most one chance."""

    results: list[int] = field(default_factory=lambda: [0, 0, 0])
    """These count its losses, draws and wins. A game against itself counts for every side."""
    win_chances: int = 0
    missed_wins: int = 0
    block_chances: int = 0
    """In these turns, some of its moves would have let the opponent win, and some would not."""
    missed_blocks: int = 0
    absurd: int = 0
    """It made an absurd move in this many games."""
    absurd_moves: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of_row(cls, row: ObviousRow) -> "Obvious":
        """Return the counts that a stored row holds."""
        counts: Any = {each.name: dict(row)[each.name] for each in fields(cls)}
        return cls(**counts | {"absurd_moves": Counter(row["absurd_moves"])})

    def row(self, board: Board, player: str, against: Literal["novice", "itself"]) -> ObviousRow:
        """Return the counts as a row to store, for the tier `player`."""
        commonest = sorted(self.absurd_moves, key=lambda name: (-self.absurd_moves[name], name))
        counts: Any = vars(self) | {"absurd_moves": commonest[:_MOST_NAMED]}
        return ObviousRow(board=board, player=player, against=against, **counts)

    def plus(self, other: "Obvious") -> "Obvious":
        """Return the counts of these games and of `other`'s together."""
        sums: Any = {name: count + vars(other)[name] for name, count in vars(self).items()}
        results = [own + more for own, more in zip(self.results, other.results, strict=True)]
        return Obvious(**sums | {"results": results})

    @property
    def games(self) -> int:
        """Return the number of games that the player was watched in."""
        return sum(self.results)

    @property
    def share(self) -> Estimate:
        """Estimate the player's share of those games."""
        return share_interval(self.results)

    def tallies(self) -> dict[str, tuple[int, int]]:
        """Return each kind of mistake as (how often it happened, how often it could have)."""
        return {
            "missed_wins": (self.missed_wins, self.win_chances),
            "missed_blocks": (self.missed_blocks, self.block_chances),
            "absurd": (self.absurd, self.games),
        }

    def rates(self) -> dict[str, Estimate]:
        """Estimate each of `tallies`. With no chances, it is 0 with an interval from 0 to 1."""
        rates = {}
        for figure, (count, chances) in self.tallies().items():
            rate = share_interval([chances - count, count]) if chances else Rate(0, 0, 1, 0)
            rates[figure] = rate._replace(low=max(rate.low, 0), high=min(rate.high, 1))
        return rates
