"""Telling what a file holds that is not read, so that nothing in it is dropped in silence."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from .grids import holds_number, letters, shown
from .sheets import Sheet

_QUOTED = 4
"""More rows or columns than this are named by their places alone."""

_told: set[tuple[Path, str]] = set()


def notify(path: Path, text: str) -> None:
    """Warn once, however often and by whatever name a command reads the file."""
    if (key := (path.resolve(), text)) not in _told:
        _told.add(key)
        logging.getLogger(__name__).warning("%s: %s", path, text)


def name_ignored(sheet: Sheet, lines: Iterable[int], cells: Sequence[tuple[int, int]] = ()) -> None:
    """Name the `lines` and `cells` that a reader passed over, and all that it never saw."""
    grid, read = sheet.grid, set(sheet.columns.values())
    skipped = set(lines)
    texts = {line: " ".join(map(shown, grid.rows[line].values())) for line in sorted(skipped)}
    # Dashes hold nothing, and neither does Excel's line that names the delimiter.
    rows = {line: text for line, text in texts.items() if re.match(r"(?s)(?!sep=).*\w", text)}
    body = {line: cells for line, cells in sheet.body.items() if line not in skipped}
    own = sorted({at for row in body.values() for at in row} - read)
    others = [other.title for other in sheet.others if other.rows]
    ignored = [
        _places("column", {at: shown(sheet.header.get(at, "")) for at in own}, letters),
        _places("row", rows, str),
        _listed("the number in", [f"{letters(at)}{line}" for line, at in cells], "the numbers in"),
        _listed("sheet", [repr(title) for title in others]),
    ]
    hidden = [
        _places("column", dict.fromkeys(sorted(grid.hidden_columns & read), ""), letters),
        _places("row", dict.fromkeys(sorted(grid.hidden_rows & body.keys()), ""), str),
    ]
    merged = [
        f"{letters(at)}{line}"
        for (line, at), covered in grid.spans.items()
        if at in read and holds_number(body.get(line, {}).get(at, "")) and read & {*covered}
    ]
    parts = [
        any(ignored) and f"ignored {'; '.join(filter(None, ignored))}",
        any(hidden) and f"read the hidden {' and '.join(filter(None, hidden))}",
        merged and f"read the merged {_listed('cell', merged)} in the first column only",
    ]
    if any(parts):
        notify(sheet.path, "; ".join(part for part in parts if part))


def _places(noun: str, texts: Mapping[int, str], name: Callable[[int], str]) -> str:
    if len(texts) <= _QUOTED:
        return _listed(noun, [f"{name(at)}{_quoted(text)}" for at, text in texts.items()])
    runs = groupby(enumerate(texts), lambda pair: pair[1] - pair[0])
    ends = [(run[0][1], run[-1][1]) for run in (list(run) for _, run in runs)]
    spans = [
        name(first) if first == last else f"{name(first)} to {name(last)}" for first, last in ends
    ]
    return f"{noun}s {', '.join(spans)}"


def _quoted(text: str) -> str:
    short = text if len(text) <= 30 else f"{text[:27]}..."
    return f" ({short!r})" if text else ""


def _listed(noun: str, items: Sequence[str], plural: str = "") -> str:
    if len(items) > 1:
        noun = plural or f"{noun}s"
    return f"{noun} {', '.join(items)}" if items else ""
