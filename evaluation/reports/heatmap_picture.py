"""The drawing of a heatmap as a PNG.

Everything is placed by hand on one pair of axes measured in inches, and the numbers are drawn as
one collection of outlines. Subplots and a text object per cell would take many times longer than
the games did.
"""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from rich.cells import cell_len

from ..presentation.drawing import INK, MUTED, plain_style, png
from .heatmaps import Heatmap, Panel, is_dark

_LETTER_WIDTH = 0.075
"""The width of a label's letter, generously, in inches."""
_LONGEST_LABEL = 28
_LETTERS, _LETTERS_BELOW = 4.6, 6.6
"""A tile's text, and its second line, shrink if they have more letters than these."""
_HEADER, _TITLE, _GAP = 1.0, 0.35, 0.25
"""The heights of the picture's header and of a panel's title, and the margin, in inches."""
_LEAST_WIDTH = 5.2
"""The title and the colour scale need this many inches to stand side by side."""
_CAPTION_LINE = 0.16
"""Each further line of the caption makes the header this much taller, in inches."""
_TITLE_LETTERS_AN_INCH = 13
"""A panel's title shrinks if it has more letters than this for each inch that it may fill."""


@cache
def _outline(text: str, points: float) -> Path:
    """Return the outline of `text` at a font size of `points`, centred on the origin."""
    path = TextPath((0, 0), text, size=points, prop=FontProperties(family="DejaVu Sans"))
    across = np.asarray(path.vertices)[:, 0]
    return path.transformed(
        Affine2D().translate(-(across.min() + across.max()) / 2, -0.36 * points)
    )


def _draw_panel(
    axes: Axes, heatmap: Heatmap, panel: Panel, x: float, y: float, side: float
) -> None:
    """Draw one board's and seat's grid of tiles, with its numbers and title.

    (x, y) is the grid's top left corner and `side` is a tile's height, all in inches. The grid is
    square, however many columns it has.
    """
    count, points = len(heatmap.labels), 20 * side
    tiles = [tile for row in panel.tiles for tile in row]
    colours = heatmap.colours([tile.value for tile in tiles])

    # Draw the tiles.
    columns = len(panel.tiles[0])
    width = side * (count / columns)
    corners = np.indices((count, columns)).reshape(2, -1).T[:, ::-1] * (width, side) + (x, y)
    squares = corners[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, side)
    axes.add_collection(PolyCollection(list(squares), facecolors=colours, edgecolors="white"))

    # Draw the numbers. Each line has its text, how far down the tile it stands, and its scale.
    outlines, places, inks = [], [], []
    for tile, (left, top), dark in zip(tiles, corners, is_dark(colours), strict=True):
        lines = (
            [(tile.text, 0.37, 1), (tile.below, 0.72, 0.8)] if tile.below else [(tile.text, 0.5, 1)]
        )
        for text, down, scale in lines:
            size = points * scale * min(1, (_LETTERS_BELOW if scale < 1 else _LETTERS) / len(text))
            outlines.append(_outline(text, size))
            places.append((left + width / 2, top + down * side))
            inks.append("white" if dark else MUTED if np.isnan(tile.value) else "black")
    numbers = PathCollection(
        outlines, sizes=[1], offsets=places, offset_transform=axes.transData, facecolors=inks, lw=0
    )
    numbers.set_transform(Affine2D())
    axes.add_collection(numbers, autolim=False)
    fit = min(1, _TITLE_LETTERS_AN_INCH * (count * side + _GAP / 2) / cell_len(panel.title))
    axes.text(x + count * side / 2, y - 0.08, panel.title, ha="center", size=11 * fit)


def _draw_scale(axes: Axes, heatmap: Heatmap, right: float) -> None:
    """Draw the colour scale in the header, with its right end at `right` inches."""
    values = np.linspace(heatmap.low, heatmap.high, 64)
    axes.imshow(heatmap.colours([values]), extent=(right - 2, right, 0.36, 0.22), aspect="auto")
    for x, value in zip((2, 1, 0), (heatmap.low, values.mean(), heatmap.high), strict=True):
        text = f"{round(value, 0 if heatmap.high >= 10 else 2) + 0:g}{heatmap.unit}"
        text = heatmap.middle if x == 1 and heatmap.middle else text
        axes.text(right - x, 0.41, text, ha="center", va="top", size=8, color=MUTED)


def heatmap_figure(heatmap: Heatmap) -> Figure:
    """Return a heatmap's panels as one figure. Call this inside the `plain_style` context.

    Each board has a column of its one or two panels. With only one board, or with many boards or
    players, the panels stand in rows of two instead.
    """
    # Work the layout out, in inches.
    labels = [t if len(t) <= _LONGEST_LABEL else f"{t[:13]}…{t[-14:]}" for t in heatmap.labels]
    count, boards, caption = len(labels), heatmap.by_board(), heatmap.caption.split("\n")
    side = 0.34 if count > 12 else max(0.46, 2 / count)
    boards_run_across = 1 < len(boards) <= 6 and count <= 10
    if boards_run_across:
        slots = [(row, column) for column, own in enumerate(boards) for row in range(len(own))]
    else:
        slots = [divmod(index, 2) for index in range(len(heatmap.panels))]
    rows, columns = (1 + max(each) for each in zip(*slots, strict=True))
    further_lines = _CAPTION_LINE * (len(caption) - 1)
    header = _HEADER + further_lines
    label_width = _LETTER_WIDTH * max(map(cell_len, labels)) + 0.15
    step_x = count * side + _GAP + (0 if boards_run_across else label_width)
    step_y = count * side + _TITLE + (0.1 if boards_run_across else 0.75 * label_width + 0.2)
    width = max(
        label_width + _GAP + columns * step_x + (0 if boards_run_across else _GAP - label_width),
        0.066 * max(map(len, caption)) + 0.6,
        _LEAST_WIDTH,
    )
    height = header + rows * step_y + (0.75 * label_width + 0.2 if boards_run_across else 0)

    # Draw the header, and then each panel with its labels.
    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.text(_GAP, 0.42, heatmap.title, size=15, weight="bold", color=INK)
    axes.text(_GAP, 0.8 + further_lines, heatmap.caption, color=MUTED)
    _draw_scale(axes, heatmap, width - 0.45)
    for panel, (row, column) in zip(heatmap.panels, slots, strict=True):
        x, y = _GAP + label_width + column * step_x, header + _TITLE + row * step_y
        _draw_panel(axes, heatmap, panel, x, y, side)
        for place, label in enumerate(labels):
            middle = (place + 0.5) * side
            if (row, column - 1) not in slots or not boards_run_across:
                axes.text(x - 0.06, y + middle, label, ha="right", va="center")
            if ((row + 1, column) not in slots or not boards_run_across) and not panel.is_solo:
                slant = {"rotation": 45, "rotation_mode": "anchor", "ha": "right", "va": "center"}
                axes.text(x + middle, y + count * side + 0.08, label, **slant)  # pyright: ignore
    axes.set(xlim=(0, width), ylim=(height, 0))
    return figure


def heatmap_png(heatmap: Heatmap) -> bytes:
    """Draw a heatmap, and return the bytes of its PNG."""
    with plain_style([*heatmap.labels, *(panel.title for panel in heatmap.panels)]):
        return png(heatmap_figure(heatmap))
