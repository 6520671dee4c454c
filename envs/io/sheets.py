"""Rows under a header, read from CSV or xlsx as designers' spreadsheets really save them."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core import InputError
from .grids import Content, Grid, Unreadable, text_grids, workbook_grids
from .sheet_numbers import decimal_mark, parse_number
from .text import read_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx")
TOTALS = ("total", "totals", "sum")
"""What designers call a last row that adds up a column."""


class NoHeader(InputError):
    """The sheet is not of the kind that was looked for."""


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

    def header_of(grid: Grid) -> int | None:
        for line, cells in grid.items():
            if set(required) <= {_name(cell, column_name) for cell in cells.values()}:
                return line
        return None

    data = _read(path)
    workbook = data.startswith(b"PK\x03\x04")
    found: list[tuple[str, Grid, int]] = []
    for label, grid in workbook_grids(data, path) if workbook else text_grids(data, path):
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


def _name(cell: Content, column_name: Callable[[str], str | None]) -> str | None:
    try:
        return column_name(cell) if isinstance(cell, str) and len(cell) < 200 else None
    except ValueError:
        return None


def _columns(
    header: Mapping[int, Content], column_name: Callable[[str], str | None], place: str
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


def _is_aside(cells: Mapping[int, Content], header: Mapping[int, Content]) -> bool:
    """A row commented out with #, a line of prose, (units) or dashes, or the header again."""
    at, first = next(iter(cells.items()))
    if not isinstance(first, str):
        return False
    # A lone cell that ends in a number may be a whole row with the wrong delimiter.
    prose = len(cells) == 1 and at <= min(header) and not re.search(r"[,;|\t=]\W*\d|^\W*\d", first)
    units = all(re.fullmatch(r"[(\[]\D*[)\]]|[-–—]+", str(cell)) for cell in cells.values())
    return prose or units or cells == header or bool(re.match(r"#(\s|$)", first))


def _check_width(cells: Mapping[int, Content], header: Mapping[int, Content], place: str) -> None:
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
