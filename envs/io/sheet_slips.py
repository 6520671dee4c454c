"""Refuses typing mistakes that leave a sheet readable, but with a row lost or a number moved.

The commonest is a decimal comma in a CSV file, which splits 0,5 into two cells. In the helpers,
`numeric` holds the columns whose numbers may have a fraction, and `columns` holds all that we read,
in the order that `is_row` expects. Rows (`line`) and columns count from 1.
"""

import re
from collections.abc import Callable, Collection, Sequence

from ..core import InputError
from .grids import Cells, cell_text, holds_number
from .sheet_numbers import MINUS, is_number
from .sheets import Sheet, is_comment

_DELIMITER_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_SPLIT_NUMBER = re.compile(r"[+-]? ?\d+,(\d+(e[+-]?\d+)?%?|\d{3}\.\d+)", re.IGNORECASE)
"""This matches a number with a decimal comma, or with a comma after its thousands."""
_SPLIT_BEFORE_WORDS = re.compile(r"([+-]? ?\d+,\d+%?)(\s+\S|[#(;])")
"""This matches such a number with a remark typed after it, and no comma between them."""
_LIKELY_ONE_NUMBER = re.compile(r"[+-]? ?0,(?!0+$)\d+|[+-]? ?\d+,0\d+")
"""This matches those that are most like one number and least like two, such as 0,5 and 1,05."""
_WORD = re.compile(r"[^\W\d]{3}")
_HEADING_FOR_TEXT = re.compile(r"note|comment|remark|description|reason|why|$", re.IGNORECASE)
"""A column for words has no heading, or one that starts like this."""


def refuse_typing_mistakes(
    sheet: Sheet,
    is_row: Callable[[str], bool],
    order: Sequence[str],
    decimals: Sequence[str] = (),
    notes: Collection[str] | None = (),
) -> None:
    """Raise `InputError` for the first typing mistake that would change what a sheet says.

    `order` names the columns that we read. `is_row` takes cells in that order, joined by tabs, and
    says whether they are plainly a row of data. `decimals` names the columns whose numbers may have
    a fraction. `notes` are the texts that we ourselves write beside the numbers, or None if not
    known.
    """
    columns = [sheet.columns[name] for name in order if name in sheet.columns]
    if sheet.grid.delimiter:
        _check_quotes(sheet, sheet.grid.delimiter, is_row, columns)
    _check_stray_rows(sheet, is_row, columns)
    numeric = {sheet.columns[name] for name in decimals}
    if sheet.grid.delimiter == ",":
        _check_widths(sheet, numeric)
        _check_fractions_in_unread_column(sheet, numeric)
        # Our own sheets have a format row, and every row of theirs is as long as the header.
        is_ours = "format" in (next(iter(row.values())) for row in sheet.body.values())
        if notes is not None or not is_ours:
            _check_fractions_before_words(sheet, numeric, notes or ())
        if not is_ours:
            _check_fractions_among_numbers(sheet, numeric)
    if sheet.grid.delimiter == "\t" and numeric:
        _check_tabs(sheet, numeric)


def _check_quotes(
    sheet: Sheet, delimiter: str, is_row: Callable[[str], bool], columns: Sequence[int]
) -> None:
    """Raise `InputError` if two stray quotes have made one cell of the rows between them."""
    for (line, column), taken in sheet.grid.extra_lines.items():
        for inner in taken:
            pieces = inner.split(delimiter)
            text = "\t".join(pieces[each - 1] for each in columns if each <= len(pieces))
            if len(pieces) > 1 and is_row(text):
                problem = f"a quote opens in this cell and takes in the row {inner[:40]!r} below"
                raise sheet.error(
                    line, column, f"{problem}: remove the quote, or close it in its row"
                )


def _check_stray_rows(sheet: Sheet, is_row: Callable[[str], bool], columns: Sequence[int]) -> None:
    """Raise `InputError` for a row above the headings, or one that was typed into a single cell."""
    gap = _DELIMITER_NAMES.get(sheet.grid.delimiter or "")
    for line, cells in sheet.grid.rows.items():
        column, first = next(iter(cells.items()))
        if is_comment(cell_text(first)) or (line >= sheet.header_line and len(cells) > 1):
            continue
        aligned = "\t".join(cell_text(cells[each]) for each in columns if each in cells)
        if not (is_row(aligned) or is_row("\t".join(map(cell_text, cells.values())))):
            continue
        if line < sheet.header_line:
            problem = f"this row is above the headings: move it below row {sheet.header_line}"
        elif column <= min(columns) or column in columns:
            fix = f"separate its cells with {gap}" if gap else "give each part its own cell"
            problem = f"{cell_text(first)[:60]!r} is a whole row in one cell: {fix}"
        else:
            continue
        raise sheet.error(line, column, f"{problem}, or start it with '# ' if it is a remark")


def _joined_with_next(cells: Cells, column: int) -> str:
    """Return a cell and the next one as they were typed, with the comma between them."""
    return f"{cell_text(cells.get(column, ''))},{cell_text(cells.get(column + 1, ''))}"


