"""Figures and lists as people write them."""

import math
from collections.abc import Iterable

from .intervals import Estimate


def listed(items: Iterable[object]) -> str:
    """ "a", "a and b", "a, b and c"."""
    words = list(map(str, items))
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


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


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def tier_name(name: str) -> str:
    """A name in a sentence. The four classic tiers take a capital; others stay as written."""
    return name.capitalize() if name in ("easy", "medium", "hard", "elite") else name
