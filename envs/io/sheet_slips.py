"""Slips of typing that leave a sheet readable, but with a row lost or a number moved."""

import re
from collections.abc import Callable, Collection, Sequence

from ..core import InputError
from .grids import Cells, holds_number, shown
from .sheet_numbers import MINUS, is_number
from .sheets import Sheet, is_comment

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SPLIT = re.compile(r"[+-]? ?\d+,(\d+(e[+-]?\d+)?%?|\d{3}\.\d+)", re.IGNORECASE)
"""A number with a decimal comma, or a comma after its thousands."""
_SPLIT_BEFORE_WORDS = re.compile(r"([+-]? ?\d+,\d+%?)(\s+\S|[#(;])")
"""The same, with a remark typed after it and no comma between them."""
_SPLIT_BELOW_ONE = re.compile(r"[+-]? ?0,(?!0+$)\d+|[+-]? ?\d+,0\d+")
"""Those that are the most like one number, and the least like two: 0,5 and 1,05."""
_FOR_TEXT = re.compile(r"note|comment|remark|description|reason|why|$", re.IGNORECASE)
"""How the heading of a column for words starts, if it has one."""


def refuse_slips(
    sheet: Sheet,
    is_row: Callable[[str], bool],
    order: Sequence[str],
    decimals: Sequence[str] = (),
    notes: Collection[str] | None = (),
) -> None:
    """Raise InputError for the first slip.

    `is_row` says whether a text is plainly one of the sheet's rows, with the columns in `order`.
    `decimals` are the columns whose numbers may have a fraction. `notes` are those that we write
    beside the numbers, or None if they are not known.
    """
    columns = [sheet.columns[name] for name in order if name in sheet.columns]
    if sheet.grid.delimiter:
        _check_quotes(sheet, sheet.grid.delimiter, is_row, columns)
    _check_stray_rows(sheet, is_row, columns)
    numeric = {sheet.columns[name] for name in decimals}
    if sheet.grid.delimiter == ",":
        _check_widths(sheet, numeric)
        _check_fractions(sheet, numeric)
        # Our own sheets have a format row, and every row of theirs is as long as the header.
        is_ours = any(shown(next(iter(row.values()))) == "format" for row in sheet.body.values())
        if notes is not None or not is_ours:
            _check_fractions_before_words(sheet, numeric, notes or ())
        if not is_ours:
            _check_fractions_among_numbers(sheet, numeric)
    if sheet.grid.delimiter == "\t" and numeric:
        _check_tabs(sheet, numeric)


def _check_quotes(
    sheet: Sheet, delimiter: str, is_row: Callable[[str], bool], columns: Sequence[int]
) -> None:
    """Two stray quotes make one cell of all that lies between them."""
    for (line, at), taken in sheet.grid.spills.items():
        for inner in taken:
            pieces = inner.split(delimiter)
            text = "\t".join(pieces[each - 1] for each in columns if each <= len(pieces))
            if len(pieces) > 1 and is_row(text):
                problem = f"a quote opens in this cell and takes in the row {inner[:40]!r} below"
                raise sheet.error(line, at, f"{problem}: remove the quote, or close it in its row")


def _check_stray_rows(sheet: Sheet, is_row: Callable[[str], bool], columns: Sequence[int]) -> None:
    """A row above the headings, or one that was typed into a single cell."""
    gap = _DELIMITERS.get(sheet.grid.delimiter or "")
    for line, cells in sheet.grid.rows.items():
        at, first = next(iter(cells.items()))
        if is_comment(shown(first)) or (line >= sheet.top and len(cells) > 1):
            continue
        aligned = "\t".join(shown(cells[each]) for each in columns if each in cells)
        if not (is_row(aligned) or is_row("\t".join(map(shown, cells.values())))):
            continue
        if line < sheet.top:
            problem = f"this row is above the headings: move it below row {sheet.top}"
        elif at <= min(columns) or at in columns:
            fix = f"separate its cells with {gap}" if gap else "give each part its own cell"
            problem = f"{shown(first)[:60]!r} is a whole row in one cell: {fix}"
        else:
            continue
        raise sheet.error(line, at, f"{problem}, or start it with '# ' if it is a remark")


def _joined(cells: Cells, at: int) -> str:
    return f"{shown(cells.get(at, ''))},{shown(cells.get(at + 1, ''))}"


def _is_split_number(cells: Cells, at: int) -> bool:
    return bool(_SPLIT.fullmatch(_joined(cells, at).translate(MINUS)))


