"""`sweep.json` of a blend sweep, which holds all that its picture and its page need."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...envs.core import Board, InputError
from ...envs.io import sheet_bytes
from ..ladders import Ladder, command_line, load_ladder, top_tables
from ..stats import Estimate, estimate_data
from .blend_sweep import BlendPoint, Curve, Shape, even_amounts

FORMAT = 1


class _Figure(BaseModel):
    value: float
    low: float | None
    high: float | None

    def estimate(self, games: int) -> Estimate:
        low, high = (end if end is not None else math.nan for end in (self.low, self.high))
        return Estimate(self.value, low, high, games)


class _Point(BaseModel):
    board: Board
    amount: float
    against: str
    share: _Figure
    diff: _Figure


class _Board(BaseModel):
    board: Board
    shape: Shape
    halfway: float | None
    name: str = ""
    between: tuple[float, float] | None = None


class BlendSweep(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    format: int = FORMAT
    game: str
    start: str = Field(alias="from")
    end: str = Field(alias="to")
    games: int
    seed: int
    proposed: list[float] = Field(default_factory=list)
    """Amounts that split the gap evenly."""
    command: str = ""
    probe_command: str = ""
    boards: list[_Board] = Field(min_length=1)
    points: list[_Point]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for board, curve in zip(self.boards, self.curves(), strict=True):
            amounts = {point.amount for point in curve.points}
            if not amounts or not {board.halfway, *(board.between or ())} <= {None, *amounts}:
                raise ValueError(f"points of board {board.board} are missing")
        return self

    def curves(self) -> list[Curve]:
        found = []
        for each in self.boards:
            rows = [row for row in self.points if row.board == each.board]
            points = [
                BlendPoint(
                    a.amount,
                    (a.share.estimate(self.games), b.share.estimate(self.games)),
                    (a.diff.estimate(self.games), b.diff.estimate(self.games)),
                )
                for a, b in zip(rows[::2], rows[1::2], strict=True)
            ]
            name = each.name or str(each.board)
            found.append(Curve(each.board, name, points, each.shape, each.halfway, each.between))
        return found

    def csv(self) -> bytes:
        header = ["board", "amount", "against", "share", "share_low", "share_high"]
        header += ["diff", "diff_low", "diff_high", "format"]
        rows = [
            [p.board, p.amount, p.against, *vars(p.share).values(), *vars(p.diff).values(), FORMAT]
            for p in self.points
        ]
        return sheet_bytes([header, *rows], Path("sweep.csv"), "sweep")


def sweep_record(curves: Sequence[Curve], ladder: Ladder, plots: bool) -> BlendSweep:
    ends, given = list(ladder.players), dict(ladder.origin)
    deciding = ladder.deciding_boards
    proposed = even_amounts([curve for curve in curves if curve.board in deciding])
    path, named = ladder.origin.get("path"), ladder.origin.get("players") or ends
    del given["path"], given["players"]
    asked = {"from": named[0], "to": named[1], "amounts": [p.amount for p in curves[0].points]}
    probing = given | {
        "games": None,
        "out": "runs/probes",
        "players": None if _are_top(ladder) else named,
    }
    data: dict[str, Any] = {
        "game": ladder.game.name,
        "from": ends[0],
        "to": ends[1],
        "games": ladder.deal.games,
        "seed": ladder.deal.seed,
        "proposed": proposed,
        "command": command_line("sweep blend", ladder=path, **asked, **given, no_plots=not plots),
        "probe_command": command_line("tournament", path, probes=proposed, **probing)
        if proposed
        else "",
        "boards": [{k: v for k, v in vars(c).items() if k != "points"} for c in curves],
        "points": [
            {"board": curve.board, "amount": point.amount, "against": end}
            | {"share": estimate_data(share), "diff": estimate_data(diff)}
            for curve in curves
            for point in curve.points
            for end, share, diff in zip(ends, point.shares, point.diffs, strict=True)
        ],
    }
    return BlendSweep(**data)


def _are_top(ends: Ladder) -> bool:
    """Whether `--probes` on the whole ladder would blend these very two."""
    with suppress(InputError):
        whole: dict[str, Any] = {**ends.origin, "players": None}
        top = top_tables(load_ladder(**whole).entrants, "")
        return [each.name for each in top] == ends.origin.get("players")
    return False
