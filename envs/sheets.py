"""Rows under a header, read from CSV or xlsx as designers' spreadsheets really save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError
from .limits import MAX_FILE_BYTES
from .sheet_numbers import decimal_mark, parse_number
from .text import decode, read_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx")
TOTALS = ("total", "totals", "sum")
"""What designers call a last row that adds up a column."""
GUARDED = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run as a formula, or that looks like the guard against that."""

_MAX_COLUMNS = 256
_MAX_ROWS = 100_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u200e\u200f\x00\x1a"))


class NoHeader(InputError):
    """The sheet is not of the kind that was looked for."""


@dataclass(frozen=True)
class _Unreadable:
    """A cell that is a mistake only if its column is read."""

    problem: str


_Cell = str | float | _Unreadable
_Grid = dict[int, dict[int, _Cell]]
"""Cells that are not blank, by row and column, both from 1."""


def fold(text: str) -> str:
    """A name with letter case, spacing and dashes set aside: "Prevent Loss" is prevent_loss."""
    return re.sub(r"[\s_\-‐-―]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


@dataclass(frozen=True)
class Row:
    """One row under the header. Columns go by the names that `read_sheet` was given."""

    source: str
    line: int
    cells: Mapping[str, _Cell]
    columns: Mapping[str, int]
    mark: str | None
    """The sheet's decimal mark, if it shows one."""

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        if isinstance(cell, _Unreadable):
            raise self.error(column, cell.problem)
        return cell if isinstance(cell, str) else f"{cell:.15g}"

    def number(self, column: str) -> float | None:
        """None for a blank cell."""
        cell = self.cells.get(column)
        if cell is None or isinstance(cell, float):
            return cell
        text = self.text(column)
        try:
            return parse_number(text, self.mark)
        except ValueError as error:
            raise self.error(column, str(error)) from None

    def place(self, column: str) -> str:
        where = f"{_letters(self.columns[column])} ({column})" if column in self.columns else column
        return f"{self.source}: row {self.line}, column {where}"

    def error(self, column: str, problem: str) -> InputError:
        return InputError(f"{self.place(column)}: {problem}")


def read_sheet(
    path: Path, column_name: Callable[[str], str | None], required: Sequence[str]
) -> list[Row]:
    """The rows under the first header that has the `required` columns.

    `column_name` gives the name for a heading, or None for a column of the designer's own. It
    raises ValueError for a heading that is likely a misspelling, since to skip that column would
    change the game in silence.
    """

    def header_of(grid: _Grid) -> int | None:
        for line, cells in grid.items():
            if set(required) <= {_name(cell, column_name) for cell in cells.values()}:
                return line
        return None

    data = _read(path)
    workbook = data.startswith(b"PK\x03\x04")
    found: list[tuple[str, _Grid, int]] = []
    for label, grid in _worksheets(data, path) if workbook else _splits(data, path):
        if (line := header_of(grid)) is not None:
            found.append((label, grid, line))
            if not workbook:
                break
    if not found:
        names = ", ".join(map(repr, required))
        raise NoHeader(f"{path}: no row has the headings {names}: put them above their columns")
    if len(found) > 1:
        names = " and ".join(repr(label) for label, _, _ in found[:2])
        raise InputError(f"{path}: sheets {names} could both be meant: hide or remove one")
    label, grid, top = found[0]
    source = f"{path}, sheet {label!r}" if workbook else str(path)
    columns = _columns(grid[top], column_name, f"{source}: row {top}")
    body = {}
    for line, cells in grid.items():
        if line <= top or _is_aside(cells, grid[top]):
            continue
        if label == "," and not workbook:
            _check_width(cells, grid[top], f"{source}: row {line}")
        if named := {name: cells[at] for name, at in columns.items() if at in cells}:
            body[line] = named
    texts = (cell for cells in body.values() for cell in cells.values() if isinstance(cell, str))
    mark = decimal_mark(texts, None if workbook else label)
    return [Row(source, line, cells, columns, mark) for line, cells in body.items()]


def _name(cell: _Cell, column_name: Callable[[str], str | None]) -> str | None:
    try:
        return column_name(cell) if isinstance(cell, str) and len(cell) < 200 else None
    except ValueError:
        return None


def _columns(
    header: Mapping[int, _Cell], column_name: Callable[[str], str | None], place: str
) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, cell in header.items():
        try:
            name = column_name(cell) if isinstance(cell, str) else None
            if name in columns:
                raise ValueError(f"{name!r} is also column {_letters(columns[name])}: keep one")
        except ValueError as error:
            raise InputError(f"{place}, column {_letters(at)}: {error}") from None
        if name:
            columns[name] = at
    return columns


def _is_aside(cells: Mapping[int, _Cell], header: Mapping[int, _Cell]) -> bool:
    """A row commented out with #, a line of prose, (units) or dashes, or the header again."""
    at, first = next(iter(cells.items()))
    if not isinstance(first, str):
        return False
    # A lone cell that ends in a number may be a whole row with the wrong delimiter.
    prose = len(cells) == 1 and at <= min(header) and not re.search(r"[,;|\t=]\W*\d|^\W*\d", first)
    units = all(re.fullmatch(r"[(\[]\D*[)\]]|[-–—]+", str(cell)) for cell in cells.values())
    return prose or units or cells == header or bool(re.match(r"#(\s|$)", first))


def _check_width(cells: Mapping[int, _Cell], header: Mapping[int, _Cell], place: str) -> None:
    # 0,5 without quotes is the two cells 0 and 5, which would otherwise be read as 0.
    if max(cells) > max(header):
        raise InputError(
            f"{place}, column {_letters(max(cells))}: has no heading. Give it one, or if a comma "
            'split a cell in two, put that cell in quotes, as in "0,5"'
        )


def _letters(column: int) -> str:
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def _read(path: Path) -> bytes:
    data = read_bytes(path)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path}: is an old .xls workbook or has a password: save it as .xlsx")
    return data


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: is over the limit of {MAX_FILE_BYTES >> 20} MB or {_MAX_ROWS:,} rows; "
        "is it the right file?"
    )


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def _splits(data: bytes, path: Path) -> Iterator[tuple[str, _Grid]]:
    """The text split on each delimiter in turn. The one that yields a header is the right one."""
    text = decode(data)
    if text.count("\n") > _MAX_ROWS:
        raise _too_large(path)
    for delimiter in ",;\t|":
        grid: _Grid = {}
        line = 0
        # A last line of our own shows whether a quote left open swallowed the rest of the file.
        rows = csv.reader(io.StringIO(f"{text}\nend"), delimiter=delimiter, skipinitialspace=True)
        row: list[str] = []
        try:
            for line, row in enumerate(rows, 1):
                cleaned = enumerate(map(_clean, row[:_MAX_COLUMNS]), 1)
                if cells := {at: _unguarded(cell) for at, cell in cleaned if cell}:
                    grid[line] = dict(cells)
        except csv.Error:
            line, row = line + 1, []
        grid.pop(line, None)
        if row != ["end"]:
            problem = _Unreadable("a quote opens in this row and never closes: close or remove it")
            grid[line] = dict.fromkeys(
                range(1, max(map(max, grid.values()), default=1) + 1), problem
            )
        yield delimiter, grid


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and GUARDED.match(text) else text


