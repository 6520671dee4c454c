"""A log of any length, a record at a time: JSON Lines, a JSON array, CSV or xlsx."""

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
from .grids import Grid, plain_text, shown
from .notices import notify
from .sheets import SUFFIXES, find_header, fold, is_workbook
from .text import decoding, opened, read_bytes

Record = tuple[int, dict[str, Any] | str]
"""A row's number, and its cells by column or else what is wrong with it. Text is left as it is."""

_HEAD_LINES = 200
"""The header must be among these."""
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BETWEEN = re.compile(r"[\s,\[\]\ufeff\x1a\x00]*")


@dataclass(frozen=True)
class Headings:
    """The columns to read, each with the other headings that people give it."""

    synonyms: Mapping[str, str]
    """With spaces between them, and none inside."""
    required: Sequence[str]

    @cached_property
    def _names(self) -> dict[str, str]:
        return {word: name for name, more in self.synonyms.items() for word in more.split()} | {
            name: name for name in self.synonyms
        }

    def name(self, heading: str) -> str | None:
        return self._names.get(_bare(heading))

    def columns(self, header: Mapping[Any, str], place: str) -> dict[str, Any]:
        """Where each column is. Our own heading for it goes before any synonym."""
        found: dict[str, list[Any]] = {}
        for at, heading in header.items():
            if name := self.name(heading):
                found.setdefault(name, []).append(at)
        for name, places in found.items():
            places[:] = [at for at in places if _bare(header[at]) == name] or places
            if len(places) > 1:
                raise InputError(
                    f"{place}: {header[places[0]]!r} and {header[places[1]]!r} could both be the "
                    f"{name}: head one of them {name!r}, and the other something else"
                )
        return {name: places[0] for name, places in found.items()}


def _bare(heading: str) -> str:
    """Player ID, playerId and "Player id (text):" are all playerid."""
    return re.sub(r"[\W_]", "", fold(re.sub(r"(?<=.)[(\[].*[)\]]", "", heading[:200])))


def read_records(path: Path, headings: Headings) -> Iterator[Record]:
    """Every row that is not blank. Only a workbook is held in memory whole."""
    for count, record in enumerate(_records(path, headings), 1):
        if count > MAX_LOG_ROWS:
            raise InputError(f"{path}: is over the limit of {MAX_LOG_ROWS:,} rows: split it")
        yield record


def _records(path: Path, headings: Headings) -> Iterator[Record]:
    with opened(path, MAX_LOG_BYTES) as file:
        if not file.seekable():
            raise InputError(f"{path}: is a pipe, and a log is read twice: save it as a file")
        if file.peek(2).startswith(b"\x1f\x8b"):
            raise InputError(f"{path}: is packed with gzip: unpack it first")
        if is_workbook(file.peek(4)):
            yield from _workbook(path, headings)
            return
        text = decoding(file)
        start = text.read(1 << 16).lstrip("\ufeff \t\n")
        text.seek(0)
        suffix = path.suffix.lower()
        if re.match(r'[\[\s]*\{\s*"', start) or (suffix in _JSON_SUFFIXES and start[:1] in "{["):
            is_whole = re.match(r"\[|\{\s*\n|\{\s*\"[^\"]*\"\s*:\s*\[\s*[\n{]", start)
            values = _json_values(text, path) if is_whole else _json_lines(_lines(text, path))
            yield from _json(values, path, headings)
        elif suffix not in SUFFIXES and re.search(r'(?m)^\{\s*"', start):
            yield from _json(_json_lines(_lines(text, path)), path, headings)
        else:
            yield from _delimited(_lines(text, path), path, headings)


def _lines(text: TextIO, path: Path) -> Iterator[str]:
    for line in iter(partial(text.readline, MAX_FILE_BYTES), ""):
        if len(line) == MAX_FILE_BYTES:
            raise InputError(
                f"{path}: has a line over the limit of {MAX_FILE_BYTES >> 20} MB: "
                "write one game a line"
            )
        yield line


