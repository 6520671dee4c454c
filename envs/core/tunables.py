"""The numbers that a game lets a designer set."""

import difflib
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import InputError

_EXAMPLE = "{'head_start': {'default': 0, 'low': 0, 'high': 10, 'note': 'what it does'}}"


class Tunable(NamedTuple):
    default: float
    low: float
    high: float
    note: str = ""
    whole: bool = True

    def checked(self, name: str, value: float) -> float:
        """As the game will be given it: an int if it is whole, and otherwise a float."""
        if not self.low <= value <= self.high:
            raise InputError(
                f"{name} = {value:g} is out of range: give {self.low:g} to {self.high:g}"
            )
        if self.whole and value != int(value):
            raise InputError(
                f"{name} = {value:g} must be a whole number: give {math.floor(value)} or "
                f"{math.ceil(value)}"
            )
        return int(value) if self.whole else float(value)


def declared(game: str, given: Any) -> dict[str, Tunable]:
    """A user's `tunables`, checked."""
    if not isinstance(given, Mapping):
        raise InputError(f"{game}.tunables must be like {_EXAMPLE}, not {given!r:.80}")
    return {str(name): _tunable(f"{game}.tunables: {name}", each) for name, each in given.items()}


def _tunable(place: str, given: Any) -> Tunable:
    if isinstance(given, Tunable):
        return given
    keys = {str(key).lower(): v for key, v in given.items()} if isinstance(given, Mapping) else {}
    default, low, high = ends = [keys.pop(key, None) for key in ("default", "low", "high")]
    note, whole = keys.pop("note", None) or "", keys.pop("whole", None)
    if keys or not all(type(end) in (int, float) and math.isfinite(end) for end in ends):
        raise InputError(
            f"{place} needs the numbers default, low and high, and may have note and whole, "
            f"as in {_EXAMPLE}"
        )
    if whole is None:
        whole = all(type(end) is int for end in ends)
    tunable = Tunable(default, low, high, str(note), bool(whole))  # pyright: ignore[reportArgumentType]
    return tunable._replace(default=tunable.checked(f"{place}: its default", tunable.default))


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


def number_named(tunables: Mapping[str, Tunable], typed: str) -> str | None:
    """Case and spacing don't matter. `a.b` stands for the only `a.b.c` that is not 0."""
    if typed in tunables:
        return typed
    names, wanted = {_plain(name): name for name in tunables}, _plain(typed)
    inside = [
        name
        for plain, name in names.items()
        if "." in wanted and plain.startswith(f"{wanted}.") and tunables[name].default
    ]
    return names.get(wanted) or (inside[0] if len(inside) == 1 else None)


def unknown_number(game: str, names: list[str], typed: str) -> str:
    if not names:
        return (
            f"{game} declares no numbers, so {typed!r} can't be set: give the game's class  "
            f"tunables = {_EXAMPLE}  and a constructor that takes them"
        )
    known = {_plain(name): name for name in names}
    near = [name for plain, name in known.items() if plain.startswith(_plain(typed))][:4]
    near = near or [known[each] for each in difflib.get_close_matches(_plain(typed), known, 1)]
    fix = f"did you mean {' or '.join(map(repr, near))}? " if near else ""
    return f"{game} has no number {typed!r}: {fix}the `options` command lists them all"
