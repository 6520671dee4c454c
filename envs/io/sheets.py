"""Reads the rows under a header from CSV or xlsx, as designers' spreadsheets really save them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..core import InputError
from .grids import (
    Cells,
    Content,
    Grid,
    Unreadable,
    cell_text,
    column_letters,
    holds_number,
    text_grids,
    workbook_grids,
)
from .sheet_numbers import decimal_mark, parse_number
from .text import decode, read_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
TOTALS = ("total", "totals", "sum")
"""Designers give these names to a last row that adds up a column."""
_LONGEST_HEADING = 200

ColumnName = Callable[[str], str | None]
"""Such a function returns our name for a heading, or None for a column of the designer's own.

It raises ValueError for a heading that is a mistake, since to skip that column would change the
game in silence, and NearHeading for one that may be.
"""


class NoHeader(InputError):
    """The sheet is not of the kind that was looked for."""


class NearHeading(ValueError):
    """A heading looks meant for one of our columns, the one named `meant`.

    Its column is taken for the designer's own if it holds no number, or if the sheet has `meant`
    too.
    """

    def __init__(self, heading: str, meant: str, fix: str = "") -> None:
        super().__init__(
            f"{heading!r} looks meant for Ladderproof: {fix or f'head the column {meant!r}'}, or "
            "start the heading with # if the column is your own"
        )
        self.meant = meant


def normalize_name(text: str) -> str:
    """Return a name without its case, spacing and dashes, so "Prevent Loss" is prevent_loss."""
    return re.sub(r"[\s_\-‐-―]+", "_", unicodedata.normalize("NFKC", text).casefold()).strip("_")


@dataclass(frozen=True)
class Row:
    """One row under the header. Columns go by the names that `read_sheet` was given."""

    source: str
    """Messages name the file, and the sheet in it, by this text."""
    line: int
    """This is the row's number, from 1."""
    cells: Mapping[str, Content]
    columns: Mapping[str, int]
    """This gives each column's number, from 1."""
    decimal_mark: str | None
    """This is the sheet's decimal mark, if its numbers show one."""

    def text(self, column: str) -> str:
        """Return a column's text ("" if blank), or raise `InputError` if it is unreadable."""
        cell = self.cells.get(column, "")
        if isinstance(cell, Unreadable):
            raise self.error(column, cell.problem)
        return cell_text(cell)

    def number(self, column: str) -> float | None:
        """Return the number in a column, None if it is blank. Raise `InputError` for other text."""
        cell = self.cells.get(column)
        if cell is None or isinstance(cell, float):
            return cell
        text = self.text(column)
        try:
            return parse_number(text, self.decimal_mark)
        except ValueError as error:
            raise self.error(column, str(error)) from None

    def place(self, column: str) -> str:
        """Return the file, row and column of a cell, as a message begins with them."""
        where = (
            f"{column_letters(self.columns[column])} ({column})"
            if column in self.columns
            else column
        )
        return f"{self.source}: row {self.line}, column {where}"

    def error(self, column: str, problem: str) -> InputError:
        """Return an error about this row's cell in `column`."""
        return InputError(f"{self.place(column)}: {problem}")


@dataclass(frozen=True)
class Sheet:
    """The rows that were read from a spreadsheet, and all that was passed over."""

    path: Path
    source: str
    """Messages name the file, and the sheet in it, by this text."""
    grid: Grid
    header_line: int
    """This is the number of the header's row, from 1."""
    columns: Mapping[str, int]
    """This gives the number, from 1, of each column that we read."""
    rows: Sequence[Row]
    """These rows have something in a column that we read."""
    body: Mapping[int, Cells]
    """These are all rows under the header but the `remarks`, with the designer's own cells too."""
    remarks: Mapping[int, str]
    """This is the text of the rows above the header, and of remarks and units under it."""
    others: Sequence[Grid]
    """These are a workbook's other sheets."""

    @property
    def header(self) -> Cells:
        """Return the cells of the row of headings."""
        return self.grid.rows[self.header_line]

    def error(self, line: int, column: int, problem: str) -> InputError:
        """Return an error about the cell in this row and column, both counted from 1."""
        return InputError(f"{self.source}: row {line}, column {column_letters(column)}: {problem}")


class FoundHeader(NamedTuple):
    """The place of a spreadsheet's row of headings."""

    grid: Grid
    line: int
    other_sheets: list[Grid]


def read_sheet(path: Path, column_name: ColumnName, required: Sequence[str]) -> Sheet:
    """Read the rows under the first header that has the `required` columns.

    `column_name` turns a heading into our name for its column, as `ColumnName` describes. The
    caller should go on to `refuse_typing_mistakes`, and end with `warn_of_ignored`.
    """
    data = read_bytes(path)
    content = data if is_workbook(data) else decode(data, path)
    grid, top, others = find_header(path, content, column_name, required)
    source = str(path) if grid.title is None else f"{path}, sheet {grid.title!r}"
    header = grid.rows[top]

    # Set titles and remarks aside, and drop repeats of the header.
    asides, body = {}, {}
    for line, cells in grid.rows.items():
        if line < top or (cells != header and _is_remark(cells, header)):
            asides[line] = "\t".join(map(cell_text, cells.values()))
        elif cells != header:
            body[line] = cells

    # Keep the cells of the columns that we read, and learn the decimal mark from them.
    columns = _find_columns(header, body.values(), column_name, f"{source}: row {top}")
    named = {
        line: {name: cells[column] for name, column in columns.items() if column in cells}
        for line, cells in body.items()
    }
    texts = (cell for cells in named.values() for cell in cells.values() if isinstance(cell, str))
    mark = decimal_mark(texts, grid.delimiter)
    rows = [Row(source, line, cells, columns, mark) for line, cells in named.items() if cells]
    return Sheet(path, source, grid, top, columns, rows, body, asides, others)


