"""Names the parts of a spreadsheet that were not read, so that nothing is dropped in silence."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from .grids import cell_text, column_letters, holds_number
from .notices import warn_once
from .sheets import Sheet

_MOST_QUOTED = 4
"""If there are more rows or columns than this, they are named by their places alone."""
_QUOTED_CHARACTERS = 30


def warn_of_ignored(
    sheet: Sheet, lines: Iterable[int], cells: Sequence[tuple[int, int]] = ()
) -> None:
    """Warn, in one line, of all in a sheet that was ignored, or was read though hidden or merged.

    `lines` are the rows that the reader skipped, and `cells` are the (row, column) of single
    numbers that it skipped. Columns and sheets that the reader never saw are added to those.
    """
    grid, read_columns = sheet.grid, set(sheet.columns.values())
    skipped = set(lines)
    body = {line: row for line, row in sheet.body.items() if line not in skipped}

    # Find what was ignored. A row of dashes holds nothing, and neither does Excel's "sep=" line.
    texts = {line: " ".join(map(cell_text, grid.rows[line].values())) for line in sorted(skipped)}
    rows = {line: text for line, text in texts.items() if re.match(r"(?s)(?!sep=).*\w", text)}
    unread_columns = sorted({column for row in body.values() for column in row} - read_columns)
    headings = {column: cell_text(sheet.header.get(column, "")) for column in unread_columns}
    numbers = [f"{column_letters(column)}{line}" for line, column in cells]
    ignored = [
        _name_places("column", headings, column_letters),
        _name_places("row", rows, str),
        _name_items("the number in", numbers, "the numbers in"),
        _name_items("sheet", [repr(other.title) for other in sheet.others if other.rows]),
    ]

    # Find what was read, although the designer may not see it so.
    hidden_columns = dict.fromkeys(sorted(grid.hidden_columns & read_columns), "")
    hidden_rows = dict.fromkeys(sorted(grid.hidden_rows & body.keys()), "")
    hidden = [
        _name_places("column", hidden_columns, column_letters),
        _name_places("row", hidden_rows, str),
    ]
    merged = [
        f"{column_letters(column)}{line}"
        for (line, column), covered in grid.merged_columns.items()
        if column in read_columns
        and holds_number(body.get(line, {}).get(column, ""))
        and read_columns.intersection(covered)
    ]

    clauses = []
    if any(ignored):
        clauses.append(f"ignored {'; '.join(filter(None, ignored))}")
    if any(hidden):
        clauses.append(f"read the hidden {' and '.join(filter(None, hidden))}")
    if merged:
        clauses.append(f"read the merged {_name_items('cell', merged)} in the first column only")
    if clauses:
        warn_once(sheet.path, "; ".join(clauses))


def _name_places(noun: str, texts: Mapping[int, str], label: Callable[[int], str]) -> str:
    """Return a phrase such as "row 3 ('Total')", or for many places, such as "rows 3 to 9, 12".

    `noun` is "row" or "column". `texts` maps each one's number, in rising order, to its text.
    `label` turns such a number into its name, such as a column's letter.
    """
    if len(texts) <= _MOST_QUOTED:
        items = [f"{label(place)}{_excerpt(text)}" for place, text in texts.items()]
        return _name_items(noun, items)
    firsts = [place for place in texts if place - 1 not in texts]
    lasts = [place for place in texts if place + 1 not in texts]
    ranges = [
        label(first) if first == last else f"{label(first)} to {label(last)}"
        for first, last in zip(firsts, lasts, strict=True)
    ]
    return f"{noun}s {', '.join(ranges)}"


def _excerpt(text: str) -> str:
    """Return the start of a text in brackets and quotes, or "" if there is no text."""
    if len(text) > _QUOTED_CHARACTERS:
        text = text[: _QUOTED_CHARACTERS - len("...")] + "..."
    return f" ({text!r})" if text else ""


def _name_items(noun: str, items: Sequence[str], plural: str = "") -> str:
    """Return a phrase such as "row 3" or "rows 3, 5", or "" if there are no items.

    `plural` is the noun's plural, where adding an "s" won't do.
    """
    if len(items) > 1:
        noun = plural or f"{noun}s"
    return f"{noun} {', '.join(items)}" if items else ""
