"""Reading and writing weights tables as TOML. Spreadsheets are passed on to `table_sheet`.

A table scores each move as a sum of weight × feature. It may have other weights for the endgame,
and for each board, which is a variant of the game such as a size.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import Field, model_validator

from ...envs.core import MAX_PLIES, Game, InputError
from ...envs.io import (
    SUFFIXES,
    Number,
    StrictModel,
    WholeNumber,
    check_format,
    read_toml,
    validate,
    warn_once,
    write_file,
)
from ..core import MANNER_SETTINGS, read_manner
from .table import Section, Table, millionths
from .table_origin import check_origin
from .table_sheet import read_table_sheet, table_sheet_bytes

FORMAT = 1


class _PhaseKeys(StrictModel):
    """The keys that one phase of a table, the opening or the endgame, may have."""

    temperature: Number | None = None
    weights: dict[str, Number] = Field(default_factory=dict)


class _TableKeys(_PhaseKeys):
    """The keys that the whole table and each [board.N] section share."""

    switch: Number | None = None
    endgame: _PhaseKeys = _PhaseKeys()

    def table(self) -> Table:
        """Return these keys as a table that names no game."""
        endgame = Section(self.endgame.weights, self.endgame.temperature)
        return Table(None, self.weights, self.temperature, self.switch, endgame)


class _BoardKeys(_TableKeys):
    """The keys of a [board.N] section."""

    @model_validator(mode="before")
    @classmethod
    def _gather_weights(cls, data: Any) -> Any:
        """Return a board's section, with any weights directly in it moved under "weights"."""
        if not isinstance(data, dict) or not isinstance(data.get("weights", {}), dict):
            return data
        loose = {key: value for key, value in data.items() if key not in cls.model_fields}
        if twice := loose.keys() & data.get("weights", {}).keys():
            raise ValueError(f"{min(twice)!r} is given twice: keep one")
        rest = {key: value for key, value in data.items() if key not in loose}
        return {**rest, "weights": {**loose, **data.get("weights", {})}}


class _FileKeys(_TableKeys):
    """The keys at the top of a table's file."""

    format: int = FORMAT
    game: str | None = None
    variety: WholeNumber = Field(default=0, ge=0, le=MAX_PLIES)
    board: dict[str, _BoardKeys] = Field(default_factory=dict)
    origin: dict[str, Any] = Field(default_factory=dict)


def table_from_data(data: Mapping[str, Any], source: str) -> Table:
    """Return the table that a file's keys describe. Errors call the file `source`.

    The table is not yet checked against a game, which `Table.check` does.
    """
    check_format(data, source, FORMAT)
    file = validate(_FileKeys, data, source)
    boards = {board: part.table() for board, part in file.board.items()}
    table = replace(file.table(), game=file.game, boards=boards, variety=file.variety)
    return replace(table, origin=file.origin, source=source)


def described_table(description: Mapping[str, Any], source: str) -> Table:
    """Return the table, with its manner, that `Table.describe` gave this description of."""
    keys = {key: value for key, value in description.items() if key != "kind"}
    settings = {key: keys.pop(key) for key in MANNER_SETTINGS if key in keys}
    return table_from_data(keys, source).in_manner(read_manner(settings, source))


def load_table(path: str | Path, game: Game | None = None) -> Table:
    """Read a table from a TOML, CSV or xlsx file.

    Given `game`, a spreadsheet may spell the features' names loosely.
    """
    path = Path(path)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: can't read this kind of workbook: save it as .xlsx or .csv")
    is_sheet = path.suffix.lower() in SUFFIXES
    data = read_table_sheet(path, game) if is_sheet else read_toml(path)
    if not data:
        raise InputError(f"{path}: is empty: add [weights], and under it a feature = its weight")
    table = table_from_data(data, str(path))
    if not is_sheet:
        check_origin(table, path, game)
    return table


def save_table(table: Table, path: str | Path, game: Game, heading: str = "") -> None:
    """Write `table` in the format that the suffix of `path` names, with a note on each feature.

    `heading` is a comment for the top of the file.
    """
    write_file(Path(path), table_bytes(table, Path(path), game, heading))


def table_bytes(table: Table, path: Path, game: Game, heading: str = "") -> bytes:
    """Return the content of a table's file, in the format that the suffix of `path` names.

    `heading` is a comment for the top. Warn if the table has `variety`, which a spreadsheet drops.
    """
    if path.suffix.lower() in SUFFIXES:
        if table.variety:
            warn_once(
                path, f"can't hold variety: add  variety = {table.variety}  to its [[player]]"
            )
        return table_sheet_bytes(table, path, game, heading, FORMAT)
    return table_text(table, game, heading).encode()


def table_text(table: Table, game: Game, heading: str = "") -> str:
    """Return `table` as TOML, with `heading` as a comment at the top."""
    lines = [f"# {line}".rstrip() for line in heading.splitlines()]
    lines += [f"format = {FORMAT}", f"game = {tomlkit.item(game.name).as_string()}"]
    lines += [f"variety = {table.variety}"] if table.variety else []
    lines += _table_lines(
        replace(table, temperature=table.temperature or 0), "", game.feature_notes
    )
    for board, part in table.boards.items():
        prefix = f"board.{tomlkit.key(board).as_string()}"
        lines += ["", f"[{prefix}]", *_table_lines(part, f"{prefix}.", {})]
    if table.origin:
        lines += ["", tomlkit.dumps({"origin": dict(table.origin)}).strip()]
    return "\n".join(lines) + "\n"


def _decimal_text(value: float) -> str:
    """Return `value` to six decimals, without trailing zeros."""
    return f"{millionths(value) / 1e6:.6f}".rstrip("0").rstrip(".")


def _table_lines(part: Table, prefix: str, notes: Mapping[str, str]) -> list[str]:
    """Return the TOML lines of a table or of one board's overrides.

    `prefix` begins the title of each section, and `notes` holds a comment for each feature.
    """
    lines = [] if part.temperature is None else [f"temperature = {_decimal_text(part.temperature)}"]
    if part.switch is not None:
        lines.append(f"switch = {_decimal_text(part.switch)}  # the endgame starts at this part")
    lines += _weight_lines(part.weights, f"{prefix}weights", notes)
    if part.endgame.temperature is not None:
        lines += [
            "",
            f"[{prefix}endgame]",
            f"temperature = {_decimal_text(part.endgame.temperature)}",
        ]
    return lines + _weight_lines(part.endgame.weights, f"{prefix}endgame.weights", notes)


def _weight_lines(weights: Mapping[str, float], title: str, notes: Mapping[str, str]) -> list[str]:
    """Return the TOML section `title`, with a line for each weight, or nothing if there are
    none.
    """
    rows = {
        name: f"{tomlkit.key(name).as_string()} = {_decimal_text(weight)}"
        for name, weight in weights.items()
    }
    width = max(map(len, rows.values()), default=0)
    lines = [
        f"{row:<{width}}  # {' '.join(notes[name].split())}" if name in notes else row
        for name, row in rows.items()
    ]
    return ["", f"[{title}]", *lines] if lines else []