def _check_widths(sheet: Sheet, numeric: set[int]) -> None:
    """A comma in a cell with no quotes makes the row too long, if only by a blank cell."""

    def split(cells: Cells) -> int | None:
        for at in sheet.columns.values():
            amounts = all(holds_number(cells.get(each, "")) for each in (at, at + 1))
            if _is_split_number(cells, at) or (amounts and not numeric):
                return at
        return None

    widths, splits = sheet.grid.widths, {line: split(cells) for line, cells in sheet.body.items()}
    # Some programs end every row but the header with a comma.
    whole = min((widths[line] for line, at in splits.items() if at is None), default=0)
    for line, cells in sheet.body.items():
        if max(cells) > max(sheet.header):
            raise sheet.error(
                line, max(cells), "has no heading. Give it one, or if a comma split a cell in two, "
                'put that cell in quotes, as in "0,5"',
            )  # fmt: skip
        if (at := splits[line]) and widths[line] > max(whole, widths[sheet.top]):
            example = f', as in "{_joined(cells, at)}"' if numeric else ""
            raise sheet.error(
                line, at, "this row has more cells than there are headings. If a comma split a "
                f"cell in two, put that cell in quotes{example}; if not, remove the last commas",
            )  # fmt: skip


def _check_fractions(sheet: Sheet, numeric: set[int]) -> None:
    """In a row that stops short, the half after the comma lands in a column that is not read."""
    for at in sorted(numeric - {each - 1 for each in numeric}):
        split = [line for line, cells in sheet.body.items() if _is_split_number(cells, at)]
        rest = [
            shown(cells[at + 1])
            for cells in sheet.body.values()
            if at + 1 in cells and at in cells and not _is_split_number(cells, at)
        ]
        if not split or any(map(is_number, rest)):
            continue
        # A column of the designer's own may well be for numbers, unless it shows otherwise.
        wordy = sum(bool(re.search(r"[^\W\d]{3}", text)) for text in rest) >= len(split)
        if wordy or _FOR_TEXT.match(shown(sheet.header.get(at + 1, ""))):
            raise _may_be_one(sheet, split[0], at, _joined(sheet.body[split[0]], at))


def _check_fractions_before_words(sheet: Sheet, numeric: set[int], notes: Collection[str]) -> None:
    """In `edge,0,5 nice`, the half after the comma begins a note. So do some of our own `notes`."""
    beginnings = [note.split()[:2] for note in notes]
    for at in sorted(numeric - {each - 1 for each in numeric}):
        for line, cells in sheet.body.items():
            found = _SPLIT_BEFORE_WORDS.match(_joined(cells, at).translate(MINUS))
            if found and shown(cells[at + 1]).split()[:2] not in beginnings:
                whole, _, fraction = found[1].partition(",")
                raise sheet.error(
                    line,
                    at,
                    f"{found[1]} may be one number. If it is, write {whole}.{fraction} and a comma "
                    f"after it; if not, write {whole}.0, or begin the note with a word",
                )


def _check_fractions_among_numbers(sheet: Sheet, numeric: set[int]) -> None:
    """In `edge,0,5`, the half after the comma may be all that the next column of numbers holds."""
    for at in sorted(numeric & {each - 1 for each in numeric}):
        filled = {line: cells for line, cells in sheet.body.items() if at + 1 in cells}
        if not all(_is_split_number(cells, at) for cells in filled.values()):
            continue
        for line, cells in filled.items():
            if _SPLIT_BELOW_ONE.fullmatch(_joined(cells, at).translate(MINUS)):
                raise _may_be_one(sheet, line, at, _joined(cells, at))


def _may_be_one(sheet: Sheet, line: int, at: int, text: str) -> InputError:
    whole = text.partition(",")[0]
    fix = f'put it in quotes, as in "{text}"; if not, write {whole}.0'
    return sheet.error(line, at, f"{text} may be one number. If it is, {fix}")


def _check_tabs(sheet: Sheet, numeric: set[int]) -> None:
    """Tabs that line numbers up in an editor push them out of their column."""
    for line, cells in sheet.body.items():
        if len(cells) == 2 and not cells.keys() & numeric and min(cells) < min(numeric):
            at = max(cells)
            if at > max(numeric) and at not in sheet.header and is_number(shown(cells[at])):
                raise sheet.error(
                    line, at, "this number has no heading: put just one tab between cells"
                )
