"""Reads the cells of a CSV file or a workbook into a grid, by row and column."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..core import MAX_FILE_BYTES, InputError

LIKE_A_FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""This matches text that a spreadsheet would run as a formula, even after guarding apostrophes."""
_MAX_ROWS = 100_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u200e\u200f\x00\x1a"))
_DELIMITERS = ",;\t|"
_LAST_LINE = "end"
# We search the XML for signs of uncalculated formulas ourselves, since openpyxl takes a missing
# fullCalcOnLoad for a set one, and a missing result for an empty text.
_UNCALCULATED = re.compile(
    rb"""<(\w+:)?calcPr\s[^<>]*(fullCalcOnLoad=["'][1t]|calc(OnSave|Completed)=["'][0f])"""
    rb"|</(\w+:)?f>\s*</(\w+:)?c>"
)
_NO_RESULT = (
    "its formula has no saved result: open the workbook, recalculate it (Ctrl+Shift+F9 in "
    "LibreOffice) and save it, or type the number in"
)


@dataclass(frozen=True)
class Unreadable:
    """A cell that is a mistake only if its column is read."""

    problem: str
    date: str = ""
    """If the cell holds a date, this is the date in ISO 8601."""


Content = str | float | Unreadable


Cells = Mapping[int, Content]
"""These are a row's cells that are not blank, keyed by column from 1."""


@dataclass(frozen=True)
class Grid:
    """The cells of a text file, or of one sheet of a workbook. Rows and columns count from 1."""

    rows: Mapping[int, Cells]
    """Blank rows are left out."""
    delimiter: str | None = None
    """A text file was split on this character. A workbook has none."""
    widths: Mapping[int, int] = field(default_factory=dict)
    """Each row of a text file has this many cells, counting the blank ones."""
    extra_lines: Mapping[tuple[int, int], list[str]] = field(default_factory=dict)
    """A cell in quotes, keyed by (row, column), runs on over these further lines of a text file."""
    title: str | None = None
    """This is the name of a workbook's sheet."""
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    merged_columns: Mapping[tuple[int, int], range] = field(default_factory=dict)
    """A merged cell, keyed by (row, column), also covers these further columns."""


def column_letters(column: int) -> str:
    """Return a spreadsheet's name for a column: A for 1, Z for 26 and AA for 27."""
    rest, last = divmod(column - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + last)


def cell_text(cell: Content) -> str:
    """Return a cell as text to search or to quote, which is "?" for an unreadable cell."""
    if isinstance(cell, Unreadable):
        return "?"
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def holds_number(cell: Content) -> bool:
    """Return whether a cell is a number, is unreadable, or has a word that begins with a digit.

    So "2 economy" counts, and "v2" and "exposure_5" do not.
    """
    return not isinstance(cell, str) or bool(re.search(r"(?<!\w)\d", cell))


def text_grids(text: str, path: Path) -> Iterator[Grid]:
    """Yield one grid of a text file for each possible delimiter, for the caller to choose among.

    Raise `InputError`, which names `path`, if the text has too many rows.
    """
    if text.count("\n") > _MAX_ROWS:
        raise _too_large_error(path)
    for delimiter in _DELIMITERS:
        yield _split_text(text, delimiter)


def _split_text(text: str, delimiter: str) -> Grid:
    """Return the grid of CSV text. A row whose quote never closes is filled with `Unreadable`."""
    rows: dict[int, Cells] = {}
    widths: dict[int, int] = {}
    extra_lines: dict[tuple[int, int], list[str]] = {}

    # A last line of our own shows whether a quote left open swallowed the rest of the file.
    source = io.StringIO(f"{text}\n{_LAST_LINE}")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = 0
    row: list[str] = []
    try:
        for line, row in enumerate(reader, 1):
            cleaned = enumerate(map(_clean, row), 1)
            if cells := {column: _without_formula_guard(cell) for column, cell in cleaned if cell}:
                rows[line], widths[line] = cells, len(row)
            for column in cells:
                if further := row[column - 1].split("\n")[1:]:
                    extra_lines[line, column] = further
    except csv.Error:
        line, row = line + 1, []

    rows.pop(line, None)
    if row != [_LAST_LINE]:
        problem = Unreadable("a quote opens in this row and never closes: close or remove it")
        widths[line] = max(map(max, rows.values()), default=1)
        rows[line] = dict.fromkeys(range(1, widths[line] + 1), problem)
    return Grid(rows, delimiter, widths, extra_lines)


