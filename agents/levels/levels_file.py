"""`levels.json`, which lies beside a ladder and holds what was measured for its client.

It records the tiers that it was measured with, and is used only while they play as they did.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, model_validator

from ...envs.core import Game
from ...envs.core.commands import command_line
from ...envs.io import StrictModel, read_stored
from ..core import Player, tier_mark
from ..networks.teacher import MAX_SIMULATIONS

LEVELS_FILE = "levels.json"
FORMAT = 1
THOUSAND = 1000
"""Ratings, odds and chances are whole thousandths, so that every port reads the same ones."""
EVEN_ODDS = THOUSAND
_LARGEST = 10**6

_Value = Annotated[int, Field(ge=-(2**31), le=2**31)]
_Chance = Annotated[int, Field(ge=0, le=THOUSAND)]


class Analyst(StrictModel):
    """The network that analyses the positions of one board."""

    tier: str
    simulations: int = Field(ge=0, le=MAX_SIMULATIONS)
    curve: list[tuple[_Value, _Chance]] = Field(min_length=1)
    """Each point is a value of the network's, and the chance of winning that it stands for."""
    measured: bool = False
    """The curve was fitted to games, and is not just the network's own opinion."""

    @model_validator(mode="after")
    def _check_curve_rises(self) -> "Analyst":
        """Raise `ValueError` unless the curve's values rise, and its chances never fall."""
        if any(a >= b or low > high for (a, low), (b, high) in pairwise(self.curve)):
            raise ValueError("the curve must rise")
        return self


class BoardLevels(StrictModel):
    """The dial and the analyst of one board."""

    tiers: list[str]
    """These are the `tier_marks` of the tiers that were measured."""
    ratings: list[Annotated[int, Field(ge=0, le=_LARGEST)]]
    """Each tier is this far above the lowest, in the log odds of a win."""
    odds: list[Annotated[int, Field(ge=1, le=_LARGEST)]]
    """Halfway up each step, these are the odds that a move is the upper tier's."""
    analyst: Analyst | None = None

    @model_validator(mode="after")
    def _check_steps(self) -> "BoardLevels":
        """Raise `ValueError` unless each tier has a higher rating, and each step has its odds."""
        if not len(self.tiers) == len(self.ratings) == len(self.odds) + 1:
            raise ValueError("it needs a rating for each tier, and odds for each step")
        if any(lower >= upper for lower, upper in pairwise(self.ratings)):
            raise ValueError("the ratings must rise")
        return self


class MeasuredLevels(StrictModel):
    """The content of `levels.json`."""

    format: Literal[1] = FORMAT
    boards: dict[str, BoardLevels]


def tier_marks(tiers: Mapping[str, Player], game: Game) -> list[str]:
    """Return a short hash of each tier's name, and of how it plays on the board of `game`."""
    return [tier_mark(name, player.fingerprint(game)) for name, player in tiers.items()]


def levels_beside(ladder: Path) -> MeasuredLevels | None:
    """Return the levels in the folder of a `ladder` file, or None if none were measured."""
    path = ladder.with_name(LEVELS_FILE)
    if not path.is_file():
        return None
    fix = f"measure them again with  {command_line('levels', ladder=ladder)}"
    return read_stored(path, MeasuredLevels, "file of levels", fix, FORMAT)