def _worksheets(data: bytes, path: Path) -> list[tuple[str, _Grid]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > 2 * MAX_FILE_BYTES:
                raise _too_large(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that we don't read
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{path}: is not an xlsx workbook, or is damaged ({type(error).__name__}): "
            "save it again as .xlsx or .csv"
        ) from None
    shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    return [(sheet.title, _grid(sheet, formulas[sheet.title])) for sheet in shown]


def _grid(sheet: Any, formulas: Any) -> _Grid:
    # The public iterators create every blank cell up to the last formatted one.
    cells = {at: _cell(cell, formulas._cells.get(at)) for at, cell in sheet._cells.items()}
    for merged in sheet.merged_cells.ranges:
        top = cells.get((merged.min_row, merged.min_col), "")
        cells |= {(line, merged.min_col): top for line in range(merged.min_row, merged.max_row + 1)}
    grid: _Grid = {}
    for (line, column), cell in sorted(cells.items()):
        if cell != "":
            grid.setdefault(line, {})[column] = cell
    return grid


def _cell(cell: Any, written: Any) -> _Cell:
    value = cell.value
    if value is None:
        if written is not None and written.data_type == "f" and cell.data_type != "str":
            return _Unreadable("its formula has no saved result: open the workbook and save it")
        return ""
    if cell.data_type == "e":
        return _Unreadable(f"its formula fails with {value}: fix the formula")
    if isinstance(value, str | bool):
        return _clean(str(value))
    if isinstance(value, int | float):
        return float(repr(value))
    return _Unreadable("the spreadsheet made it a date: format it as a number and type it again")
