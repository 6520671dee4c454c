"""The cells of a CSV file or a workbook, by row and column."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core import MAX_FILE_BYTES, InputError
from .text import decode

GUARDED = re.compile(r"'*[=+\-@\t\r]")
"""Text that a spreadsheet would run as a formula, or that looks like the guard against that."""
_MAX_COLUMNS = 256
_MAX_ROWS = 100_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u200e\u200f\x00\x1a"))


@dataclass(frozen=True)
class Unreadable:
    """A cell that is a mistake only if its column is read."""

    problem: str


Content = str | float | Unreadable


Grid = dict[int, dict[int, Content]]
"""Cells that are not blank, by row and column, both from 1."""


def text_grids(data: bytes, path: Path) -> Iterator[tuple[str, Grid]]:
    """The text split on each delimiter in turn. The one that yields a header is the right one."""
    text = decode(data)
    if text.count("\n") > _MAX_ROWS:
        raise _too_large(path)
    for delimiter in ",;\t|":
        grid: Grid = {}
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
            problem = Unreadable("a quote opens in this row and never closes: close or remove it")
            grid[line] = dict.fromkeys(
                range(1, max(map(max, grid.values()), default=1) + 1), problem
            )
        yield delimiter, grid


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and GUARDED.match(text) else text


def workbook_grids(data: bytes, path: Path) -> list[tuple[str, Grid]]:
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


def _grid(sheet: Any, formulas: Any) -> Grid:
    # The public iterators create every blank cell up to the last formatted one.
    cells = {at: _cell(cell, formulas._cells.get(at)) for at, cell in sheet._cells.items()}
    for merged in sheet.merged_cells.ranges:
        top = cells.get((merged.min_row, merged.min_col), "")
        cells |= {(line, merged.min_col): top for line in range(merged.min_row, merged.max_row + 1)}
    grid: Grid = {}
    for (line, column), cell in sorted(cells.items()):
        if cell != "":
            grid.setdefault(line, {})[column] = cell
    return grid


def _cell(cell: Any, written: Any) -> Content:
    value = cell.value
    if value is None:
        if written is not None and written.data_type == "f" and cell.data_type != "str":
            return Unreadable("its formula has no saved result: open the workbook and save it")
        return ""
    if cell.data_type == "e":
        return Unreadable(f"its formula fails with {value}: fix the formula")
    if isinstance(value, str | bool):
        return _clean(str(value))
    if isinstance(value, int | float):
        return float(repr(value))
    return Unreadable("the spreadsheet made it a date: format it as a number and type it again")


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def _too_large(path: Path) -> InputError:
    return InputError(
        f"{path}: is over the limit of {MAX_FILE_BYTES >> 20} MB or {_MAX_ROWS:,} rows; "
        "is it the right file?"
    )
