"""The cells of a CSV file or a workbook, by row and column."""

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
from .text import decode

GUARDED = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run as a formula, or that looks like the guard against that."""
_MAX_ROWS = 100_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u200e\u200f\x00\x1a"))
# Searched for in the XML, since openpyxl takes a missing fullCalcOnLoad for a set one, and a
# missing result for an empty text.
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
    """If that is what it holds, in ISO 8601."""


Content = str | float | Unreadable


Cells = Mapping[int, Content]
"""A row's cells that are not blank, by column from 1."""


@dataclass(frozen=True)
class Grid:
    """A text file, or one sheet of a workbook."""

    rows: Mapping[int, Cells]
    """Those that are not blank, from 1."""
    delimiter: str | None = None
    widths: Mapping[int, int] = field(default_factory=dict)
    """How many cells each row of a text file has, the blank ones too."""
    spills: Mapping[tuple[int, int], list[str]] = field(default_factory=dict)
    """The further lines of a text file that a cell in quotes takes in, by its row and column."""
    title: str | None = None
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    spans: Mapping[tuple[int, int], range] = field(default_factory=dict)
    """The further columns that a merged cell covers, by its row and column."""


def letters(column: int) -> str:
    rest, last = divmod(column - 1, 26)
    return (letters(rest) if rest else "") + chr(ord("A") + last)


def shown(cell: Content) -> str:
    """A cell as text to search or to quote."""
    return (
        "?" if isinstance(cell, Unreadable) else cell if isinstance(cell, str) else f"{cell:.15g}"
    )


def holds_number(cell: Content) -> bool:
    """Or might. The digits in a name such as v2 or exposure_5 are no number."""
    return not isinstance(cell, str) or bool(re.search(r"(?<!\w)\d", cell))


def text_grids(data: bytes, path: Path) -> Iterator[Grid]:
    """The text split on each delimiter in turn. The one that yields a header is the right one."""
    text = decode(data)
    if text.count("\n") > _MAX_ROWS:
        raise _too_large(path)
    for delimiter in ",;\t|":
        rows: dict[int, Cells] = {}
        widths: dict[int, int] = {}
        spills: dict[tuple[int, int], list[str]] = {}
        line = 0
        # A last line of our own shows whether a quote left open swallowed the rest of the file.
        reader = csv.reader(io.StringIO(f"{text}\nend"), delimiter=delimiter, skipinitialspace=True)
        row: list[str] = []
        try:
            for line, row in enumerate(reader, 1):
                cleaned = enumerate(map(_clean, row), 1)
                if cells := {at: _unguarded(cell) for at, cell in cleaned if cell}:
                    rows[line], widths[line] = cells, len(row)
                spills |= {
                    (line, at): row[at - 1].split("\n")[1:] for at in cells if "\n" in row[at - 1]
                }
        except csv.Error:
            line, row = line + 1, []
        rows.pop(line, None)
        if row != ["end"]:
            problem = Unreadable("a quote opens in this row and never closes: close or remove it")
            widths[line] = max(map(max, rows.values()), default=1)
            rows[line] = dict.fromkeys(range(1, widths[line] + 1), problem)
        yield Grid(rows, delimiter, widths, spills)


def plain_text(cell: str) -> str:
    """A cell of a text file, as `text_grids` would give it."""
    return _unguarded(_clean(cell))


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and GUARDED.match(text) else text


def workbook_grids(data: bytes, path: Path) -> list[Grid]:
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
            warnings.simplefilter("ignore")  # about styles and extensions that we don't read
            # Only read-only mode goes through a sheet without creating every blank cell up to the
            # last formatted one, and only the other mode knows what is merged or hidden.
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            written = openpyxl.load_workbook(io.BytesIO(data))
            return [_grid(values[sheet.title], sheet, calculated) for sheet in written.worksheets]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{path}: is not an xlsx workbook, or is damaged ({type(error).__name__}): "
            "save it again as .xlsx or .csv"
        ) from None


def _grid(values: Any, written: Any, calculated: bool) -> Grid:
    from openpyxl.cell.read_only import EMPTY_CELL

    values.reset_dimensions()  # Some writers declare a smaller sheet than they fill.
    cells = {
        (cell.row, cell.column): _cell(cell, written.cell(cell.row, cell.column), calculated)
        for row in values.iter_rows()
        for cell in row
        if cell is not EMPTY_CELL
    }
    spans = {}
    for merged in written.merged_cells.ranges:
        top = cells.get((merged.min_row, merged.min_col), "")
        cells |= dict.fromkeys(merged.cells, "")
        for line in range(merged.min_row, merged.max_row + 1):
            cells[line, merged.min_col] = top
            spans[line, merged.min_col] = range(merged.min_col + 1, merged.max_col + 1)
    rows: dict[int, dict[int, Content]] = {}
    for (line, column), cell in sorted(cells.items()):
        if cell != "":
            rows.setdefault(line, {})[column] = cell
    groups = [group for group in written.column_dimensions.values() if group.hidden]
    return Grid(
        rows,
        title=written.title,
        hidden=written.sheet_state != "visible",
        hidden_rows=frozenset(line for line, row in written.row_dimensions.items() if row.hidden),
        hidden_columns=frozenset(at for group in groups for at in range(group.min, group.max + 1)),
        spans=spans,
    )


def _cell(cell: Any, written: Any, calculated: bool) -> Content:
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
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: is over the limit of {MAX_FILE_BYTES >> 20} MB or {_MAX_ROWS:,} rows; "
        "is it the right file?"
    )
