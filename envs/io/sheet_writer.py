"""Rows as the bytes of a CSV file or a workbook, in which text stays text."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from ..core import InputError
from .grids import GUARDED
from .sheets import SUFFIXES

Value = str | float | None


def sheet_bytes(rows: Sequence[Sequence[Value]], path: Path, title: str, header: int = 0) -> bytes:
    """The file that the suffix of `path` asks for. `header` is the index of the header row."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path}: a spreadsheet's name must end in .csv, .tsv or .xlsx")
    if suffix == ".xlsx":
        return _workbook(rows, title, header)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",", lineterminator="\n")
    writer.writerows([_csv_cell(value) for value in row] for row in rows)
    # Without the mark, Excel reads anything but ASCII in the local code page.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _csv_cell(value: Value) -> str:
    if isinstance(value, str):
        return f"'{value}" if GUARDED.match(value) else value
    text = "" if value is None else f"{value:.6f}".rstrip("0").rstrip(".")
    # In much of the world 1.234 is a thousand and more; 1.2340 is one number everywhere.
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def _workbook(rows: Sequence[Sequence[Value]], title: str, header: int) -> bytes:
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
                cell.quotePrefix = bool(GUARDED.match(value))
            elif value not in (None, ""):
                sheet.cell(line, column, value)
    for column in range(1, len(rows[header]) + 1):
        sheet.cell(header + 1, column).font = Font(bold=True)
        longest = max(len(str(row[column - 1] or "")) for row in rows[header:])
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 3, 80)
    sheet.freeze_panes = f"B{header + 2}"
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