def _json_lines(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if line := line.strip(" \t\n,\ufeff\x1a\x00\x1e"):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, None


def _json_values(text: TextIO, path: Path) -> Iterator[tuple[int, Any]]:
    """The members of an array, or objects that take several lines each, numbered from 1."""
    buffer, at, number, parse = "", 0, 1, json.JSONDecoder().raw_decode
    while True:
        at = _BETWEEN.match(buffer, at).end()  # pyright: ignore[reportOptionalMemberAccess]
        try:
            value, at = parse(buffer, at)
        except (ValueError, RecursionError) as error:
            more = text.read(1 << 20) if len(buffer) - at < MAX_FILE_BYTES else ""
            if not more and at == len(buffer):
                return
            if not more:
                raise InputError(
                    f"{path}: is not valid JSON from game {number:,} on "
                    f"({getattr(error, 'msg', 'too deep or too long')}): mend it there, or write "
                    "one game a line"
                ) from None
            buffer, at = buffer[at:] + more, 0
            continue
        for game in _unwrapped(value):
            yield number, game
            number += 1


def _unwrapped(value: Any) -> list[Any]:
    """The games of {"games": [...]}."""
    members = value.values() if isinstance(value, dict) and len(value) < 4 else ()
    lists = [each for each in members if each and type(each) is list and type(each[0]) is dict]
    return lists[0] if len(lists) == 1 else [value]


def _json(values: Iterable[tuple[int, Any]], path: Path, headings: Headings) -> Iterator[Record]:
    shapes: dict[tuple[str, ...], dict[str, str]] = {}
    for number, value in values:
        if type(value) is not dict:
            yield number, "is not one whole JSON object"
            continue
        # Analytics tools put an event's own fields one level down.
        if dict in map(type, value.values()):
            inner = (each for each in value.values() if type(each) is dict)
            value = {key: item for each in (*inner, value) for key, item in each.items()}
        if (columns := shapes.get(keys := tuple(value))) is None:
            columns = headings.columns({key: key for key in keys}, f"{path}: row {number}")
            if len(shapes) < 10_000:
                shapes[keys] = columns
        yield number, {name: value[key] for name, key in columns.items()}


def _workbook(path: Path, headings: Headings) -> Iterator[Record]:
    grid, top, others = find_header(path, read_bytes(path), headings.name, headings.required)
    columns = _sheet_columns(grid, top, path, headings)
    for other in others:
        if other.rows:
            notify(path, f"ignored sheet {other.title!r}")
    if hidden := len(grid.hidden_rows & grid.rows.keys()):
        notify(path, f"read the hidden rows too ({hidden:,})")
    yield from _above(grid, top, path)
    for line, cells in grid.rows.items():
        if line > top and cells == grid.rows[top]:
            yield line, "repeats the headings"
        elif line > top:
            yield line, {name: cells[at] for name, at in columns.items() if at in cells}


def _sheet_columns(grid: Grid, top: int, path: Path, headings: Headings) -> dict[str, int]:
    header = {at: shown(cell) for at, cell in grid.rows[top].items()}
    columns = headings.columns(header, f"{path}: row {top}")
    if own := [repr(text[:30]) for at, text in header.items() if at not in columns.values()]:
        notify(path, f"ignored the column{'s' * (len(own) > 1)} {', '.join(own[:12])}")
    return columns


def _above(grid: Grid, top: int, path: Path) -> Iterator[Record]:
    """A title is no game. A row as full as the header may be one, which sorting has moved."""
    for line, cells in grid.rows.items():
        if line < top and len(cells) >= max(3, len(grid.rows[top]) - 2):
            yield line, "stands above the headings"
        elif line < top:
            notify(path, "ignored the title above the headings")


def _delimited(lines: Iterator[str], path: Path, headings: Headings) -> Iterator[Record]:
    head = list(islice(lines, _HEAD_LINES))
    grid, top, _ = find_header(path, "".join(head).encode(), headings.name, headings.required)
    columns = [(name, at - 1) for name, at in _sheet_columns(grid, top, path, headings).items()]
    yield from _above(grid, top, path)
    delimiter, width, usual = grid.delimiter or ",", grid.widths[top], 0
    first, header = columns[0][1], [*grid.rows[top].values()]
    heading = shown(grid.rows[top][first + 1])
    reader = csv.reader(chain(head, lines), delimiter=delimiter, skipinitialspace=True)
    number, last_line = 0, 0
    try:
        for number, cells in enumerate(reader, 1):
            spilled, last_line = reader.line_num > last_line + 1, reader.line_num
            if number <= top or not "".join(cells).strip(" \t\x1a\x00\xa0"):
                continue
            if spilled and _takes_in_rows(cells, delimiter, width):
                raise csv.Error
            usual = usual or len(cells)
            if len(cells) > width and (len(cells) > usual or any(map(str.strip, cells[width:]))):
                yield number, f"has more cells than headings: quote any that holds {delimiter!r}"
                continue
            cells += [""] * (width - len(cells))
            if heading in cells[first] and [*filter(None, map(plain_text, cells))] == header:
                yield number, "repeats the headings"
            else:
                yield number, {name: cells[at] for name, at in columns}
    except csv.Error:
        row = number + (reader.line_num != last_line)
        raise InputError(
            f"{path}: row {row}: a quote opens and takes in the rows below, or a cell is over "
            f"{csv.field_size_limit():,} characters: close or remove the quote"
        ) from None


def _takes_in_rows(cells: Sequence[str], delimiter: str, width: int) -> bool:
    """Whether the further lines of a cell in quotes look like rows of their own."""
    if len(cells) < width:
        return True
    further = (line for cell in cells for line in cell.split("\n")[1:])
    return any(line.count(delimiter) >= max(width - 1, 1) for line in further)
