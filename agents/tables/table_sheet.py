"""Weights tables as spreadsheets: a row for each feature, a column for each board and phase.

A table scores each move as a sum of weight × feature. Other rows hold its settings, and its origin,
which is a record of how it was made. A phase is the opening or the endgame. `game` is None wherever
the game is not known.
"""

import difflib
import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import tomlkit

from ...envs.core import MAX_WEIGHT, WEIGHT_SCALE, Game, InputError, unknown
from ...envs.io import (
    TOTALS,
    Row,
    Sheet,
    Value,
    is_number,
    normalize_name,
    read_sheet,
    refuse_typing_mistakes,
    sheet_bytes,
    warn_of_ignored,
)
from ...envs.registry import BUILT_IN, make_game
from .table import Section, Table, millionths
from .table_headings import BOARD, check_one_header, column_name
from .table_origin import TYPO_CUTOFF, misplaced

_REQUIRED = ("feature", "weight")
_SETTINGS = ("format", "game", "temperature", "switch")
_RANGES = {"format": (1, MAX_WEIGHT), "temperature": (0, MAX_WEIGHT), "switch": (0, 1)}
_EXACT_PREFIX, _ORIGIN_PREFIX = "weights.", "origin."
"""The first goes before a feature's name that would be misread, and the second before a key of the
origin."""
_TEMPERATURE_NOTE = "0 always takes the best move"
_FEATURE_NAME = r"[a-z_][a-z\d_]*"
"""When the game is not known, any name that matches this passes for a feature."""
_CELL_GAP = r"\s*[,;|\t=]\s*|\s{2,}"
"""Someone who types a whole row into one cell may separate its parts like this."""


def read_table_sheet(path: Path, game: Game | None) -> dict[str, Any]:
    """Read a spreadsheet, and return its table as the data of a TOML table file.

    Given `game`, an unknown feature or board is reported with its row and column. The user is
    warned of any rows and numbers that were ignored.
    """
    sheet = read_sheet(path, partial(column_name, game.boards if game else ()), _REQUIRED)
    data: dict[str, Any] = {}

    # Find the game, whose features and boards decide how the rest is read.
    for row in sheet.rows:
        if normalize_name(row.text("feature")) == "game" and (name := row.text("weight")):
            data["game"] = next(
                (known for known in BUILT_IN if normalize_name(known) == normalize_name(name)), name
            )
    if game is None and data.get("game") in BUILT_IN:
        return read_table_sheet(path, make_game(data["game"]))
    if game and data.get("game", game.name) != game.name:
        game = None  # `Table.check` says that the game is wrong, which is the cause

    # Refuse a layout in which weights would be lost.
    check_one_header(sheet)
    number_columns = [column for column in sheet.columns if column not in ("feature", "note")]
    notes = [*game.feature_notes.values(), _TEMPERATURE_NOTE] if game else None
    refuse_typing_mistakes(
        sheet, partial(_looks_like_row, game), ["feature", *number_columns], number_columns, notes
    )
    if not sheet.rows:
        raise InputError(f"{path}: has no rows under its headings: add a feature and its weight")

    # Read the rows, noting the lines and the numbers that go unused.
    ignored: list[int] = []
    unread: list[tuple[int, int]] = []
    lines: dict[tuple[str, str], int] = {}
    for row in sheet.rows:
        kind, name = _classify_row(row, game)
        if (first := lines.setdefault((kind, name), row.line)) != row.line:
            raise row.error("feature", f"{name!r} is also in row {first}: keep one")
        if kind == "remark":
            ignored.append(row.line)
        elif kind == "origin":
            data.setdefault("origin", {})[name] = _read_origin_row(row, name, game)
            unread += _numeric_cells(sheet, row, number_columns)
        elif (kind, name) == ("setting", "game"):
            unread += _numeric_cells(sheet, row, [*number_columns, "note"])
        else:
            _store_numbers(data, row, kind, name, game)
            unread += _numeric_cells(sheet, row, ["note"])

    # Tell the designer what was passed over.
    for line, text in sheet.remarks.items():
        # The files that we write have a format, and may start with comments.
        ours = "format" in data and line < sheet.header_line and _is_title(text, game)
        if not ours and not _is_bare_feature(text, game):
            ignored.append(line)
    warn_of_ignored(sheet, ignored, unread)
    return data


