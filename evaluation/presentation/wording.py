"""Figures and lists as people write them."""

import math
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ...envs.core import listed as listed
from ..stats import Change, Estimate, Rate


def columns(rows: Iterable[Sequence[str]], align: str) -> str:
    """`align` has < or > for each column."""
    lines = [list(row) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def cell(text: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(text))
        return text + gap if side == "<" else gap + text

    return "\n".join("  ".join(map(cell, line, widths, align)).rstrip() for line in lines)


def figure_table(rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """Columns, of which the first `labels` are text and the rest are figures."""
    return columns(rows, "<" * labels + ">" * (len(rows[0]) - labels))


def label(name: str) -> str:
    """A metric's name for people."""
    group, _, member = name.partition("/")
    return group.replace("_", " ") + (f": {member}" if member else "")


def markdown(text: object) -> str:
    """Users' text, so that Markdown leaves it alone."""
    return re.sub(r"([\\`*\[\]<>|&~$#@!]|\b_|_\b)", r"\\\1", " ".join(str(text).split()))


def percent(share: float) -> str:
    """Whole percents, except that 0% and 100% mean exactly that."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(100 * share, 0.1), 99.9):.1f}%"
    return f"{100 * share:.0f}%"


def signed(value: float, places: int = 1) -> str:
    if not math.isfinite(value):
        return "?"
    return f"{value:+.{places}f}" if round(value, places) else f"{0:.{places}f}"


def share_text(estimate: Estimate) -> str:
    if estimate.samples == 1:
        return "unknown"  # One game, however often it was played, gives no figure.
    return f"{percent(estimate.value)} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"


def diff_text(estimate: Estimate) -> str:
    return f"{signed(estimate.value)} ({signed(estimate.low)} to {signed(estimate.high)})"


def points_text(gap: Estimate | None) -> str:
    """A difference of two shares."""
    return f"{signed(100 * gap.value, 0)} ± {100 * gap.margin:.0f} points" if gap else "–"


def metric_text(estimate: Estimate, value: float | None = None, sign: str = "") -> str:
    """A batch's metric, or another number in its units."""
    value = estimate.value if value is None else value
    if isinstance(estimate, Rate):
        return f"{100 * value:{sign}.1f}{' points' if sign else '%'}"
    return f"{value:{sign}.{2 if abs(value) >= 0.1 or not value else 3}f}"


def interval_text(estimate: Estimate) -> str:
    ends = (metric_text(estimate, end) for end in (estimate.low, estimate.high))
    return " to ".join(ends) if math.isfinite(estimate.margin) else "unknown"


def change_text(change: Change) -> str:
    return metric_text(change.before, change.amount, "+")


def margin_text(change: Change) -> str:
    text = metric_text(change.before, change.margin).removesuffix("%")
    return f"±{text}" if math.isfinite(change.margin) else "unknown"


def change_row(change: Change) -> list[str]:
    """Before, after, and the difference."""
    return [metric_text(change.before), metric_text(change.after), change_text(change)]


def tier_name(name: str) -> str:
    """A name in a sentence. The four classic tiers take a capital; others stay as written."""
    return name.capitalize() if name in ("easy", "medium", "hard", "elite") else name


def short(name: str, most: int = 36) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def duration(seconds: float) -> str:
    """To two figures, in the unit that suits."""
    units = (("h", 3600, 1.5), ("min", 60, 1.5), ("s", 1, 1), ("ms", 1e-3, 1), ("µs", 1e-6, 0))
    name, size = next((name, size) for name, size, least in units if seconds >= least * size)
    return f"{float(f'{seconds / size:.2g}'):g} {name}"
