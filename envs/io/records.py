"""Reads a log of played games, a record at a time, from JSON Lines, a JSON array, CSV or xlsx.

The log may be of any length. Each row, or JSON object, is one game.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ..core import MAX_FILE_BYTES, MAX_LOG_BYTES, MAX_LOG_ROWS, InputError
from .grids import Grid, cell_text, plain_text
from .notices import warn_once
from .sheets import SUFFIXES, find_header, is_workbook, normalize_name
from .text import as_text, opened, read_bytes

Record = tuple[int, dict[str, Any] | str]
"""A record is a row's number, and then its raw cells by column or else what is wrong with it."""

_HEAD_LINES = 200
"""The header must be among this many first lines."""
_HEAD_CHARACTERS = 1 << 16
"""A log's format is told from this much of its start."""
_CHUNK_CHARACTERS = 1 << 20
_MAX_CACHED_LAYOUTS = 10_000
_MOST_WRAPPER_KEYS = 3
"""An object with more keys than this is a game, and not a wrapper around a list of games."""
_GZIP_SIGNATURE = b"\x1f\x8b"
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\x1a\x00]*")


@dataclass(frozen=True)
class Headings:
    """The columns to read, each with the other headings that people give it."""

    synonyms: Mapping[str, str]
    """Each column's name maps to its other headings, with spaces between them and none inside."""
    required: Sequence[str]

    @cached_property
    def _names(self) -> dict[str, str]:
        """Return the column's name for every heading that we accept."""
        return {word: name for name, more in self.synonyms.items() for word in more.split()} | {
            name: name for name in self.synonyms
        }

    def name(self, heading: str) -> str | None:
        """Return the name of the column that a heading stands for, or None if we don't read it."""
        return self._names.get(_bare_heading(heading))

    def columns(self, header: Mapping[Any, str], place: str) -> dict[str, Any]:
        """Return, for the name of each column that we read, the key of its heading in `header`.

        `header` maps keys, such as column numbers, to headings. A heading that is the column's own
        name wins over its synonyms. If two still tie, raise an `InputError` that begins with
        `place`.
        """
        found: dict[str, list[Any]] = {}
        for key, heading in header.items():
            if name := self.name(heading):
                found.setdefault(name, []).append(key)
        for name, keys in found.items():
            keys[:] = [key for key in keys if _bare_heading(header[key]) == name] or keys
            if len(keys) > 1:
                raise InputError(
                    f"{place}: {header[keys[0]]!r} and {header[keys[1]]!r} could both be the "
                    f"{name}: head one of them {name!r}, and the other something else"
                )
        return {name: keys[0] for name, keys in found.items()}


def _bare_heading(heading: str) -> str:
    """Return a heading's letters and digits in lower case, without any remark in brackets.

    Both "playerId" and "Player id (text):" become "playerid".
    """
    return re.sub(r"[\W_]", "", normalize_name(re.sub(r"(?<=.)[(\[].*[)\]]", "", heading[:200])))


def read_records(path: Path, headings: Headings) -> Iterator[Record]:
    """Yield a record for every row that is not blank. Only a workbook's rows are held in memory."""
    for count, record in enumerate(_records_in_any_format(path, headings), 1):
        if count > MAX_LOG_ROWS:
            raise InputError(f"{path}: is over the limit of {MAX_LOG_ROWS:,} rows: split it")
        yield record


def _records_in_any_format(path: Path, headings: Headings) -> Iterator[Record]:
    """Tell a log's format from its first bytes and its suffix, and yield its records."""
    with opened(path, MAX_LOG_BYTES) as file:
        if not file.seekable():
            raise InputError(f"{path}: is a pipe, and a log is read twice: save it as a file")
        if file.peek().startswith(_GZIP_SIGNATURE):
            raise InputError(f"{path}: is packed with gzip: unpack it first")
        if is_workbook(file.peek()):
            yield from _workbook_records(path, headings)
            return
        with as_text(file, path) as text:
            yield from _text_records(text, path, headings)


