"""A game's tunable numbers as people set them: in `[options]`, with `--set`, or in a sheet.

A *sheet* is a spreadsheet file, such as a .csv or an .xlsx.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...envs.core import Game, InputError, find_tunable, prefix_errors
from ...envs.io import (
    MINUS,
    SUFFIXES,
    NearHeading,
    Value,
    normalize_name,
    read_sheet,
    refuse_typing_mistakes,
    sheet_bytes,
    warn_of_ignored,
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
    """Parse a number that a person typed. Raise `InputError` unless it is a finite number."""
    try:
        if math.isfinite(value := float(text.translate(MINUS))):
            return value
    except ValueError:
        pass
    raise InputError(f"{text.strip()[:60]!r} is no number: write it like 3 or 0.25")


def parse_set_items(game: Game, items: Iterable[str], base: Path) -> dict[str, float]:
    """Return the numbers that the items of `--set` give, by name.

    Each item is NAME=VALUE, or a sheet's path relative to `base`. A later item overrides an
    earlier.
    """
    values: dict[str, float] = {}
    for item in items:
        if Path(item).suffix.lower() in SUFFIXES:
            values |= read_numbers(base / item, game)
            continue
        with prefix_errors(f"--set {item}"):
            name, _, text = item.rpartition("=")
            if not name.strip():
                raise InputError("write NAME=VALUE, or name a sheet that ends in .csv or .xlsx")
            if "=" in name and not find_tunable(game.tunables, name):
                raise InputError("give each number a --set of its own")
            values |= [_checked_number(game, name.strip(), typed_number(text))]
    return values


def numbers_in_ladder(game: Game, given: Mapping[str, Any] | str, source: Path) -> dict[str, float]:
    """Return the numbers by name that are `given` as `options` in the ladder file `source`.

    They are a TOML table, or the path of a sheet relative to that file.
    """
    if isinstance(given, str):
        return read_numbers(source.parent / given, game)
    values: dict[str, float] = {}
    with prefix_errors(f"{source}: options"):
        for typed, value in _dotted_items(given):
            if type(value) not in (int, float):
                raise InputError(
                    f"{typed} must be a number, with no quotes, not {value!r:.60}. The ladder's "
                    "own keys go above [options]"
                )
            name, value = _checked_number(game, typed, value)
            if values.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice: keep one")
    return values


def _dotted_items(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the values in nested TOML tables, each with its keys joined by dots."""
    for key, value in table.items():
        yield from (
            _dotted_items(value, f"{prefix}{key}.")
            if isinstance(value, dict)
            else [(prefix + key, value)]
        )


def _checked_number(game: Game, typed: str, value: float) -> tuple[str, float]:
    """Return the full name of the number that a user `typed`, and its `value`.

    Raise `InputError` if the game has no such number, or does not allow that value.
    """
    name = game.find_number(typed)
    return name, game.tunables[name].checked(name, value)


def as_items(values: Mapping[str, float]) -> list[str]:
    """Return numbers as the NAME=VALUE items that `--set` takes."""
    return [f"{name}={value}" for name, value in values.items()]


def read_numbers(path: Path, game: Game) -> dict[str, float]:
    """Read a sheet with the columns "name" and "value", and return the game's numbers in it."""

    def is_row(text: str) -> bool:
        """Return whether a line of text looks like one of the game's numbers and a value."""
        found = re.match(r"\W*(.+?)\W+\d", text)
        return bool(found and find_tunable(game.tunables, found[1]))

    sheet = read_sheet(path, _column_named, ("name", "value"))
    notes = [number_description(game, name) for name in game.tunables]
    refuse_typing_mistakes(sheet, is_row, ("name", "value"), ("value",), notes)
    values: dict[str, float] = {}
    for row in sheet.rows:
        typed, value = row.text("name"), row.number("value")
        if value is None:
            raise row.error("value", "is empty: give a number, or start a remark with '# '")
        if not typed:
            raise row.error("name", "is empty: name the number, or remove the row")
        if normalize_name(typed) == "format":
            if value != FORMAT:
                raise row.error("value", f"this Ladderproof reads format {FORMAT} only: upgrade it")
            continue
        with prefix_errors(row.place("name")):
            name, value = _checked_number(game, typed, value)
        if name in values:
            raise row.error("name", f"{name} is set twice: keep one")
        values[name] = value
    warn_of_ignored(sheet, sheet.remarks)
    return values


def _column_named(heading: str) -> str | None:
    """Return which column a heading means, "name" or "value", or None for any other.

    Raise `NearHeading` for one that only contains "value", such as "new value".
    """
    name = normalize_name(re.sub(r"\(.*\)|[*:]", "", heading))
    if name not in _HEADINGS and "value" in name:
        raise NearHeading(heading, "value")
    return _HEADINGS.get(name)


def numbers_bytes(game: Game, names: Iterable[str], path: Path) -> bytes:
    """Return a sheet of the game's named numbers, in the format that `path`'s suffix gives."""
    rows: list[list[Value]] = [["name", "value", "# note"]]
    rows += [[name, game.value_of(name), number_description(game, name)] for name in names]
    return sheet_bytes([*rows, ["format", FORMAT, None]], path, "options")


def number_description(game: Game, name: str) -> str:
    """Return the note on one of the game's numbers, followed by its range and its default."""
    default, low, high, note, _ = game.tunables[name]
    return f"{note} ({low:g} to {high:g}; default {default:g})".strip()
