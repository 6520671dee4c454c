"""A blend sweep's picture, page and summary."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...envs.io import OutputFolder, lined_json
from ..presentation.charts import line_chart
from ..presentation.drawing import LINES, MUTED, RULE, plain_style, png
from ..presentation.pages import page
from ..presentation.wording import listed
from .blend_file import BlendSweep
from .blend_sweep import Curve, curve_sentence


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
        top.set_title(f"{curve.name}: {curve.shape}".removeprefix("default: "))
        top.yaxis.set_major_formatter(PercentFormatter(1))
        bottom.set_xlabel("blend amount")
    figure.suptitle(
        f"Blends from {ends[0]} to {ends[1]}. Bands: 95% intervals. Dotted: nearest halfway."
    )
    figure.legend(
        lines[:2], [f"against {end}" for end in ends], loc="outside lower center", ncols=2
    )
    return figure


def _proposal(sweep: BlendSweep) -> str:
    if not sweep.proposed:
        return f"No blend is proposed between {sweep.start} and {sweep.end}."
    amounts = listed(f"{amount:g}" for amount in sweep.proposed)
    return f"To split the gap from {sweep.start} to {sweep.end} evenly, blend at {amounts}."


def blend_text(sweep: BlendSweep) -> str:
    lines = [curve_sentence(curve, sweep.start, sweep.end) for curve in sweep.curves()]
    probing = f" To see them in the heatmaps:\n  {sweep.probe_command}" if sweep.proposed else ""
    return "\n".join([*lines, "", _proposal(sweep) + probing])


def blend_files(sweep: BlendSweep) -> dict[str, str | bytes]:
    curves, ends = sweep.curves(), (sweep.start, sweep.end)
    has_score = any(diff.value for curve in curves for p in curve.points for diff in p.diffs)
    with plain_style([*ends, *(curve.name for curve in curves)]):
        picture = png(sweep_figure(curves, ends, has_score))

    def chart(curve: Curve, field: str) -> dict[str, Any]:
        lines = [[(p.amount, *vars(p)[field][end][:3]) for p in curve.points] for end in (0, 1)]
        rate, name = field == "shares", "" if curve.name == "default" else curve.name
        title = ": ".join(filter(None, [name, curve.shape if rate else ""]))
        return line_chart(
            title, "blend amount", lines, rate=rate, level=0.5 if rate else 0, mark=curve.halfway
        )

    figures = {"share": "shares"} | ({"score difference": "diffs"} if has_score else {})
    report = page(
        "blends.html", sweep=sweep, curves=curves, proposal=_proposal(sweep),
        sentences=[curve_sentence(curve, *ends) for curve in curves],
        charts={title: [chart(c, field) for c in curves] for title, field in figures.items()},
    )  # fmt: skip
    return {"sweep.png": picture, "report.html": report}


def write_blend_sweep(sweep: BlendSweep, folder: OutputFolder, plots: bool = True) -> None:
    stored = {"sweep.csv": sweep.csv(), "sweep.json": lined_json(sweep.model_dump(mode="json"))}
    folder.write({**(blend_files(sweep) if plots else {}), **stored}, kind="blend sweep")
