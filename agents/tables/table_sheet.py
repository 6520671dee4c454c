"""Weights tables as spreadsheets: a row for each feature, a column for each board and phase."""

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
    fold,
    is_number,
    name_ignored,
    read_sheet,
    refuse_slips,
    sheet_bytes,
)
from ...envs.registry import BUILT_IN, make_game
from .table import Section, Table, millionths
from .table_headings import BOARD, check_one_header, column_name
from .table_origin import misplaced

_REQUIRED = ("feature", "weight")
_SETTINGS = ("format", "game", "temperature", "switch")
_RANGES = {"format": (1, MAX_WEIGHT), "temperature": (0, MAX_WEIGHT), "switch": (0, 1)}
_EXACT, _ORIGIN = "weights.", "origin."
"""Before a feature whose name would otherwise be misread, and before a line of the origin."""
_TEMPERATURE_NOTE = "0 always takes the best move"
_NAME = r"[a-z_][a-z\d_]*"
"""What passes for a feature when the game is not known."""
_GAP = r"\s*[,;|\t=]\s*|\s{2,}"
"""What someone who types a row may put between its cells, beside a single space."""


def read_table_sheet(path: Path, game: Game | None) -> dict[str, Any]:
    """The keys of a table file. With a game, a wrong name is told by its row and column."""
    sheet = read_sheet(path, partial(column_name, game.boards if game else ()), _REQUIRED)
    data: dict[str, Any] = {}
    for row in sheet.rows:
        if fold(row.text("feature")) == "game" and (name := row.text("weight")):
            data["game"] = next((known for known in BUILT_IN if fold(known) == fold(name)), name)
    if game is None and data.get("game") in BUILT_IN:
        return read_table_sheet(path, make_game(data["game"]))
    if game and data.get("game", game.name) != game.name:
        game = None  # `Table.check` says that the game is wrong, which is the cause
    check_one_header(sheet)
    decimals = [column for column in sheet.columns if column not in ("feature", "note")]
    notes = [*game.feature_notes.values(), _TEMPERATURE_NOTE] if game else None
    refuse_slips(sheet, partial(_is_row, game), ["feature", *decimals], decimals, notes)
    if not sheet.rows:
        raise InputError(f"{path}: has no rows under its headings: add a feature and its weight")
    ignored: list[int] = []
    unread: list[tuple[int, int]] = []
    lines: dict[tuple[str, str], int] = {}
    for row in sheet.rows:
        kind, name = _row_name(row, game)
        if (first := lines.setdefault((kind, name), row.line)) != row.line:
            raise row.error("feature", f"{name!r} is also in row {first}: keep one")
        if kind == "remark":
            ignored.append(row.line)
        elif kind == "origin":
            data.setdefault("origin", {})[name] = _origin(row, name, game)
            unread += _numbers(sheet, row, decimals)
        elif (kind, name) == ("setting", "game"):
            unread += _numbers(sheet, row, [*decimals, "note"])
        else:
            _place_numbers(data, row, kind, name, game)
            unread += _numbers(sheet, row, ["note"])
    for line, text in sheet.asides.items():
        # The files that we write have a format, and may start with comments.
        ours = "format" in data and line < sheet.top and _is_title(text, game)
        if not ours and not _is_feature(text, game):
            ignored.append(line)
    name_ignored(sheet, ignored, unread)
    return data


def _numbers(sheet: Sheet, row: Row, columns: Sequence[str]) -> list[tuple[int, int]]:
    """The row and column of each cell in `columns` that is a number and nothing else."""
    cells = {sheet.columns[column]: row.cells[column] for column in columns if column in row.cells}
    return [
        (row.line, at)
        for at, cell in cells.items()
        if isinstance(cell, float) or (isinstance(cell, str) and is_number(cell))
    ]


def _is_title(text: str, game: Game | None) -> bool:
    return text.startswith("#") and "\t" not in text and not _is_row(game, text.lstrip("# "))


def _is_feature(text: str, game: Game | None) -> bool:
    """A name alone is a feature with a blank weight, even if it ends in a number."""
    if game is None:
        return bool(re.fullmatch(rf"{re.escape(_EXACT)}[^\t]*|{_NAME}", text))
    return "\t" not in text and fold(text).removeprefix(_EXACT) in map(fold, game.features)


def _is_row(game: Game | None, text: str) -> bool:
    """Whether `text` is a name and then a number, whatever stands between them."""
    pieces = [piece for piece in re.split(_GAP, text[:200]) if piece]
    if not pieces or _is_feature(text, game):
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
        return bool(re.fullmatch(_NAME, name))
    known = [*map(fold, game.features), "temperature", "switch"]
    return bool(difflib.get_close_matches(fold(name).removeprefix(_EXACT), known, 1, 0.85))


