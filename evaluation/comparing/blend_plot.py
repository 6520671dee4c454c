"""A blend sweep's files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...envs.io import Output, OutputFolder, lined_json, sheet_bytes
from ..ladders import Ladder
from ..presentation.drawing import LINES, MUTED, RULE, plain_style, png
from ..stats import estimate_data
from .blend_sweep import Curve

FORMAT = 1


def sweep_figure(curves: Sequence[Curve], ends: Sequence[str], has_score: bool) -> Figure:
    figures = {"shares": "share"} | ({"diffs": "score difference"} if has_score else {})
    figure = Figure((max(6, 2.9 * len(curves)), 1 + 2.6 * len(figures)), layout="constrained")
    grid = figure.subplots(len(figures), len(curves), sharex=True, sharey="row", squeeze=False)
    lines = []
    for row, (field, label) in zip(grid, figures.items(), strict=True):
        row[0].set_ylabel(label)
        for axes, curve in zip(row, curves, strict=True):
            amounts = [point.amount for point in curve.points]
            axes.axhline(0.5 if field == "shares" else 0, color=RULE)
            if curve.halfway is not None:
                axes.axvline(curve.halfway, color=MUTED, linestyle=":")
            for end, colour in enumerate(LINES[:2]):
                value, low, high, _ = np.array([vars(p)[field][end] for p in curve.points]).T
                lines += axes.plot(amounts, value, ".-", color=colour)
                axes.fill_between(amounts, low, high, color=colour, alpha=0.2, linewidth=0)
    for top, bottom, curve in zip(grid[0], grid[-1], curves, strict=True):
        top.set_title(f"{curve.name}: {curve.shape}")
        top.yaxis.set_major_formatter(PercentFormatter(1))
        bottom.set_xlabel("blend amount")
    figure.suptitle(
        f"Blends from {ends[0]} to {ends[1]}. Bands: 95% intervals. Dotted: nearest halfway."
    )
    figure.legend(
        lines[:2], [f"against {end}" for end in ends], loc="outside lower center", ncols=2
    )
    return figure


def write_blend_sweep(
    curves: Sequence[Curve], ladder: Ladder, folder: OutputFolder, plots: bool = True
) -> None:
    ends = list(ladder.players)
    rows = [
        {
            "board": curve.board,
            "amount": point.amount,
            "against": end,
            "share": estimate_data(share),
            "diff": estimate_data(diff),
        }
        for curve in curves
        for point in curve.points
        for end, share, diff in zip(ends, point.shares, point.diffs, strict=True)
    ]
    boards = [{"board": c.board, "shape": c.shape, "halfway": c.halfway} for c in curves]
    data = {"format": FORMAT, "game": ladder.game.name, "from": ends[0], "to": ends[1]}
    data |= {
        "games": ladder.deal.games,
        "seed": ladder.deal.seed,
        "boards": boards,
        "points": rows,
    }
    header = ["board", "amount", "against", "share", "share_low", "share_high"]
    header += ["diff", "diff_low", "diff_high", "format"]
    flat = [
        [r["board"], r["amount"], r["against"], *r["share"].values(), *r["diff"].values(), FORMAT]
        for r in rows
    ]
    files: dict[str, Output] = {
        "sweep.json": lined_json(data),
        "sweep.csv": sheet_bytes([header, *flat], Path("sweep.csv"), "sweep"),
    }
    if plots:
        with plain_style([*ends, *(curve.name for curve in curves)]):
            files["sweep.png"] = png(sweep_figure(curves, ends, ladder.game.has_score))
    folder.write(files)
