"""A game's numbers as people set them: in `[options]`, with `--set`, or in a sheet."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...envs.core import Game, InputError, number_named, placed
from ...envs.io import (
    MINUS,
    SUFFIXES,
    NearHeading,
    Value,
    fold,
    name_ignored,
    read_sheet,
    refuse_slips,
    sheet_bytes,
)

FORMAT = 1
_HEADINGS = {
    "name": "name",
    "option": "name",
    "number": "name",
    "value": "value",
    "values": "value",
}


def typed_number(text: str) -> float:
    try:
        if math.isfinite(value := float(text.translate(MINUS))):
            return value
    except ValueError:
        pass
    raise InputError(f"{text.strip()[:60]!r} is no number: write it like 3 or 0.25")


def numbers_set(game: Game, items: Iterable[str], base: Path) -> dict[str, float]:
    """From `--set`. Each item is NAME=VALUE or a sheet, and the later one wins."""
    values: dict[str, float] = {}
    for item in items:
        if Path(item).suffix.lower() in SUFFIXES:
            values |= read_numbers(base / item, game)
            continue
        with placed(f"--set {item}"):
            name, _, text = item.rpartition("=")
            if not name.strip():
                raise InputError("write NAME=VALUE, or name a sheet that ends in .csv or .xlsx")
            if "=" in name and not number_named(game.tunables, name):
                raise InputError("give each number a --set of its own")
            values |= [_checked(game, name.strip(), typed_number(text))]
    return values


def numbers_in_ladder(game: Game, given: Mapping[str, Any] | str, source: Path) -> dict[str, float]:
    """From a ladder file's `options`, which is a table or the name of a sheet."""
    if isinstance(given, str):
        return read_numbers(source.parent / given, game)
    values: dict[str, float] = {}
    with placed(f"{source}: options"):
        for typed, value in _flat(given):
            if type(value) not in (int, float):
                raise InputError(
                    f"{typed} must be a number, with no quotes, not {value!r:.60}. The ladder's "
                    "own keys go above [options]"
                )
            name, value = _checked(game, typed, value)
            if values.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice: keep one")
    return values


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML takes the dots of a bare name for tables."""
    for key, value in table.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )


def _checked(game: Game, typed: str, value: float) -> tuple[str, float]:
    name = game.find_number(typed)
    return name, game.tunables[name].checked(name, value)


def as_items(values: Mapping[str, float]) -> list[str]:
    """As `--set` takes them."""
    return [f"{name}={value}" for name, value in values.items()]


def read_numbers(path: Path, game: Game) -> dict[str, float]:
    def is_row(text: str) -> bool:
        found = re.match(r"\W*(.+?)\W+\d", text)
        return bool(found and number_named(game.tunables, found[1]))

    sheet = read_sheet(path, _column, ("name", "value"))
    notes = [described(game, name) for name in game.tunables]
    refuse_slips(sheet, is_row, ("name", "value"), ("value",), notes)
    values: dict[str, float] = {}
    for row in sheet.rows:
        typed, value = row.text("name"), row.number("value")
        if value is None:
            raise row.error("value", "is empty: give a number, or start a remark with '# '")
        if not typed:
            raise row.error("name", "is empty: name the number, or remove the row")
        if fold(typed) == "format":
            if value != FORMAT:
                raise row.error("value", f"this Ladderproof reads format {FORMAT} only: upgrade it")
            continue
        with placed(row.place("name")):
            name, value = _checked(game, typed, value)
        if name in values:
            raise row.error("name", f"{name} is set twice: keep one")
        values[name] = value
    name_ignored(sheet, sheet.asides)
    return values


def _column(heading: str) -> str | None:
    name = fold(re.sub(r"\(.*\)|[*:]", "", heading))
    if name not in _HEADINGS and "value" in name:
        raise NearHeading(heading, "value")
    return _HEADINGS.get(name)


def numbers_bytes(game: Game, names: Iterable[str], path: Path) -> bytes:
    """A sheet of these numbers as the game now has them."""
    rows: list[list[Value]] = [["name", "value", "# note"]]
    rows += [[name, game.value_of(name), described(game, name)] for name in names]
    return sheet_bytes([*rows, ["format", FORMAT, None]], path, "options")


def described(game: Game, name: str) -> str:
    default, low, high, note, _ = game.tunables[name]
    return f"{note} ({low:g} to {high:g}; default {default:g})".strip()
