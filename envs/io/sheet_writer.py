"""Writes rows as the bytes of a CSV file or a workbook, in which text never becomes a formula."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from ..core import InputError
from .grids import LIKE_A_FORMULA
from .sheets import SUFFIXES

Value = str | float | None
_COLUMN_PADDING, _WIDEST_COLUMN = 3, 80
"""A workbook's columns are measured in characters."""


def sheet_bytes(rows: Sequence[Sequence[Value]], path: Path, title: str, header: int = 0) -> bytes:
    """Return rows as the bytes of a CSV, TSV or xlsx file, by the suffix of `path`.

    Nothing is written to `path`. In a workbook, `title` names the sheet, and `header` is the index
    of the row of headings.
    """
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a spreadsheet's name must end in .csv, .tsv or .xlsx")
    if suffix == ".xlsx":
        return _workbook_bytes(rows, title, header)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
    writer.writerows([_csv_cell(value) for value in row] for row in rows)
    # Without a byte-order mark, Excel reads anything but ASCII in the local code page.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _csv_cell(value: Value) -> str:
    """Return a value as CSV text that no spreadsheet takes for a formula or for another number."""
    if isinstance(value, str):
        return f"'{value}" if LIKE_A_FORMULA.match(value) else value
    text = "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")
    # In much of the world 1.234 is a thousand and more; 1.2340 is one number everywhere.
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def _workbook_bytes(rows: Sequence[Sequence[Value]], title: str, header: int) -> bytes:
    """Return an xlsx file of one sheet, with a bold, frozen header and columns that fit."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = title
    for line, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            if isinstance(value, str) and value:
                cell = sheet.cell(line, column, ILLEGAL_CHARACTERS_RE.sub(" ", value))
                cell.data_type = "s"
                cell.quotePrefix = bool(LIKE_A_FORMULA.match(value))
            elif value not in (None, ""):
                sheet.cell(line, column, value)
    for column in range(1, len(rows[header]) + 1):
        sheet.cell(header + 1, column).font = Font(bold=True)
        longest = max(len(str(row[column - 1] or "")) for row in rows[header:])
        sheet.column_dimensions[get_column_letter(column)].width = min(
            longest + _COLUMN_PADDING, _WIDEST_COLUMN
        )
    sheet.freeze_panes = f"B{header + 2}"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
