"""Functions that write figures, lists and tables as text for people to read."""

import math
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ...envs.core import listed as listed
from ..stats import Change, Estimate, Rate


def columns(rows: Iterable[Sequence[str]], align: str) -> str:
    """Lay rows of text out in columns. `align` has "<" (left) or ">" (right) for each column."""
    lines = [list(row) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(text: str, width: int, side: str) -> str:
        """Pad `text` to `width` terminal cells, aligned to the given side."""
        gap = " " * (width - cell_len(text))
        return text + gap if side == "<" else gap + text

    return "\n".join("  ".join(map(padded, line, widths, align)).rstrip() for line in lines)


def figure_table(rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """Lay rows out in columns, with the first `labels` aligned left and the rest aligned right."""
    return columns(rows, "<" * labels + ">" * (len(rows[0]) - labels))


def metric_label(name: str) -> str:
    """Turn a metric's key into words, so that "win_rate/hard" becomes "win rate: hard"."""
    group, _, member = name.partition("/")
    return group.replace("_", " ") + (f": {member}" if member else "")


def escape_markdown(text: object) -> str:
    """Return a user's text on one line, escaped so that Markdown shows it as it is."""
    return re.sub(r"([\\`*\[\]<>|&~$#@!]|\b_|_\b)", r"\\\1", " ".join(str(text).split()))


def percent(share: float) -> str:
    """Write a fraction as a whole percentage, adding a decimal rather than round to 0% or 100%."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(100 * share, 0.1), 99.9):.1f}%"
    return f"{100 * share:.0f}%"


def signed(value: float, places: int = 1) -> str:
    """Write a number with its sign. Zero takes no sign, and a number that is not finite is "?"."""
    if not math.isfinite(value):
        return "?"
    return f"{value:+.{places}f}" if round(value, places) else f"{0:.{places}f}"


def share_text(estimate: Estimate) -> str:
    """Write a fraction and its interval as in "64% (58 to 70)", or "unknown" for one sample."""
    if estimate.samples == 1:
        return "unknown"  # One game, however often it was played, gives no figure.
    return f"{percent(estimate.value)} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"


def diff_text(estimate: Estimate) -> str:
    """Write a score difference with its interval, as in "+2.5 (+1.0 to +4.0)"."""
    return f"{signed(estimate.value)} ({signed(estimate.low)} to {signed(estimate.high)})"


def points_text(gap: Estimate | None) -> str:
    """Write a difference of two fractions as in "+4 ± 3 points" (of percent), or "–" for None."""
    return f"{signed(100 * gap.value, 0)} ± {100 * gap.margin:.0f} points" if gap else "–"


def metric_text(estimate: Estimate, value: float | None = None, sign: str = "") -> str:
    """Write a metric's value, or another `value` in the metric's units. A rate is a percentage.

    Give `sign="+"` for a change, which for a rate is in points.
    """
    value = estimate.value if value is None else value
    if isinstance(estimate, Rate):
        return f"{100 * value:{sign}.1f}{' points' if sign else '%'}"
    return f"{value:{sign}.{2 if abs(value) >= 0.1 or not value else 3}f}"


def interval_text(estimate: Estimate) -> str:
    """Write a metric's interval, as in "1.20 to 1.45", or "unknown" if it is unbounded."""
    ends = (metric_text(estimate, end) for end in (estimate.low, estimate.high))
    return " to ".join(ends) if math.isfinite(estimate.margin) else "unknown"


def change_text(change: Change) -> str:
    """Write how far a metric moved, with its sign."""
    return metric_text(change.before, change.amount, "+")


def margin_text(change: Change) -> str:
    """Write half the width of a change's interval, as in "±0.25"."""
    text = metric_text(change.before, change.margin).removesuffix("%")
    return f"±{text}" if math.isfinite(change.margin) else "unknown"


def change_row(change: Change) -> list[str]:
    """Return a table's cells for a change: the value before, the value after and the difference."""
    return [metric_text(change.before), metric_text(change.after), change_text(change)]


def tier_name(name: str) -> str:
    """Return a tier's name for a sentence. Only easy, medium, hard and elite take a capital."""
    return name.capitalize() if name in ("easy", "medium", "hard", "elite") else name


def shortened(name: str, most: int = 36) -> str:
    """Cut a name down to `most` characters, ending it with "…" if it was longer."""
    return name if len(name) <= most else name[: most - 1] + "…"


def duration(seconds: float) -> str:
    """Write a time to two significant figures in the unit that suits it, as in "3.5 min"."""
    # Each unit has its name, its length in seconds, and the fewest of it that are worth writing.
    units = (("h", 3600, 1.5), ("min", 60, 1.5), ("s", 1, 1), ("ms", 1e-3, 1), ("µs", 1e-6, 0))
    name, size = next((name, size) for name, size, least in units if seconds >= least * size)
    return f"{float(f'{seconds / size:.2g}'):g} {name}"