def plain_text(cell: str) -> str:
    """Return a text file's cell without invisible characters, outer spaces or a formula guard."""
    return _without_formula_guard(_clean(cell))


def _without_formula_guard(text: str) -> str:
    """Return text without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return text[1:] if text.startswith("'") and LIKE_A_FORMULA.match(text) else text


def workbook_grids(data: bytes, path: Path) -> list[Grid]:
    """Return a grid for each sheet of an xlsx file, or raise `InputError` if it is damaged."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 2 * MAX_FILE_BYTES:
                raise InputError(
                    f"{path}: is over the limit of {2 * MAX_FILE_BYTES >> 20} MB for a workbook, "
                    "unpacked; if it is the right file, save its sheet as .csv"
                )
            parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
            calculated = not any(map(_UNCALCULATED.search, parts))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and extensions, which we skip.
            # Only read-only mode goes through a sheet without creating every blank cell up to the
            # last formatted one, and only the other mode knows what is merged or hidden.
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            written = openpyxl.load_workbook(io.BytesIO(data))
            return [
                _worksheet_grid(values[sheet.title], sheet, calculated)
                for sheet in written.worksheets
            ]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            f"{path}: is not an xlsx workbook, or is damaged ({type(error).__name__}): "
            "save it again as .xlsx or .csv"
        ) from None


def _worksheet_grid(values: Any, written: Any, calculated: bool) -> Grid:
    """Return the grid of one sheet, which openpyxl has loaded twice.

    `values` has the results of formulas, and `written` has the formulas and the layout.
    `calculated` says whether the program that saved the workbook worked its formulas out.
    """
    from openpyxl.cell.read_only import EMPTY_CELL

    values.reset_dimensions()  # Some writers declare a smaller sheet than they fill.
    cells = {
        (cell.row, cell.column): _workbook_cell(
            cell, written.cell(cell.row, cell.column), calculated
        )
        for row in values.iter_rows()
        for cell in row
        if cell is not EMPTY_CELL
    }

    # A merged cell counts in each of its rows, but only in its first column.
    merged_columns = {}
    for merged in written.merged_cells.ranges:
        corner = cells.get((merged.min_row, merged.min_col), "")
        cells |= dict.fromkeys(merged.cells, "")
        for line in range(merged.min_row, merged.max_row + 1):
            cells[line, merged.min_col] = corner
            merged_columns[line, merged.min_col] = range(merged.min_col + 1, merged.max_col + 1)

    rows: dict[int, dict[int, Content]] = {}
    for (line, column), cell in sorted(cells.items()):
        if cell != "":
            rows.setdefault(line, {})[column] = cell
    hidden_groups = [group for group in written.column_dimensions.values() if group.hidden]
    return Grid(
        rows,
        title=written.title,
        hidden=written.sheet_state != "visible",
        hidden_rows=frozenset(line for line, row in written.row_dimensions.items() if row.hidden),
        hidden_columns=frozenset(
            column for group in hidden_groups for column in range(group.min, group.max + 1)
        ),
        merged_columns=merged_columns,
    )


def _workbook_cell(cell: Any, written: Any, calculated: bool) -> Content:
    """Return a cell's text or number, or `Unreadable` for a date, an error or a missing result.

    `cell` holds the saved value, and `written` is the same cell with its formula. If `calculated`
    is False, a formula's saved 0 is not trusted.
    """
    value = cell.value
    if written.data_type == "f":
        # A program that can't calculate stores 0 or an empty text, and leaves the rest to Excel.
        missing = value is None and cell.data_type != "str"
        if missing or (not calculated and value in (None, 0, "0")):
            return Unreadable(_NO_RESULT)
    if value is None:
        return ""
    if cell.data_type == "e":
        return Unreadable(f"its formula fails with {value}: fix the formula")
    if isinstance(value, str | bool):
        return _clean(str(value))
    if isinstance(value, int | float):
        return float(repr(value))
    problem = "the spreadsheet made it a date: format it as a number and type it again"
    return Unreadable(problem, str(value))


def _clean(text: str) -> str:
    """Return text in Unicode's composed form, without invisible characters or outer spaces."""
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def _too_large_error(path: Path) -> InputError:
    """Return the error for a text file with too many rows."""
    return InputError(
        f"{path}: is over the limit of {MAX_FILE_BYTES >> 20} MB or {_MAX_ROWS:,} rows; "
        "is it the right file?"
    )
