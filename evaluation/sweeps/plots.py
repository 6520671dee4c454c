"""The pictures of sweeps: curves over one setting, and heatmaps over two."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from ..presentation.drawing import INK, LINES, MUTED, plain_style, png
from ..presentation.wording import metric_label, metric_text, shortened
from ..stats import Estimate, Rate
from .page import Panel

MAX_METRICS = 32
"""A picture shows no more metrics than this."""
_MAX_LABELLED_SIDE = 7
"""A heatmap with more cells than this along a side has a colour bar instead of figures."""
_MAX_TICKS = 10
_HEATMAP_COLUMNS = 3
_LIGHT_CELL = 0.6
"""Above this point of the colour scale, a cell is light enough to need dark text."""


def draw_panel(axes: Axes, panel: Panel, colours: Sequence[str] = LINES) -> list[Line2D]:
    """Draw the lines of `panel` with their intervals as bands, and return the drawn lines."""
    drawn = []
    for line, colour in zip(panel.lines, colours, strict=False):
        settings, estimates = zip(*line, strict=True)
        lows, highs = np.ma.masked_invalid([(each.low, each.high) for each in estimates]).T
        axes.fill_between(settings, lows, highs, color=colour, alpha=0.15, lw=0)
        drawn += axes.plot(settings, [each.value for each in estimates], "o-", color=colour, ms=4)
    if panel.mark is not None:
        axes.axvline(panel.mark, color=INK, ls=":", lw=1)
    if panel.level is not None:
        axes.axhline(panel.level, color=MUTED, lw=0.8)
    if panel.is_rate:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return drawn


def curves_picture(title: str, axis: str, panels: Sequence[Panel]) -> bytes:
    """Return a PNG with a grid of `panels`, whose horizontal axes all show what `axis` names.

    A panel with a horizontal reference line, its `level`, is drawn in another colour to stand out.
    """
    panels = panels[:MAX_METRICS]
    columns = 3 if len(panels) <= 9 else 4
    rows = math.ceil(len(panels) / columns)
    has_mark = any(panel.mark is not None for panel in panels)
    with plain_style([title, axis, *(panel.title for panel in panels)]):
        figure = Figure((11, 1 + 2.1 * rows), layout="constrained")
        figure.suptitle(shortened(title, 130), fontweight="bold")
        figure.supxlabel(
            f"{shortened(axis, 80)}. Bands are 95% intervals"
            + ("; the dotted line is the value as it is." if has_mark else "."),
            fontsize=10,
        )
        for place, panel in enumerate(panels, 1):
            axes = figure.add_subplot(rows, columns, place)
            draw_panel(axes, panel, LINES if panel.level is None else LINES[1:])
            axes.set_title(shortened(panel.title), fontsize=9)
        return png(figure)


def heatmaps_picture(
    title: str,
    names: Sequence[str],
    metrics_at: Mapping[tuple[float, ...], Mapping[str, Estimate]],
    current: Sequence[float],
) -> bytes:
    """Return a PNG with a heatmap of each metric over two varied numbers, the first running across.

    `metrics_at` maps each (x, y) of their values to the metrics there, by name. `names` gives the
    two numbers' names, and `current` their present values, whose cell is framed.
    """
    xs, ys = (sorted(set(values)) for values in zip(*metrics_at, strict=True))
    (x_name, y_name), (current_x, current_y) = names, current
    metrics = [*dict.fromkeys(name for each in metrics_at.values() for name in each)][:MAX_METRICS]
    rows = math.ceil(len(metrics) / _HEATMAP_COLUMNS)
    with plain_style([title, *names, *metrics]):
        figure = Figure((11, 1 + 2.7 * rows), layout="constrained")
        figure.suptitle(shortened(title, 130), fontweight="bold")
        figure.supxlabel("A frame marks the values as they are.", fontsize=10)
        for place, metric in enumerate(metrics, 1):
            axes = figure.add_subplot(rows, _HEATMAP_COLUMNS, place)
            _draw_heatmap(figure, axes, [[metrics_at[x, y].get(metric) for x in xs] for y in ys])
            if current_x in xs and current_y in ys:
                corner = xs.index(current_x) - 0.5, ys.index(current_y) - 0.5
                axes.add_patch(Rectangle(corner, 1, 1, fill=False, ec=LINES[1], lw=2))
            for axis, values in ((axes.xaxis, xs), (axes.yaxis, ys)):
                ticks = range(0, len(values), math.ceil(len(values) / _MAX_TICKS))
                axis.set_ticks(ticks, [f"{values[tick]:g}" for tick in ticks], fontsize=8)
            axes.set(xlabel=shortened(x_name), ylabel=shortened(y_name))
            axes.set_title(shortened(metric_label(metric)), fontsize=9)
        return png(figure)


def _draw_heatmap(figure: Figure, axes: Axes, cells: Sequence[Sequence[Estimate | None]]) -> None:
    """Draw a heatmap of `cells`, with the first row at the bottom and None as a blank.

    A small one has each value written in its cell, and a large one has a colour bar instead.
    """
    values = np.array([[cell.value if cell else np.nan for cell in row] for row in cells])
    image = axes.imshow(values, "viridis", origin="lower", aspect="auto")
    if max(values.shape) > _MAX_LABELLED_SIDE:
        is_rate = any(isinstance(cell, Rate) for row in cells for cell in row)
        figure.colorbar(image, format=PercentFormatter(1) if is_rate else None)
        return
    for (row, column), value in np.ndenumerate(values):
        if cell := cells[row][column]:
            colour = INK if float(np.asarray(image.norm(value))) > _LIGHT_CELL else "white"
            text = metric_text(cell)
            axes.text(column, row, text, ha="center", va="center", fontsize=7, color=colour)