def _is_split_number(cells: Cells, column: int) -> bool:
    """Return whether a cell and the next one read as a single number with a comma in it."""
    return bool(_SPLIT_NUMBER.fullmatch(_joined_with_next(cells, column).translate(MINUS)))


def _check_widths(sheet: Sheet, numeric: set[int]) -> None:
    """Raise `InputError` if an unquoted comma has given a row more cells than there are headings.

    A blank extra cell counts too, if two cells of that row look like the halves of one.
    """

    def split_column(cells: Cells) -> int | None:
        """Return the first column of a row in which a comma may have split a cell, or None."""
        for column in sheet.columns.values():
            amounts = all(holds_number(cells.get(each, "")) for each in (column, column + 1))
            if _is_split_number(cells, column) or (amounts and not numeric):
                return column
        return None

    widths = sheet.grid.widths
    splits = {line: split_column(cells) for line, cells in sheet.body.items()}
    # Some programs end every row but the header with a comma.
    usual_width = min((widths[line] for line in splits if splits[line] is None), default=0)
    for line, cells in sheet.body.items():
        if max(cells) > max(sheet.header):
            raise sheet.error(
                line,
                max(cells),
                "has no heading. Give it one, or if a comma split a cell in two, "
                'put that cell in quotes, as in "0,5"',
            )
        if (column := splits[line]) and widths[line] > max(usual_width, widths[sheet.header_line]):
            example = f', as in "{_joined_with_next(cells, column)}"' if numeric else ""
            raise sheet.error(
                line,
                column,
                "this row has more cells than there are headings. If a comma split a "
                f"cell in two, put that cell in quotes{example}; if not, remove the last commas",
            )


def _check_fractions_in_unread_column(sheet: Sheet, numeric: set[int]) -> None:
    """Raise `InputError` if the digits after a decimal comma fell into a column that we skip.

    That happens in a row that stops short of the last heading, so its width looks right.
    """
    for column in sorted(numeric - {each - 1 for each in numeric}):
        split_lines = [
            line for line, cells in sheet.body.items() if _is_split_number(cells, column)
        ]
        other_texts = [
            cell_text(cells[column + 1])
            for cells in sheet.body.values()
            if column + 1 in cells and column in cells and not _is_split_number(cells, column)
        ]
        if not split_lines or any(map(is_number, other_texts)):
            continue
        # A column of the designer's own may well be for numbers, unless it shows otherwise.
        holds_words = sum(bool(_WORD.search(text)) for text in other_texts) >= len(split_lines)
        if holds_words or _HEADING_FOR_TEXT.match(cell_text(sheet.header.get(column + 1, ""))):
            raise _split_number_error(sheet, split_lines[0], column)


def _check_fractions_before_words(sheet: Sheet, numeric: set[int], notes: Collection[str]) -> None:
    """Raise `InputError` if the digits after a decimal comma begin a note, as in `edge,0,5 nice`.

    Some of our own `notes` begin with a number, and those are let through.
    """
    beginnings = [note.split()[:2] for note in notes]
    for column in sorted(numeric - {each - 1 for each in numeric}):
        for line, cells in sheet.body.items():
            found = _SPLIT_BEFORE_WORDS.match(_joined_with_next(cells, column).translate(MINUS))
            if found and cell_text(cells[column + 1]).split()[:2] not in beginnings:
                whole, _, fraction = found[1].partition(",")
                raise sheet.error(
                    line,
                    column,
                    f"{found[1]} may be one number. If it is, write {whole}.{fraction} and a comma "
                    f"after it; if not, write {whole}.0, or begin the note with a word",
                )


def _check_fractions_among_numbers(sheet: Sheet, numeric: set[int]) -> None:
    """Raise `InputError` if a number column seems to hold only the digits after decimal commas.

    In the row `edge,0,5`, for example, the 5 of 0,5 would be read as the next column's number.
    """
    for column in sorted(numeric & {each - 1 for each in numeric}):
        filled = {line: cells for line, cells in sheet.body.items() if column + 1 in cells}
        if not all(_is_split_number(cells, column) for cells in filled.values()):
            continue
        for line, cells in filled.items():
            if _LIKELY_ONE_NUMBER.fullmatch(_joined_with_next(cells, column).translate(MINUS)):
                raise _split_number_error(sheet, line, column)


def _split_number_error(sheet: Sheet, line: int, column: int) -> InputError:
    """Return the error that a cell and the next one may be a single number."""
    text = _joined_with_next(sheet.body[line], column)
    whole = text.partition(",")[0]
    fix = f'put it in quotes, as in "{text}"; if not, write {whole}.0'
    return sheet.error(line, column, f"{text} may be one number. If it is, {fix}")


def _check_tabs(sheet: Sheet, numeric: set[int]) -> None:
    """Raise `InputError` if tabs that line numbers up in an editor pushed one out of its column."""
    for line, cells in sheet.body.items():
        if len(cells) == 2 and not cells.keys() & numeric and min(cells) < min(numeric):
            column = max(cells)
            if (
                column > max(numeric)
                and column not in sheet.header
                and is_number(cell_text(cells[column]))
            ):
                raise sheet.error(
                    line, column, "this number has no heading: put just one tab between cells"
                )
