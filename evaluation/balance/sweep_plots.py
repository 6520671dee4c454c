"""The pictures of a sweep."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from ..presentation.drawing import INK, LINES, MUTED, plain_style, png
from ..presentation.wording import change_text, label, metric_text, short
from ..stats import CLEAR, Estimate, Rate
from .weight_sweep import STRENGTH, RowEffect

_MOST_METRICS = 32
_MOST_ROWS = 80
_MOST_LABELLED = 7
_FULL_COLOUR = 10
"""Standard errors."""


def metric_names(points: Iterable[Mapping[str, Estimate]]) -> list[str]:
    """As many as a picture can hold."""
    return list(dict.fromkeys(name for figures in points for name in figures))[:_MOST_METRICS]


def curves_picture(
    title: str, axis: str, points: Mapping[float, Mapping[str, Estimate]], now: float | None
) -> bytes:
    """A panel for each metric. `now` is the unchanged setting."""
    names = metric_names(points.values())
    across = 3 if len(names) <= 9 else 4
    down = math.ceil(len(names) / across)
    with plain_style([title, axis, *names]):
        canvas = Figure((11, 1 + 2.1 * down), layout="constrained")
        canvas.suptitle(short(title, 130), fontweight="bold")
        canvas.supxlabel(
            f"{short(axis, 80)}. Bands are 95% intervals"
            + ("." if now is None else "; the dotted line is the value as it is."),
            fontsize=10,
        )
        for place, name in enumerate(names, 1):
            axes = canvas.add_subplot(down, across, place)
            settings = [setting for setting, found in points.items() if name in found]
            figures = [points[setting][name] for setting in settings]
            colour = LINES[1] if name == STRENGTH else LINES[0]
            ends = np.ma.masked_invalid([(f.low, f.high) for f in figures]).T
            axes.fill_between(settings, ends[0], ends[1], color=colour, alpha=0.15, lw=0)
            axes.plot(settings, [figure.value for figure in figures], "o-", color=colour, ms=4)
            axes.set_title(short(label(name)), fontsize=9)
            if now is not None:
                axes.axvline(now, color=INK, ls=":", lw=1)
            if name == STRENGTH:
                axes.axhline(0.5, color=MUTED, lw=0.8)
            if isinstance(figures[0], Rate):
                axes.yaxis.set_major_formatter(PercentFormatter(1))
        return png(canvas)


def ranking_picture(title: str, effects: Sequence[RowEffect]) -> bytes:
    effects = effects[:_MOST_ROWS]
    names = list(dict.fromkeys(name for effect in effects for name in effect.moves))[:_MOST_METRICS]
    sizes = np.zeros((len(effects), len(names)))
    with plain_style([title, *names, *(effect.row for effect in effects)]):
        size = max(9, 3.4 + 0.6 * len(names)), 2.8 + 0.32 * len(effects)
        canvas = Figure(size, layout="constrained")
        axes = canvas.subplots()
        for row, effect in enumerate(effects):
            for column, name in enumerate(names):
                if name not in effect.moves:
                    continue
                change = effect.moves[name][1]
                sizes[row, column] = errors = np.clip(change.errors, -_FULL_COLOUR, _FULL_COLOUR)
                clear = abs(errors) >= CLEAR
                colour = "white" if abs(errors) > 6 else INK if clear else MUTED
                text = change_text(change).removesuffix(" points") if change.amount else "·"
                style = {"fontsize": 8, "fontweight": "bold" if clear else "normal"}
                axes.text(column, row, text, ha="center", va="center", color=colour, **style)
        image = axes.imshow(sizes, "PuOr", vmin=-_FULL_COLOUR, vmax=_FULL_COLOUR, aspect="auto")
        canvas.colorbar(image, shrink=0.6, label="change in standard errors")
        axes.set_yticks(range(len(effects)), [short(effect.row) for effect in effects])
        labels = [short(label(name)) for name in names]
        axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_title(
            "The larger change from a row's two trials; rates in points. Bold is beyond chance.",
            fontsize=9,
        )
        canvas.suptitle(short(title, 110), fontweight="bold")
        return png(canvas)


def heatmaps_picture(
    title: str, names: Sequence[str], points: Mapping[tuple[float, ...], Mapping[str, Estimate]],
    now: Sequence[float],
) -> bytes:  # fmt: skip
    """A panel for each metric, with the first number across and the second up."""
    xs, ys = (sorted(set(values)) for values in zip(*points, strict=True))
    metrics = metric_names(points.values())
    down = math.ceil(len(metrics) / 3)
    with plain_style([title, *names, *metrics]):
        canvas = Figure((11, 1 + 2.7 * down), layout="constrained")
        canvas.suptitle(short(title, 130), fontweight="bold")
        canvas.supxlabel("A frame marks the values as they are.", fontsize=10)
        for place, metric in enumerate(metrics, 1):
            axes = canvas.add_subplot(down, 3, place)
            cells = [[points[x, y].get(metric) for x in xs] for y in ys]
            values = np.array([[cell.value if cell else np.nan for cell in row] for row in cells])
            image = axes.imshow(values, "viridis", origin="lower", aspect="auto")
            for (row, column), value in np.ndenumerate(values):
                if (cell := cells[row][column]) and max(values.shape) <= _MOST_LABELLED:
                    colour = INK if float(np.asarray(image.norm(value))) > 0.6 else "white"
                    style = {"ha": "center", "va": "center", "fontsize": 7, "color": colour}
                    axes.text(column, row, metric_text(cell), **style)
            if max(values.shape) > _MOST_LABELLED:
                is_rate = any(isinstance(cell, Rate) for row in cells for cell in row)
                canvas.colorbar(image, format=PercentFormatter(1) if is_rate else None)
            if now[0] in xs and now[1] in ys:
                corner = xs.index(now[0]) - 0.5, ys.index(now[1]) - 0.5
                axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=LINES[1], lw=2))
            for axis, ticks in ((axes.xaxis, xs), (axes.yaxis, ys)):
                kept = range(0, len(ticks), math.ceil(len(ticks) / 10))
                axis.set_ticks(kept, [f"{ticks[at]:g}" for at in kept], fontsize=8)
            axes.set(xlabel=short(names[0]), ylabel=short(names[1]))
            axes.set_title(short(label(metric)), fontsize=9)
        return png(canvas)