def _text_records(text: TextIO, path: Path, headings: Headings) -> Iterator[Record]:
    """Yield the records of a log that is JSON, JSON Lines or delimited text."""
    start = text.read(_HEAD_CHARACTERS).lstrip("\ufeff \t\n")
    text.seek(0)
    suffix, lines = path.suffix.lower(), _limited_lines(text, path)
    if re.match(r'[\[\s]*\{\s*"', start) or (suffix in _JSON_SUFFIXES and start[:1] in "{["):
        # An array, an indented object and a wrapper around an array all span several lines.
        spans_lines = re.match(r"\[|\{\s*\n|\{\s*\"[^\"]*\"\s*:\s*\[\s*[\n{]", start)
        values = _json_values(text, path) if spans_lines else _json_lines(lines)
        yield from _json_records(values, path, headings)
    elif suffix not in SUFFIXES and re.search(r'(?m)^\{\s*"', start):
        yield from _json_records(_json_lines(lines), path, headings)
    else:
        yield from _delimited_records(lines, path, headings)


def _limited_lines(text: TextIO, path: Path) -> Iterator[str]:
    """Yield the lines of a text, and raise `InputError` at one that is too long to hold."""
    for line in iter(partial(text.readline, MAX_FILE_BYTES), ""):
        if len(line) == MAX_FILE_BYTES:
            raise InputError(
                f"{path}: has a line over the limit of {MAX_FILE_BYTES >> 20} MB: "
                "write one game a line"
            )
        yield line


