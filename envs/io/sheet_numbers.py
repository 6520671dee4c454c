"""Reads numbers as spreadsheets write them in any locale, and refuses to guess."""

import re
import unicodedata
from collections.abc import Iterable

MINUS = dict.fromkeys(map(ord, "−‐‑‒–—﹣"), "-")
"""This table for `str.translate` turns every dash that gets used as a minus into "-"."""

_LONGEST_NUMBER = 60
# For each decimal mark, these match a number with its thousands grouped, and one without.
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?"),
}
_PLAIN = {mark: re.compile(rf"(\d+[{mark}]?\d*|[{mark}]\d+)(e[+-]?\d{{1,2}})?") for mark in ".,"}


def _values_by_decimal_mark(text: str) -> dict[str, float]:
    """Return the value of `text` under each decimal mark, "." or ",", that makes it a number."""
    if len(text) > _LONGEST_NUMBER:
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
    """Return whether `text` is a number under either decimal mark."""
    return bool(_values_by_decimal_mark(text))


def decimal_mark(texts: Iterable[str], delimiter: str | None) -> str | None:
    """Return the decimal mark, "." or ",", that the cells in `texts` agree on, or None if in doubt.

    A number such as 0,5 shows the mark, but 1,125 does not. If none shows it, the mark is "," for
    the CSV `delimiter` ";", and otherwise ".". That guess is too weak to read 1,125 as 1125, so the
    answer is None if any number holds the other mark.
    """
    numbers = [(text, values) for text in texts if (values := _values_by_decimal_mark(text))]
    if marks := {mark for _, values in numbers if len(values) == 1 for mark in values}:
        return marks.pop() if len(marks) == 1 else None
    usual, other = ",." if delimiter == ";" else ".,"
    return None if any(other in text for text, _ in numbers) else usual


def parse_number(text: str, mark: str | None) -> float:
    """Return the number in `text`, or raise a ValueError that gives the fix.

    `mark` is the sheet's decimal mark, which settles what 1,234 means.
    """
    values = _values_by_decimal_mark(text)
    if not values:
        raise ValueError(f"{text[:60]!r} is not a number: write one such as 40, -15 or 0.3")
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    if mark is None:
        small, large = sorted(values.values(), key=abs)
        raise ValueError(
            f"{text!r} could be {small:.3f} or {large:g}: write {small:.4f} or {large:g}"
        )
    return values[mark]
