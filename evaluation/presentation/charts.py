"""Line charts for pages, as the coordinates of a small SVG whose text stays readable on a phone."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import EngFormatter, MaxNLocator

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 322, 10, 162
"""The edges of the plotting area, in the SVG's units."""
_RULE_LEFT, _RULE_RIGHT = 44, 330
"""The ends of a horizontal line, which juts out past the plotting area."""

Line = Sequence[Sequence[float]]
"""A line's points are (x, y), or (x, y, low, high) if it has a band around it."""


def line_chart(
    title: str,
    across: str,
    lines: Sequence[Line],
    *,
    rate: bool = False,
    level: float | None = None,
    mark: float | None = None,
) -> dict[str, Any]:
    """Return a chart's ticks and SVG paths, for the `chart` macro of `parts.html`.

    `across` labels the x axis. `level` is the y of a dashed horizontal line, and `mark` the x of a
    vertical one. With `rate`, the y values are fractions, and are shown as percentages.
    """
    points = [point for line in lines for point in line]
    xs = [x for x, *_ in points] + ([] if mark is None else [mark])
    ys = [y for _, *heights in points for y in heights if math.isfinite(y)]
    ys += [] if level is None else [0, 1] if rate else [level]
    (x_ticks, to_x), (y_ticks, to_y) = _axis(xs, _LEFT, _RIGHT), _axis(ys, _BOTTOM, _TOP)

    def path(pairs: Sequence[Sequence[float]]) -> str:
        """Return (x, y) pairs as the `points` of an SVG shape."""
        return " ".join(f"{to_x(x)},{to_y(y)}" for x, y in pairs)

    drawn = []
    for line in lines:
        known = [point for point in line if len(point) > 2 and all(map(math.isfinite, point))]
        band = [(x, low) for x, _, low, _ in known]
        band += [(x, high) for x, _, _, high in reversed(known)]
        # The first point stands twice, so that a line of one point shows as a dot.
        drawn.append((path([(x, y) for x, y, *_ in (line[0], *line)]), path(band)))
    marks = [] if level is None else [f"M{_RULE_LEFT} {to_y(level)}H{_RULE_RIGHT}"]
    marks += [] if mark is None else [f"M{to_x(mark)} {_TOP}V{_BOTTOM}"]
    return {
        "title": title,
        "across": across,
        "x_ticks": [(to_x(x), _tick_text(x)) for x in x_ticks],
        "y_ticks": [(to_y(y), f"{100 * y:g}%" if rate else _tick_text(y)) for y in y_ticks],
        "lines": drawn,
        "marks": marks,
    }


def _axis(
    values: Sequence[float], start: float, end: float
) -> tuple[list[float], Callable[[float], float]]:
    """Return round ticks that cover `values`, and a function from a value to its coordinate.

    The first tick is drawn at the coordinate `start`, and the last at `end`.
    """
    low, high = min(values, default=0), max(values, default=0)
    if high - low < 1e-9:
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    ticks = np.round(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high), 9).tolist()
    ends = ticks[0], ticks[-1]
    return ticks, lambda value: round(float(np.interp(value, ends, (start, end))), 1)


def _tick_text(value: float) -> str:
    """Return a tick's label, with thousands shortened as in "20k"."""
    return EngFormatter(sep="")(value) if abs(value) >= 1000 else f"{value + 0:g}"