def find_header(
    path: Path, content: str | bytes, column_name: ColumnName, required: Sequence[str]
) -> FoundHeader:
    """Find the first row that has all the `required` headings, or raise `NoHeader`.

    `content` is the text of a CSV file, or the bytes of a workbook. In a workbook, exactly one
    visible sheet must have such a row.
    """
    sheets = [] if isinstance(content, str) else _workbook_sheets(content, path)
    grids = text_grids(content, path) if isinstance(content, str) else sheets

    # Search every sheet, or each delimiter until one works. Note near misses for the message.
    found: list[FoundHeader] = []
    heading_hint = missing_hint = ""
    for grid in grids:
        for line, cells in grid.rows.items():
            names = {_recognized_name(cell, column_name) for cell in cells.values()}
            if not (missing := set(required) - names):
                found.append(FoundHeader(grid, line, [s for s in sheets if s is not grid]))
                break
            if len(missing) == 1 and not heading_hint:
                heading_hint = _heading_hint(cells, column_name, line)
            if len(missing) == 1 and len(required) > 2 and not missing_hint:
                missing_hint = f". Row {line} lacks only {missing.pop()!r}"
        if found and not sheets:
            break

    if not found:
        names, hint = ", ".join(map(repr, required)), heading_hint or missing_hint
        raise NoHeader(
            f"{path}: no row has the headings {names}: put them above their columns{hint}"
        )
    visible = [header for header in found if not header.grid.hidden]
    if not visible:
        raise InputError(
            f"{path}: the sheet with the headings, {found[0].grid.title!r}, is hidden: show it"
        )
    if len(visible) > 1:
        names = " and ".join(repr(header.grid.title) for header in visible[:2])
        raise InputError(f"{path}: sheets {names} could both be meant: hide or remove one")
    return visible[0]


def _workbook_sheets(data: bytes, path: Path) -> list[Grid]:
    """Return a workbook's sheets, or raise `InputError` if it is of a kind that we can't open."""
    if data.startswith(_OLD_WORKBOOK):
        raise InputError(f"{path}: is an old .xls workbook or has a password: save it as .xlsx")
    return workbook_grids(data, path)


def _heading_hint(cells: Cells, column_name: ColumnName, line: int) -> str:
    """Return a sentence on the first heading in `cells` that `column_name` rejects, or "" if none.

    `line` is the row's number. The sentence begins with ". ", to be appended to a message.
    """
    for column, cell in cells.items():
        try:
            column_name(_heading_text(cell))
        except ValueError as error:
            return f". In row {line}, column {column_letters(column)}, {error}"
    return ""


def _heading_text(cell: Content) -> str:
    """Return a cell's text as a heading, or "" if it is too long or is commented out with #."""
    return "" if len(text := cell_text(cell)) >= _LONGEST_HEADING or text.startswith("#") else text


def _recognized_name(cell: Content, column_name: ColumnName) -> str | None:
    """Return our name for the column that a cell would head, or None if it is not plainly ours."""
    try:
        return column_name(_heading_text(cell))
    except ValueError:
        return None


def _find_columns(
    header: Cells, body: Iterable[Cells], column_name: ColumnName, place: str
) -> dict[str, int]:
    """Return the number of each of our columns, by name, from the `header` row.

    Raise an `InputError` that begins with `place` for a bad or repeated heading. The `body` rows
    show whether a column with a `NearHeading` holds numbers.
    """
    present = {_recognized_name(cell, column_name) for cell in header.values()}
    numeric = {column for cells in body for column, cell in cells.items() if holds_number(cell)}
    columns: dict[str, int] = {}
    for column, cell in header.items():
        try:
            name = column_name(_heading_text(cell))
            if name in columns:
                raise ValueError(
                    f"{name!r} is also column {column_letters(columns[name])}: keep one"
                )
        except ValueError as error:
            if isinstance(error, NearHeading) and (error.meant in present or column not in numeric):
                continue
            raise InputError(f"{place}, column {column_letters(column)}: {error}") from None
        if name:
            columns[name] = column
    return columns


def is_comment(text: str) -> bool:
    """Return whether a cell's text starts with a # that stands alone."""
    return bool(re.match(r"#(\s|$)", text))


def _is_remark(cells: Cells, header: Cells) -> bool:
    """Return whether a row is no data: a # comment, one cell of prose, or only (units) or dashes.

    Prose counts only if it stands no further right than the first heading in `header`.
    """
    column, first = next(iter(cells.items()))
    if not isinstance(first, str):
        return False
    # A lone cell that ends in a number may be a whole row with the wrong delimiter.
    prose = (
        len(cells) == 1 and column <= min(header) and not re.search(r"[,;|\t=]\W*\d|^\W*\d", first)
    )
    units = all(re.fullmatch(r"[(\[]\D*[)\]]|[-–—]+", str(cell)) for cell in cells.values())
    return prose or units or is_comment(first)


def is_workbook(data: bytes) -> bool:
    """Return whether a file's first bytes are those of an Excel workbook, new or old."""
    return data.startswith((b"PK\x03\x04", _OLD_WORKBOOK))
