"""How a series of games came out, game by game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

SCORE_SCALE = 1000
"""Scores count in thousandths, so that totals are exact however the games are cut up."""
LOSS, DRAW, WIN = 0, 1, 2
"""A game's result for the first mover, in half points."""
FINISHED, CAPPED = -1, -2
"""The entries of `Outcomes.forfeits` for a game that ended, and for one that hit the move cap."""


class Example(TypedDict):
    """One game as results store it, seen from the first mover."""

    number: Annotated[int, Field(ge=0)]
    result: Annotated[float, Field(ge=0, le=1)]
    """This is 1 for a win, 0.5 for a draw and 0 for a loss."""
    diff: float
    """The score difference, in points."""
    moves: Annotated[str, Field(pattern=r"^(-?[0-9]{1,19}( |$))*$")]
    """The actions, with spaces between."""


@dataclass(frozen=True)
class Outcomes:
    """Some games of one matchup, seen from the first mover. Each field has an entry per game."""

    results: np.ndarray
    """Each is `WIN`, `DRAW` or `LOSS`."""
    diffs: np.ndarray
    """The score differences, in thousandths of a point. A game that did not end has 0."""
    forfeits: np.ndarray
    """Each is the seat that forfeited, or else `FINISHED` or `CAPPED`, which are negative."""
    digests: np.ndarray
    """These hashes are equal for games that went the same way."""
    moves: list[list[int]] | np.ndarray

    def __len__(self) -> int:
        """Return the number of games."""
        return len(self.results)

    def line(self, game: int) -> list[int]:
        """Return the moves of the game at index `game`."""
        return [int(move) for move in self.moves[game]]

    def example(self, game: Any, start: int) -> Example:
        """Return the game at index `game` for storing. `start` is the number of the first game."""
        return {
            "number": start + int(game),
            "result": int(self.results[game]) / WIN,
            "diff": int(self.diffs[game]) / SCORE_SCALE,
            "moves": " ".join(map(str, self.line(game))),
        }

    def followed_by(self, more: "Outcomes") -> "Outcomes":
        """Return these games followed by those of `more`."""
        return Outcomes.from_data([a + b for a, b in zip(self.data(), more.data(), strict=True)])

    def data(self) -> list[list[Any]]:
        """Return the fields as JSON data: a list for each, in their order."""
        arrays = self.results, self.diffs, self.forfeits, self.digests
        return [*(array.tolist() for array in arrays), [*map(self.line, range(len(self)))]]

    @staticmethod
    def from_data(columns: Sequence[Sequence[Any]]) -> "Outcomes":
        """Rebuild outcomes from what `data` returned."""
        *arrays, moves = columns
        results, diffs, forfeits, digests = (np.array(array, np.int64) for array in arrays)
        return Outcomes(results, diffs, forfeits, digests, list(moves))
