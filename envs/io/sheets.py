"""Rows under a header, read from CSV or xlsx as designers' spreadsheets really save them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError
from .grids import (
    Cells,
    Content,
    Grid,
    Unreadable,
    holds_number,
    letters,
    shown,
    text_grids,
    workbook_grids,
)
from .sheet_numbers import decimal_mark, parse_number
from .text import read_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
TOTALS = ("total", "totals", "sum")
"""What designers call a last row that adds up a column."""

ColumnName = Callable[[str], str | None]
"""The name for a heading, or None for a column of the designer's own.

It raises ValueError for a heading that is a mistake, since to skip that column would change the
game in silence, and NearHeading for one that may be.
"""


class NoHeader(InputError):
    """The sheet is not of the kind that was looked for."""


class NearHeading(ValueError):
    """A heading that looks meant for one of our columns.

    It is taken for the designer's own if it has no number under it, or the sheet has that column.
    """

    def __init__(self, heading: str, meant: str, fix: str = "") -> None:
        super().__init__(
            f"{heading!r} looks meant for Ladderproof: {fix or f'head the column {meant!r}'}, or "
            "start the heading with # if the column is your own"
        )
        self.meant = meant


def fold(text: str) -> str:
    """A name with letter case, spacing and dashes set aside: "Prevent Loss" is prevent_loss."""
    return re.sub(r"[\s_\-‐-―]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


@dataclass(frozen=True)
class Row:
    """One row under the header. Columns go by the names that `read_sheet` was given."""

    source: str
    line: int
    cells: Mapping[str, Content]
    columns: Mapping[str, int]
    mark: str | None
    """The sheet's decimal mark, if it shows one."""

    def text(self, column: str) -> str:
        cell = self.cells.get(column, "")
        if isinstance(cell, Unreadable):
            raise self.error(column, cell.problem)
        return shown(cell)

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
        where = f"{letters(self.columns[column])} ({column})" if column in self.columns else column
        return f"{self.source}: row {self.line}, column {where}"

    def error(self, column: str, problem: str) -> InputError:
        return InputError(f"{self.place(column)}: {problem}")


@dataclass(frozen=True)
class Sheet:
    """What was read from a file, and what was passed over."""

    path: Path
    source: str
    grid: Grid
    top: int
    """The header's row."""
    columns: Mapping[str, int]
    rows: Sequence[Row]
    body: Mapping[int, Cells]
    """The rows under the header that are no asides, with the designer's own cells too."""
    asides: Mapping[int, str]
    """The text of the rows above the header, and of remarks, units and comments under it."""
    others: Sequence[Grid]
    """A workbook's other sheets."""

    @property
    def header(self) -> Cells:
        return self.grid.rows[self.top]

    def error(self, line: int, column: int, problem: str) -> InputError:
        return InputError(f"{self.source}: row {line}, column {letters(column)}: {problem}")


def read_sheet(path: Path, column_name: ColumnName, required: Sequence[str]) -> Sheet:
    """The rows under the first header that has the `required` columns.

    A reader goes on to `refuse_slips`, and ends with `name_ignored`.
    """
    grid, top, others = find_header(path, read_bytes(path), column_name, required)
    source = str(path) if grid.title is None else f"{path}, sheet {grid.title!r}"
    header = grid.rows[top]
    asides, body = {}, {}
    for line, cells in grid.rows.items():
        if line < top or (cells != header and _is_aside(cells, header)):
            asides[line] = "\t".join(map(shown, cells.values()))
        elif cells != header:
            body[line] = cells
    columns = _columns(header, body.values(), column_name, f"{source}: row {top}")
    named = {
        line: {name: cells[at] for name, at in columns.items() if at in cells}
        for line, cells in body.items()
    }
    texts = (cell for cells in named.values() for cell in cells.values() if isinstance(cell, str))
    mark = decimal_mark(texts, grid.delimiter)
    rows = [Row(source, line, cells, columns, mark) for line, cells in named.items() if cells]
    return Sheet(path, source, grid, top, columns, rows, body, asides, others)


def find_header(
    path: Path, data: bytes, column_name: ColumnName, required: Sequence[str]
) -> tuple[Grid, int, list[Grid]]:
    """The grid with the header, the header's row, and the other sheets."""
    if data.startswith(_OLD_WORKBOOK):
        raise InputError(f"{path}: is an old .xls workbook or has a password: save it as .xlsx")
    book = workbook_grids(data, path) if is_workbook(data) else []
    found: list[tuple[Grid, int]] = []
    hint = nearly = ""
    for grid in book or text_grids(data, path):
        for line, cells in grid.rows.items():
            names = {_name(cell, column_name) for cell in cells.values()}
            if not (missing := set(required) - names):
                found.append((grid, line))
                break
            if len(missing) == 1 and not hint:
                hint = _doubt(cells, column_name, line)
            if len(missing) == 1 < len(required) - 1 and not nearly:
                nearly = f". Row {line} lacks only {missing.pop()!r}"
        if found and not book:
            break
    visible = [(grid, line) for grid, line in found if not grid.hidden]
    if found and not visible:
        raise InputError(
            f"{path}: the sheet with the headings, {found[0][0].title!r}, is hidden: show it"
        )
    if not found:
        names = ", ".join(map(repr, required))
        raise NoHeader(
            f"{path}: no row has the headings {names}: put them above their columns{hint or nearly}"
        )
    if len(visible) > 1:
        names = " and ".join(repr(grid.title) for grid, _ in visible[:2])
        raise InputError(f"{path}: sheets {names} could both be meant: hide or remove one")
    grid, top = visible[0]
    return grid, top, [other for other in book if other is not grid]


def _doubt(cells: Cells, column_name: ColumnName, line: int) -> str:
    """Why a row that is nearly a header is none."""
    for at, cell in cells.items():
        try:
            column_name(_heading(cell))
        except ValueError as error:
            return f". In row {line}, column {letters(at)}, {error}"
    return ""


def _heading(cell: Content) -> str:
    return "" if len(text := shown(cell)) >= 200 or text.startswith("#") else text


def _name(cell: Content, column_name: ColumnName) -> str | None:
    try:
        return column_name(_heading(cell))
    except ValueError:
        return None


def _columns(
    header: Cells, body: Iterable[Cells], column_name: ColumnName, place: str
) -> dict[str, int]:
    present = {_name(cell, column_name) for cell in header.values()}
    numeric = {at for cells in body for at, cell in cells.items() if holds_number(cell)}
    columns: dict[str, int] = {}
    for at, cell in header.items():
        try:
            name = column_name(_heading(cell))
            if name in columns:
                raise ValueError(f"{name!r} is also column {letters(columns[name])}: keep one")
        except ValueError as error:
            if isinstance(error, NearHeading) and (error.meant in present or at not in numeric):
                continue
            raise InputError(f"{place}, column {letters(at)}: {error}") from None
        if name:
            columns[name] = at
    return columns


def is_comment(text: str) -> bool:
    return bool(re.match(r"#(\s|$)", text))


def _is_aside(cells: Cells, header: Cells) -> bool:
    """A row commented out with #, a line of prose, or (units) or dashes."""
    at, first = next(iter(cells.items()))
    if not isinstance(first, str):
        return False
    # A lone cell that ends in a number may be a whole row with the wrong delimiter.
    prose = len(cells) == 1 and at <= min(header) and not re.search(r"[,;|\t=]\W*\d|^\W*\d", first)
    units = all(re.fullmatch(r"[(\[]\D*[)\]]|[-–—]+", str(cell)) for cell in cells.values())
    return prose or units or is_comment(first)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _OLD_WORKBOOK))
