"""The one error for bad input, and helpers that word its messages."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

from .commands import join_items, shell_line, split_items


class InputError(ValueError):
    """Something the user gave is wrong. The message names the file, the place and the fix."""


class NotFoundError(InputError):
    """A file or a player that the user named does not exist, or does not exist yet."""


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """Return a message such as "unknown board '9x9': did you mean '8x8'?".

    `kind` is the noun, and `known` are the valid names. If none is close to `name`, all are listed.
    """
    names = {str(option).casefold(): str(option) for option in known}
    for whole in names.values():
        if "," in whole and str(name) in split_items(whole):
            written = shell_line([join_items([whole])])
            return f"unknown {kind} {name!r}: in a list with commas, write {whole!r} as {written}"
    near = difflib.get_close_matches(str(name).casefold(), names, n=1)
    if near:
        return f"unknown {kind} {name!r}: did you mean {names[near[0]]!r}?"
    if not names:
        return f"unknown {kind} {name!r}: there are none to choose from"
    return f"unknown {kind} {name!r}: choose from {', '.join(names.values())}"


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or raise an `InputError` that names the extra to install.

    `purpose` says what needs the module, and begins the message.
    """
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the '{extra}' extra (ladderproof[{extra}]), and {module} is missing: "
            f'in a Ladderproof checkout, run  pip install ".[{extra}]"'
        ) from error


@contextmanager
def prefix_errors(place: str) -> Iterator[None]:
    """Put `place`, such as a file's name, before the message of any `InputError` in the block."""
    try:
        yield
    except InputError as error:
        if not place or str(error).startswith(place):
            raise
        kind = NotFoundError if isinstance(error, NotFoundError) else InputError
        raise kind(f"{place}: {error}") from None


def listed(items: Iterable[object], most: int = 12) -> str:
    """Return the items joined as in "a, b and c". A list of over `most` ends in "and 5 more"."""
    words = list(map(str, items))
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 game" and "2,000 games"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
