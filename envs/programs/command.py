"""Checks and splits the command with which a ladder file starts an outside program."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator


def _checked_words(value: Any) -> Any:
    """Return a command's list with its numbers as text, or raise ValueError if it is no command."""
    if isinstance(value, str):
        raise ValueError('should be a list, like ["node", "bot.js"], since no shell is used')
    if not isinstance(value, list | tuple):
        return value
    words = [str(word) if type(word) in (int, float) else word for word in value]
    if not words or words[0] == "" or any(isinstance(w, str) and "\0" in w for w in words):
        raise ValueError('should be a program and its arguments, like ["node", "bot.js"]')
    return words


Command = Annotated[list[str], BeforeValidator(_checked_words)]


def split_command(line: str) -> list[str]:
    """Split a command into words, alike on every system. Raise ValueError for an unclosed quote.

    Either kind of quote holds a word together. A backslash stands for itself, as in a Windows path.
    """
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters, reader.escape = True, "", ""
    return list(reader)


def with_local_paths(words: Iterable[str], folder: Path) -> list[str]:
    """Return a command's words, with backslashes made slashes where only that finds a file.

    Paths are relative to `folder`. This lets a command written on Windows run elsewhere.
    """

    def is_file(word: str) -> bool:
        """Return whether a word names a file, without raising for one that can be no path."""
        return os.path.isfile(folder / word)  # noqa: PTH113

    slashed = ((word, word.replace("\\", "/")) for word in words)
    return [local if is_file(local) and not is_file(word) else word for word, local in slashed]