def _row_name(row: Row, game: Game | None) -> tuple[str, str]:
    text = row.text("feature")
    if not text and row.cells.keys() == {"note"}:
        return "remark", str(row.line)
    if not text:
        raise row.error("feature", "is empty: name the feature that this row's numbers are for")
    if fold(text) in _SETTINGS:
        return "setting", fold(text)
    if text.casefold().startswith(_ORIGIN):
        return "origin", text[len(_ORIGIN) :]
    exact = text.casefold().startswith(_EXACT)
    name = text[len(_EXACT) :] if exact else text
    matches = [known for known in game.features if fold(known) == fold(name)] if game else []
    if not matches and fold(text) in TOTALS:
        return "remark", str(row.line)
    if game is None and not exact and len(row.cells) == 1:
        return "remark", str(row.line)  # With a game, it is refused as no feature.
    if game is None:
        return "weight", name if exact else fold(name)
    if not matches:
        raise row.error("feature", unknown("feature", name[:80], game.features))
    return "weight", name if name in matches else matches[0]


def _place_numbers(data: dict[str, Any], row: Row, kind: str, name: str, game: Game | None) -> None:
    for column in row.columns:
        if column in ("feature", "note") or (number := row.number(column)) is None:
            continue
        low, high = _RANGES[name] if kind == "setting" else (-MAX_WEIGHT, MAX_WEIGHT)
        if not low <= number <= high:
            raise row.error(column, f"{name} must be from {low:,} to {high:,}, not {number:g}")
        part, board = data, BOARD.fullmatch(column)
        if board:
            part = part.setdefault("board", {}).setdefault(_board(row, column, board[1], game), {})
        if column == "endgame" or (board and board[2]):
            if (kind, name) == ("setting", "switch"):
                raise row.error(column, "the switch point belongs in the opening's column")
            part = part.setdefault("endgame", {})
        (part if kind == "setting" else part.setdefault("weights", {}))[name] = number


def _board(row: Row, column: str, name: str, game: Game | None) -> str:
    if game is None:
        return name
    for board in game.boards:
        if fold(str(board)) == fold(name):
            return str(board)
    raise row.error(column, unknown("board", name, game.boards))


def _origin(row: Row, name: str, game: Game | None) -> Any:
    for column in row.cells:
        if column != "feature" and misplaced(name, _origin_value(row.text(column)), game):
            raise row.error(
                "feature", f"the origin changes no move: to set {name!r}, name the row {name!r} "
                "and put the number under 'weight'; to keep a record, give it another name",
            )  # fmt: skip
    return _origin_value(row.text("note"))


def _origin_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text


def _origin_text(value: Any) -> str:
    """Plain words as they are, and anything else as TOML, so that it comes back with its type."""
    plain = isinstance(value, str) and value.isprintable() and value == value.strip()
    if plain and _origin_value(value) == value:
        return value
    array = tomlkit.array()
    array.append(value)
    return array.as_string()[1:-1]


def table_sheet_bytes(table: Table, path: Path, game: Game, heading: str, version: int) -> bytes:
    """Every feature of the game gets a row, so that a designer sees which are left at 0."""
    columns: dict[str, tuple[Section, float | None]] = {}
    for board, part in {None: table, **table.boards}.items():
        title = "weight" if board is None else f"board {board}"
        temperature = (part.temperature or 0) if board is None else part.temperature
        columns[title] = Section(part.weights, temperature), part.switch
        if part.endgame != Section():
            columns["endgame" if board is None else f"{title} endgame"] = part.endgame, None

    def row(name: str, values: Sequence[Value], note: str = "") -> list[Value]:
        cells = [millionths(v) / WEIGHT_SCALE if isinstance(v, float) else v for v in values]
        return [name, *cells, *[None] * (len(columns) - len(cells)), note]

    sections = [section for section, _ in columns.values()]
    titles: list[Sequence[Value]] = [[f"# {line}"] for line in heading.splitlines() if line]
    rows = [*titles, ["feature", *columns, "note"]]
    notes: Mapping[str, str] = game.feature_notes
    for name in dict.fromkeys([*game.features, *(n for s in sections for n in s.weights)]):
        plain = name == fold(name) and name not in _SETTINGS + TOTALS and not {*name} & {".", "#"}
        weights = [section.weights.get(name) for section in sections]
        rows.append(row(name if plain else _EXACT + name, weights, notes.get(name, "")))
    temperatures = [section.temperature for section in sections]
    rows.append(row("temperature", temperatures, _TEMPERATURE_NOTE))
    if any(switch is not None for _, switch in columns.values()):
        switches = [switch for _, switch in columns.values()]
        rows.append(row("switch", switches, "the endgame starts at this part of a game"))
    rows += [row("game", [game.name]), row("format", [version])]
    rows += [row(_ORIGIN + key, [], _origin_text(value)) for key, value in table.origin.items()]
    return sheet_bytes(rows, path, "weights", header=len(titles))