def _json_lines(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    """Yield the number and the JSON value (None if invalid) of each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if line := line.strip(" \t\n,\ufeff\x1a\x00\x1e"):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, None


def _json_values(text: TextIO, path: Path) -> Iterator[tuple[int, Any]]:
    """Yield `(number, game)` for each game in JSON that is not one game a line, counting from 1.

    The text may be an array, a wrapper around one, or a series of objects that span several lines.
    """
    buffer, offset, number, parse = "", 0, 1, json.JSONDecoder().raw_decode
    while True:
        offset = _BETWEEN_VALUES.match(buffer, offset).end()  # pyright: ignore[reportOptionalMemberAccess]
        try:
            value, offset = parse(buffer, offset)
        except (ValueError, RecursionError) as error:
            # The buffer may end inside a value, so read on before calling the JSON invalid.
            more = text.read(_CHUNK_CHARACTERS) if len(buffer) - offset < MAX_FILE_BYTES else ""
            if not more and offset == len(buffer):
                return
            if not more:
                raise InputError(
                    f"{path}: is not valid JSON from game {number:,} on "
                    f"({getattr(error, 'msg', 'too deep or too long')}): mend it there, or write "
                    "one game a line"
                ) from None
            buffer, offset = buffer[offset:] + more, 0
            continue
        for game in _games_in(value):
            yield number, game
            number += 1


def _games_in(value: Any) -> list[Any]:
    """Return the games in a wrapper such as {"games": [...]}, or else the value as one game."""
    may_be_wrapper = isinstance(value, dict) and len(value) <= _MOST_WRAPPER_KEYS
    members = value.values() if may_be_wrapper else ()
    lists = [each for each in members if each and type(each) is list and type(each[0]) is dict]
    return lists[0] if len(lists) == 1 else [value]


def _json_records(
    values: Iterable[tuple[int, Any]], path: Path, headings: Headings
) -> Iterator[Record]:
    """Yield a record for each numbered JSON value, whose keys serve as its headings."""
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    for number, value in values:
        if type(value) is not dict:
            yield number, "is not one whole JSON object"
            continue
        # Analytics tools put an event's own fields one level down.
        if dict in map(type, value.values()):
            inner = (each for each in value.values() if type(each) is dict)
            value = {key: item for each in (*inner, value) for key, item in each.items()}
        if (columns := layouts.get(keys := tuple(value))) is None:
            columns = headings.columns({key: key for key in keys}, f"{path}: row {number}")
            if len(layouts) < _MAX_CACHED_LAYOUTS:
                layouts[keys] = columns
        yield number, {name: value[key] for name, key in columns.items()}


def _workbook_records(path: Path, headings: Headings) -> Iterator[Record]:
    """Yield the records of the workbook's sheet that has the headings, and warn of the others."""
    grid, header_line, others = find_header(
        path, read_bytes(path), headings.name, headings.required
    )
    columns = _sheet_columns(grid, header_line, path, headings)
    for other in others:
        if other.rows:
            warn_once(path, f"ignored sheet {other.title!r}")
    if hidden := len(grid.hidden_rows & grid.rows.keys()):
        warn_once(path, f"read the hidden rows too ({hidden:,})")
    yield from _rows_above_header(grid, header_line, path)
    for line, cells in grid.rows.items():
        if line > header_line and cells == grid.rows[header_line]:
            yield line, "repeats the headings"
        elif line > header_line:
            yield line, {name: cells[column] for name, column in columns.items() if column in cells}


def _sheet_columns(grid: Grid, header_line: int, path: Path, headings: Headings) -> dict[str, int]:
    """Return the number, from 1, of each column that we read, and warn of the other columns."""
    header = {column: cell_text(cell) for column, cell in grid.rows[header_line].items()}
    columns = headings.columns(header, f"{path}: row {header_line}")
    unread = [repr(text[:30]) for column, text in header.items() if column not in columns.values()]
    if unread:
        warn_once(path, f"ignored the column{'s' * (len(unread) > 1)} {', '.join(unread[:12])}")
    return columns


def _rows_above_header(grid: Grid, header_line: int, path: Path) -> Iterator[Record]:
    """Yield an error record for each row above the header that may be a game, and warn of the rest.

    A row that is nearly as full as the header may be a game that sorting has moved. A shorter one
    is taken for a title.
    """
    fewest_cells_in_a_game = max(3, len(grid.rows[header_line]) - 2)
    for line, cells in grid.rows.items():
        if line < header_line and len(cells) >= fewest_cells_in_a_game:
            yield line, "stands above the headings"
        elif line < header_line:
            warn_once(path, "ignored the title above the headings")


def _delimited_records(lines: Iterator[str], path: Path, headings: Headings) -> Iterator[Record]:
    """Yield the records of a CSV log, whose delimiter and header are found in its first lines."""
    head = list(islice(lines, _HEAD_LINES))
    grid, header_line, _ = find_header(path, "".join(head), headings.name, headings.required)
    columns = _sheet_columns(grid, header_line, path, headings)
    yield from _rows_above_header(grid, header_line, path)

    indices = [(name, column - 1) for name, column in columns.items()]
    delimiter, width = grid.delimiter or ",", grid.widths[header_line]
    header = [*grid.rows[header_line].values()]
    # One column is enough to tell, for nearly every row, that it does not repeat the header.
    first_column = next(iter(columns.values()))
    first_index, first_heading = first_column - 1, cell_text(grid.rows[header_line][first_column])

    reader = csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True)
    number = last_line = usual_width = 0
    try:
        for number, cells in enumerate(reader, 1):
            spans_lines, last_line = reader.line_num > last_line + 1, reader.line_num
            if number <= header_line or not "".join(cells).strip(" \t\x1a\x00\xa0"):
                continue
            if spans_lines and _takes_in_rows(cells, delimiter, width):
                raise csv.Error
            # Some programs end every row but the header with a delimiter.
            usual_width = usual_width or len(cells)
            if len(cells) > width and (
                len(cells) > usual_width or any(map(str.strip, cells[width:]))
            ):
                yield number, f"has more cells than headings: quote any that holds {delimiter!r}"
                continue
            cells += [""] * (width - len(cells))
            may_be_header = first_heading in cells[first_index]
            if may_be_header and [*filter(None, map(plain_text, cells))] == header:
                yield number, "repeats the headings"
            else:
                yield number, {name: cells[index] for name, index in indices}
    except csv.Error:
        row = number + (reader.line_num != last_line)
        raise InputError(
            f"{path}: row {row}: a quote opens and takes in the rows below, or a cell is over "
            f"{csv.field_size_limit():,} characters: close or remove the quote"
        ) from None


def _takes_in_rows(cells: Sequence[str], delimiter: str, width: int) -> bool:
    """Return whether a CSV row that spans several lines seems to have swallowed the rows below it.

    A stray quote does that. It is assumed if the row has fewer `cells` than the header's `width`,
    or if a later line within a cell has enough delimiters to be a row.
    """
    if len(cells) < width:
        return True
    further = (line for cell in cells for line in cell.split("\n")[1:])
    return any(line.count(delimiter) >= max(width - 1, 1) for line in further)
