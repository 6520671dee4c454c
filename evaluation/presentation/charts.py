"""Line charts for pages, as the coordinates of a small SVG whose text stays readable on a phone."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import EngFormatter, MaxNLocator

_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 322, 10, 162

Line = Sequence[Sequence[float]]
"""Points of (x, y), or of (x, y, low, high) for a line with a band."""


def line_chart(
    title: str,
    across: str,
    lines: Sequence[Line],
    *,
    rate: bool = False,
    level: float | None = None,
    mark: float | None = None,
) -> dict[str, Any]:
    """`level` and `mark` are dashed lines: one across, and one upright. A `rate` is in percent."""
    points = [point for line in lines for point in line]
    xs = [point[0] for point in points] + ([] if mark is None else [mark])
    ys = [y for point in points for y in point[1:] if math.isfinite(y)]
    ys += [] if level is None else [0, 1] if rate else [level]
    (x_ticks, to_x), (y_ticks, to_y) = _scale(xs, _LEFT, _RIGHT), _scale(ys, _BOTTOM, _TOP)

    def path(pairs: Sequence[Sequence[float]]) -> str:
        return " ".join(f"{to_x(x)},{to_y(y)}" for x, y in pairs)

    drawn = []
    for line in lines:
        known = [point for point in line if len(point) > 2 and all(map(math.isfinite, point))]
        band = [(p[0], p[2]) for p in known] + [(p[0], p[3]) for p in reversed(known)]
        # The first point stands twice, so that a line of one point shows as a dot.
        drawn.append((path([point[:2] for point in (line[0], *line)]), path(band)))
    marks = [] if level is None else [f"M44 {to_y(level)}H330"]
    marks += [] if mark is None else [f"M{to_x(mark)} {_TOP}V{_BOTTOM}"]
    return {
        "title": title,
        "across": across,
        "x_ticks": [(to_x(x), _number(x)) for x in x_ticks],
        "y_ticks": [(to_y(y), f"{100 * y:g}%" if rate else _number(y)) for y in y_ticks],
        "lines": drawn,
        "marks": marks,
    }


def _scale(values: Sequence[float], start: float, end: float) -> tuple[list[float], Any]:
    low, high = min(values, default=0), max(values, default=0)
    if high - low < 1e-9:
        low, high = low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10
    ticks = np.round(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high), 9).tolist()
    ends = ticks[0], ticks[-1]
    return ticks, lambda value: round(float(np.interp(value, ends, (start, end))), 1)


def _number(value: float) -> str:
    return EngFormatter(sep="")(value) if abs(value) >= 1000 else f"{value + 0:g}"
