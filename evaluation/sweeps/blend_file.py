"""The sweep.json of a blend sweep, which holds all that its picture and its page need.

The sweep mixes the weights of two players, the ends, by amounts from 0 (all of the start) to 1, and
plays each such blend against both ends.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...envs.core import Board
from ...envs.io import lined_json, sheet_bytes
from ..stats import Estimate, estimate_data
from .blend_curves import AgainstEnds, BlendPoint, Curve, Shape
from .sweep import SWEEP_FILE

FORMAT = 1
_SHEET_FILE = "sweep.csv"


class _StoredEstimate(BaseModel):
    """A value and its 95% interval, of which an unknown bound is None."""

    value: float
    low: float | None
    high: float | None

    def estimate(self, games: int) -> Estimate:
        """Return this as an `Estimate` from so many `games`, with NaN for an unknown bound."""
        low, high = (math.nan if end is None else end for end in (self.low, self.high))
        return Estimate(self.value, low, high, games)


class _StoredPoint(BaseModel):
    """One blend's share and score difference against one end, on one board."""

    board: Board
    amount: float
    against: str
    share: _StoredEstimate
    diff: _StoredEstimate


class _StoredCurve(BaseModel):
    """The fields of one board's `Curve`, without its points."""

    board: Board
    shape: Shape
    halfway: float | None
    name: str = ""
    between: tuple[float, float] | None = None


class BlendSweepFile(BaseModel):
    """The content of sweep.json, for blends from the table `start` to the table `end`."""

    model_config = ConfigDict(serialize_by_alias=True)

    format: int = FORMAT
    game: str
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    games: int
    seed: int
    proposed: list[float] = Field(default_factory=list)
    """These amounts split the gap evenly."""
    command: str = ""
    probe_command: str = ""
    """This command plays a tournament with the proposed blends as probes."""
    boards: list[_StoredCurve] = Field(min_length=1)
    points: list[_StoredPoint]
    """Each blend has two points in a row on each board: against the start, and against the end."""

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        """Raise `ValueError` if a board has no points, or none at its `halfway` or `between`."""
        for curve in self.curves():
            amounts = {point.amount for point in curve.points}
            if not amounts or not {curve.halfway, *(curve.between or ())} <= {None, *amounts}:
                raise ValueError(f"points of board {curve.board} are missing")
        return self

    def curves(self) -> list[Curve]:
        """Return a `Curve` for each board, which holds its blends' results in order of amount."""
        curves, games = [], self.games
        for stored in self.boards:
            rows = [row for row in self.points if row.board == stored.board]
            points = [
                BlendPoint(
                    start.amount,
                    AgainstEnds(start.share.estimate(games), end.share.estimate(games)),
                    AgainstEnds(start.diff.estimate(games), end.diff.estimate(games)),
                )
                for start, end in zip(rows[::2], rows[1::2], strict=True)
            ]
            name = stored.name or str(stored.board)
            curves.append(
                Curve(stored.board, name, points, stored.shape, stored.halfway, stored.between)
            )
        return curves

    def data_files(self) -> dict[str, str | bytes]:
        """Return the contents of sweep.csv and sweep.json, by file name."""
        header = ["board", "amount", "against", "share", "share_low", "share_high"]
        header += ["diff", "diff_low", "diff_high", "format"]
        rows = []
        for point in self.points:
            figures = [*point.share.model_dump().values(), *point.diff.model_dump().values()]
            rows.append([point.board, point.amount, point.against, *figures, FORMAT])
        return {
            _SHEET_FILE: sheet_bytes([header, *rows], Path(_SHEET_FILE), "sweep"),
            SWEEP_FILE: lined_json(self.model_dump(mode="json")),
        }


def curves_data(curves: Sequence[Curve], ends: Sequence[str]) -> dict[str, Any]:
    """Return the "boards" and "points" of a `BlendSweepFile`. `ends` is the two players' names."""
    return {
        "boards": [
            {key: value for key, value in vars(curve).items() if key != "points"}
            for curve in curves
        ],
        "points": [
            {"board": curve.board, "amount": point.amount, "against": end}
            | {"share": estimate_data(share), "diff": estimate_data(diff)}
            for curve in curves
            for point in curve.points
            for end, share, diff in zip(ends, point.shares, point.diffs, strict=True)
        ],
    }
