"""Numbers as spreadsheets write them in any locale, with no guessing."""

import re
import unicodedata
from collections.abc import Iterable

MINUS = dict.fromkeys(map(ord, "−‐‑‒–—﹣"), "-")
"""For `str.translate`: every dash that gets typed or pasted as a minus."""

_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?"),
}
_PLAIN = {mark: re.compile(rf"(\d+[{mark}]?\d*|[{mark}]\d+)(e[+-]?\d{{1,2}})?") for mark in ".,"}


def _readings(text: str) -> dict[str, float]:
    """What `text` is worth with each decimal mark that it allows."""
    if len(text) > 60:
        return {}
    text = unicodedata.normalize("NFKC", text).translate(MINUS).lower().lstrip("'")
    if wrapped := re.fullmatch(r'="(.*)"', text):
        text = wrapped[1]
    # Accountants' formats write a loss as (30) or 30-.
    if loss := re.fullmatch(r"\((.*)\)|(.+)-", text):
        text = f"-{(loss[1] or loss[2] or '').strip()}"
    scale = -1 if text.startswith("-") else 1
    text = re.sub(r"^[+-] ?", "", text)
    if text.endswith("%"):
        text, scale = text[:-1].rstrip(), scale * 100
    return {
        mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(",", ".")) / scale + 0.0
        for mark in ".,"
        if _PLAIN[mark].fullmatch(text) or _GROUPED[mark].fullmatch(text)
    }


def is_number(text: str) -> bool:
    return bool(_readings(text))


def decimal_mark(texts: Iterable[str], delimiter: str | None) -> str | None:
    """The mark that a sheet's numbers agree on, or else the one that goes with its delimiter.

    The delimiter is too weak a sign to turn 1,125 into a thousand and more.
    """
    numbers = [(text, readings) for text in texts if (readings := _readings(text))]
    if marks := {mark for _, readings in numbers if len(readings) == 1 for mark in readings}:
        return marks.pop() if len(marks) == 1 else None
    usual, other = ",." if delimiter == ";" else ".,"
    return None if any(other in text for text, _ in numbers) else usual


def parse_number(text: str, mark: str | None) -> float:
    """`mark` settles what 1,234 means. Raises ValueError, with the fix."""
    readings = _readings(text)
    if not readings:
        raise ValueError(f"{text[:60]!r} is not a number: write one such as 40, -15 or 0.3")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if mark is None:
        small, large = sorted(readings.values(), key=abs)
        raise ValueError(
            f"{text!r} could be {small:.3f} or {large:g}: write {small:.4f} or {large:g}"
        )
    return readings[mark]
