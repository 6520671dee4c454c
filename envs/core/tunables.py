"""The numbers that a game lets a designer set."""

import difflib
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import InputError

_EXAMPLE = "{'head_start': {'default': 0, 'low': 0, 'high': 10, 'note': 'what it does'}}"


class Tunable(NamedTuple):
    """A number that a designer may set, from `low` to `high` inclusive."""

    default: float
    low: float
    high: float
    note: str = ""
    whole: bool = True
    """Only whole numbers are allowed."""

    def checked(self, name: str, value: float) -> float:
        """Return `value` as the int or float that the game takes.

        Raise `InputError`, which calls the number `name`, if it is out of range or must be whole
        and is not.
        """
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


def parse_tunables(game: str, given: Any) -> dict[str, Tunable]:
    """Return the `tunables` that a user's game declares, or raise `InputError` for a mistake.

    `given` should map each name to a dict as in `_EXAMPLE`. `game` is the game's name, for
    messages.
    """
    if not isinstance(given, Mapping):
        raise InputError(f"{game}.tunables must be like {_EXAMPLE}, not {given!r:.80}")
    return {
        str(name): _parse_tunable(f"{game}.tunables: {name}", each) for name, each in given.items()
    }


def _parse_tunable(place: str, given: Any) -> Tunable:
    """Return the `Tunable` that a dict declares, or raise an `InputError` that begins with `place`.

    Unless the dict says otherwise, it takes only whole numbers if default, low and high are ints.
    """
    if isinstance(given, Tunable):
        return given
    keys = {str(key).lower(): v for key, v in given.items()} if isinstance(given, Mapping) else {}
    default, low, high = numbers = [keys.pop(key, None) for key in ("default", "low", "high")]
    note, whole = keys.pop("note", None) or "", keys.pop("whole", None)
    if keys or not all(
        type(number) in (int, float) and math.isfinite(number) for number in numbers
    ):
        raise InputError(
            f"{place} needs the numbers default, low and high, and may have note and whole, "
            f"as in {_EXAMPLE}"
        )
    if whole is None:
        whole = all(type(number) is int for number in numbers)
    tunable = Tunable(default, low, high, str(note), bool(whole))  # pyright: ignore[reportArgumentType]
    return tunable._replace(default=tunable.checked(f"{place}: its default", tunable.default))


def _normalized(name: str) -> str:
    """Return a name in lower case, without spaces, underscores or dashes."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def find_tunable(tunables: Mapping[str, Tunable], typed: str) -> str | None:
    """Return the name of the tunable that `typed` means, or None.

    Case, spaces, underscores and dashes don't matter. A dotted name may leave off its end:
    `Undercut.cost` means `Undercut.cost.economy` if no other name that begins so has a default
    other than 0.
    """
    if typed in tunables:
        return typed
    names, wanted = {_normalized(name): name for name in tunables}, _normalized(typed)
    inside = [
        name
        for plain, name in names.items()
        if "." in wanted and plain.startswith(f"{wanted}.") and tunables[name].default
    ]
    return names.get(wanted) or (inside[0] if len(inside) == 1 else None)


def unknown_number(game: str, names: list[str], typed: str) -> str:
    """Return the message that a game has no tunable called `typed`, with the nearest `names`."""
    if not names:
        return (
            f"{game} declares no numbers, so {typed!r} can't be set: give the game's class  "
            f"tunables = {_EXAMPLE}  and a constructor that takes them"
        )
    known = {_normalized(name): name for name in names}
    near = [name for plain, name in known.items() if plain.startswith(_normalized(typed))][:4]
    near = near or [known[each] for each in difflib.get_close_matches(_normalized(typed), known, 1)]
    fix = f"did you mean {' or '.join(map(repr, near))}? " if near else ""
    return f"{game} has no number {typed!r}: {fix}the `options` command lists them all"
