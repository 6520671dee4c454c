"""How a series of games came out, game by game."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any, NotRequired

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

from ...envs.core import DUEL, MAX_SEATS, Seating

SCORE_SCALE = 1000
"""Scores count in thousandths, so that totals are exact however the games are cut up."""
LOSS, DRAW, WIN = 0, 1, 2
"""A game's result between two sides, in half points."""
FINISHED, CAPPED = -1, -2
"""The entries of `Outcomes.forfeits` for a game that ended, and for one that hit the move cap."""


class Example(TypedDict):
    """One game as results store it, seen from its matchup's first player."""

    number: Annotated[int, Field(ge=0)]
    place: NotRequired[Annotated[int, Field(ge=0, lt=MAX_SEATS)]]
    """If the game's seating has several `places`, that player had the one at this index."""
    result: Annotated[float, Field(ge=0, le=1)]
    """This is its part of the pot: 1 for a win, 0 for a loss, and between two 0.5 for a draw."""
    diff: float
    """The score difference, in points."""
    moves: Annotated[str, Field(pattern=r"^(-?[0-9]{1,19}( |$))*$")]
    """The actions, with spaces between."""


@dataclass(frozen=True)
class Outcomes:
    """Some games of one matchup, seen from its first player. Each array has an entry per game.

    If that player takes several places in turn, the games go by opening, and then by place.
    """

    results: np.ndarray
    """Each is the player's points from the pot. Between two sides it is `WIN`, `DRAW` or `LOSS`."""
    diffs: np.ndarray
    """The player's leads in score, in thousandths of a point. A game that did not end has 0."""
    forfeits: np.ndarray
    """Each is 0 if that player forfeited and 1 if the other did, or else `FINISHED` or `CAPPED`."""
    digests: np.ndarray
    """These hashes are equal for games that went the same way."""
    moves: list[list[int]] | np.ndarray
    seating: Seating = DUEL

    def __len__(self) -> int:
        """Return the number of games."""
        return len(self.results)

    @property
    def places(self) -> int:
        """Return how many games a whole matchup has for each opening."""
        return len(self.seating.places)

    @property
    def openings(self) -> int:
        """Return the number of openings that the games cover."""
        return len(self) // self.places

    def by_opening(self, values: np.ndarray) -> np.ndarray:
        """Return an array with a value for each game in the shape (openings, places)."""
        return values.reshape(-1, self.places)

    def line(self, game: int) -> list[int]:
        """Return the moves of the game at index `game`."""
        return [int(move) for move in self.moves[game]]

    def example(self, game: Any, start: int) -> Example:
        """Return the game at index `game` for storing. `start` is the first opening's number."""
        opening, place = divmod(int(game), self.places)
        example: Example = {
            "number": start + opening,
            "result": int(self.results[game]) / self.seating.pot,
            "diff": int(self.diffs[game]) / SCORE_SCALE,
            "moves": " ".join(map(str, self.line(game))),
        }
        if self.places > 1:
            example["place"] = place
        return example

    def followed_by(self, more: "Outcomes") -> "Outcomes":
        """Return these games followed by those of `more`."""
        columns = [a + b for a, b in zip(self.data(), more.data(), strict=True)]
        return Outcomes.from_data(columns, self.seating)

    @staticmethod
    def interleaved(by_place: Sequence["Outcomes"]) -> "Outcomes":
        """Return one matchup's games from those of each place, as far as all places have them."""
        columns = zip(*(games.data() for games in by_place), strict=True)
        merged = [[*chain(*zip(*column, strict=False))] for column in columns]
        return Outcomes.from_data(merged, by_place[0].seating)

    def data(self) -> list[list[Any]]:
        """Return the arrays and the moves as JSON data: a list for each, in their order."""
        arrays = self.results, self.diffs, self.forfeits, self.digests
        return [*(array.tolist() for array in arrays), [*map(self.line, range(len(self)))]]

    @staticmethod
    def from_data(columns: Sequence[Sequence[Any]], seating: Seating) -> "Outcomes":
        """Rebuild outcomes from what `data` returned."""
        *arrays, moves = columns
        results, diffs, forfeits, digests = (np.array(array, np.int64) for array in arrays)
        return Outcomes(results, diffs, forfeits, digests, list(moves), seating)