def _numeric_cells(sheet: Sheet, row: Row, columns: Sequence[str]) -> list[tuple[int, int]]:
    """Return the (line, column index) of each of the row's cells in `columns` that is a number."""
    cells = {sheet.columns[column]: row.cells[column] for column in columns if column in row.cells}
    return [
        (row.line, at)
        for at, cell in cells.items()
        if isinstance(cell, float) or (isinstance(cell, str) and is_number(cell))
    ]


def _is_title(text: str, game: Game | None) -> bool:
    """Return whether `text`, a line outside the table, is a "#" comment that holds no weight."""
    return (
        text.startswith("#") and "\t" not in text and not _looks_like_row(game, text.lstrip("# "))
    )


def _is_bare_feature(text: str, game: Game | None) -> bool:
    """Return whether `text` is only a feature's name, even one that ends in a number."""
    if game is None:
        return bool(re.fullmatch(rf"{re.escape(_EXACT_PREFIX)}[^\t]*|{_FEATURE_NAME}", text))
    return "\t" not in text and normalize_name(text).removeprefix(_EXACT_PREFIX) in map(
        normalize_name, game.features
    )


def _looks_like_row(game: Game | None, text: str) -> bool:
    """Return whether `text` is a feature or a setting and then a number, however separated."""
    pieces = [piece for piece in re.split(_CELL_GAP, text[:200]) if piece]
    if not pieces or _is_bare_feature(text, game):
        return False
    name, words = pieces[0], pieces[0].split()
    if len(pieces) == 1 or not is_number(pieces[1]):
        while words and is_number(words[-1]):
            words.pop()
        if words == name.split():
            return False
        name = " ".join(words)
    name = name.rstrip(": ")
    if game is None:
        return bool(re.fullmatch(_FEATURE_NAME, name))
    known = [*map(normalize_name, game.features), "temperature", "switch"]
    return bool(
        difflib.get_close_matches(
            normalize_name(name).removeprefix(_EXACT_PREFIX), known, 1, TYPO_CUTOFF
        )
    )


def _classify_row(row: Row, game: Game | None) -> tuple[str, str]:
    """Return the row's kind and its name. The kind is "weight", "setting", "origin" or "remark".

    A remark's name is its line number. Raise `InputError` for an unknown feature.
    """
    text = row.text("feature")
    if not text and row.cells.keys() == {"note"}:
        return "remark", str(row.line)
    if not text:
        raise row.error("feature", "is empty: name the feature that this row's numbers are for")
    if normalize_name(text) in _SETTINGS:
        return "setting", normalize_name(text)
    if text.casefold().startswith(_ORIGIN_PREFIX):
        return "origin", text[len(_ORIGIN_PREFIX) :]
    exact = text.casefold().startswith(_EXACT_PREFIX)
    name = text[len(_EXACT_PREFIX) :] if exact else text
    matches = (
        [known for known in game.features if normalize_name(known) == normalize_name(name)]
        if game
        else []
    )
    if not matches and normalize_name(text) in TOTALS:
        return "remark", str(row.line)
    if game is None and not exact and len(row.cells) == 1:
        return "remark", str(row.line)  # With a game, it is refused as no feature.
    if game is None:
        return "weight", name if exact else normalize_name(name)
    if not matches:
        raise row.error("feature", unknown("feature", name[:80], game.features))
    return "weight", name if name in matches else matches[0]


def _store_numbers(data: dict[str, Any], row: Row, kind: str, name: str, game: Game | None) -> None:
    """Put each number of `row` into the table's `data`, under its column's board and phase.

    `kind` is "weight" or "setting", and `name` is the feature or the setting.
    """
    for column in row.columns:
        if column in ("feature", "note") or (number := row.number(column)) is None:
            continue
        low, high = _RANGES[name] if kind == "setting" else (-MAX_WEIGHT, MAX_WEIGHT)
        if not low <= number <= high:
            raise row.error(column, f"{name} must be from {low:,} to {high:,}, not {number:g}")
        part, board = data, BOARD.fullmatch(column)
        if board:
            board_name = _board_named(row, column, board["name"], game)
            part = part.setdefault("board", {}).setdefault(board_name, {})
        if column == "endgame" or (board and board["endgame"]):
            if (kind, name) == ("setting", "switch"):
                raise row.error(column, "the switch point belongs in the opening's column")
            part = part.setdefault("endgame", {})
        (part if kind == "setting" else part.setdefault("weights", {}))[name] = number


