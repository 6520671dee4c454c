"""Figures and lists as people write them."""

import math
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from ..stats.intervals import Estimate


def listed(items: Iterable[object], most: int = 12) -> str:
    """As in "a, b and c"; a long list ends in "and 5 more"."""
    words = list(map(str, items))
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def columns(rows: Iterable[Sequence[str]], align: str) -> str:
    """`align` has < or > for each column."""
    lines = [list(row) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def cell(text: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(text))
        return text + gap if side == "<" else gap + text

    return "\n".join("  ".join(map(cell, line, widths, align)).rstrip() for line in lines)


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
    return f"{percent(estimate.value)} ({100 * estimate.low:.0f} to {100 * estimate.high:.0f})"


def diff_text(estimate: Estimate) -> str:
    return f"{signed(estimate.value)} ({signed(estimate.low)} to {signed(estimate.high)})"


def tier_name(name: str) -> str:
    """A name in a sentence. The four classic tiers take a capital; others stay as written."""
    return name.capitalize() if name in ("easy", "medium", "hard", "elite") else name
