"""How a run of games came out, game by game."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from typing_extensions import TypedDict

SCORE_SCALE = 1000
"""Scores count in thousandths, so that totals are exact however the games are cut up."""
CAPPED = -2


@dataclass(frozen=True)
class Outcomes:
    """A run of games in one cell, seen from the first mover."""

    results: np.ndarray
    """2 for a win, 1 for a draw, 0 for a loss."""
    diffs: np.ndarray
    """Score differences, in thousandths. 0 after a forfeit."""
    forfeits: np.ndarray
    """The seat that forfeited, or else -1, or `CAPPED`."""
    digests: np.ndarray
    """Equal for games that went the same way."""
    moves: list[list[int]] | np.ndarray

    def __len__(self) -> int:
        return len(self.results)

    def line(self, game: int) -> list[int]:
        return [int(move) for move in self.moves[game]]

    def example(self, game: Any, start: int) -> "Example":
        """`start` is the number of the first of these games."""
        return {
            "number": start + int(game),
            "result": int(self.results[game]) / 2,
            "diff": int(self.diffs[game]) / SCORE_SCALE,
            "moves": " ".join(map(str, self.line(game))),
        }

    def then(self, more: "Outcomes") -> "Outcomes":
        return Outcomes.from_data([a + b for a, b in zip(self.data(), more.data(), strict=True)])

    def data(self) -> list[list[Any]]:
        columns = [getattr(self, field.name).tolist() for field in fields(self)[:-1]]
        return [*columns, [self.line(game) for game in range(len(self))]]

    @staticmethod
    def from_data(columns: Sequence[Sequence[Any]]) -> "Outcomes":
        results, diffs, forfeits, digests = (np.array(column, np.int64) for column in columns[:4])
        return Outcomes(results, diffs, forfeits, digests, list(columns[4]))


class Example(TypedDict):
    number: Annotated[int, Field(ge=0)]
    result: Annotated[float, Field(ge=0, le=1)]
    diff: float
    moves: Annotated[str, Field(pattern=r"^(-?[0-9]{1,19}( |$))*$")]