def _board_named(row: Row, column: str, name: str, game: Game | None) -> str:
    """Return the game's own spelling of the board `name`, or raise `InputError` at this cell."""
    if game is None:
        return name
    for board in game.boards:
        if normalize_name(str(board)) == normalize_name(name):
            return str(board)
    raise row.error(column, unknown("board", name, game.boards))


def _read_origin_row(row: Row, name: str, game: Game | None) -> Any:
    """Return the value of the origin's entry `name`, from the "note" column of its `row`.

    Raise `InputError` if the row is really a weight or a setting.
    """
    for column in row.cells:
        if column != "feature" and misplaced(name, _origin_value(row.text(column)), game):
            raise row.error(
                "feature",
                f"the origin changes no move: to set {name!r}, name the row {name!r} "
                "and put the number under 'weight'; to keep a record, give it another name",
            )
    return _origin_value(row.text("note"))


def _origin_value(text: str) -> Any:
    """Return `text` parsed as a TOML value, or as it is if it is not one."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def _origin_text(value: Any) -> str:
    """Return the cell's text for a value of the origin, from which `_origin_value` restores it.

    Plain words stay as they are, and anything else is written as TOML.
    """
    plain = isinstance(value, str) and value.isprintable() and value == value.strip()
    if plain and _origin_value(value) == value:
        return value
    array = tomlkit.array()
    array.append(value)
    return array.as_string()[1:-1]


def table_sheet_bytes(table: Table, path: Path, game: Game, heading: str, version: int) -> bytes:
    """Return `table` as a spreadsheet in the format that the suffix of `path` names.

    Every feature of the game gets a row, so that a designer sees which are left at 0. `heading` is
    a comment for the top, and `version` is the file's format number.
    """
    columns: dict[str, tuple[Section, float | None]] = {}
    for board, part in {None: table, **table.boards}.items():
        title = "weight" if board is None else f"board {board}"
        temperature = (part.temperature or 0) if board is None else part.temperature
        columns[title] = Section(part.weights, temperature), part.switch
        if part.endgame != Section():
            columns["endgame" if board is None else f"{title} endgame"] = part.endgame, None

    def row(name: str, values: Sequence[Value], note: str = "") -> list[Value]:
        """Return a row's cells: its name, its values padded to fill every column, and its note."""
        cells = [millionths(v) / WEIGHT_SCALE if isinstance(v, float) else v for v in values]
        return [name, *cells, *[None] * (len(columns) - len(cells)), note]

    sections = [section for section, _ in columns.values()]
    titles: list[Sequence[Value]] = [[f"# {line}"] for line in heading.splitlines() if line]
    rows = [*titles, ["feature", *columns, "note"]]
    notes: Mapping[str, str] = game.feature_notes
    for name in dict.fromkeys([*game.features, *(n for s in sections for n in s.weights)]):
        plain = (
            name == normalize_name(name)
            and name not in _SETTINGS + TOTALS
            and not {*name} & {".", "#"}
        )
        weights = [section.weights.get(name) for section in sections]
        rows.append(row(name if plain else _EXACT_PREFIX + name, weights, notes.get(name, "")))
    temperatures = [section.temperature for section in sections]
    rows.append(row("temperature", temperatures, _TEMPERATURE_NOTE))
    if any(switch is not None for _, switch in columns.values()):
        switches = [switch for _, switch in columns.values()]
        rows.append(row("switch", switches, "the endgame starts at this part of a game"))
    rows += [row("game", [game.name]), row("format", [version])]
    rows += [
        row(_ORIGIN_PREFIX + key, [], _origin_text(value)) for key, value in table.origin.items()
    ]
    return sheet_bytes(rows, path, "weights", header=len(titles))
