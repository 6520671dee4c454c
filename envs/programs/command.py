"""A command, as a ladder file gives it."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator


def _words(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError('should be a list, like ["node", "bot.js"], since no shell is used')
    if not isinstance(value, list | tuple):
        return value
    words = [str(word) if type(word) in (int, float) else word for word in value]
    if not words or words[0] == "" or any(isinstance(w, str) and "\0" in w for w in words):
        raise ValueError('should be a program and its arguments, like ["node", "bot.js"]')
    return words


Command = Annotated[list[str], BeforeValidator(_words)]


def split_command(line: str) -> list[str]:
    """The words of a command, alike on every system. Raises ValueError if a quote never closes.

    Either kind of quote holds a word together. A backslash is itself, as in a Windows path.
    """
    reader = shlex.shlex(line, posix=True)
    reader.whitespace_split, reader.commenters, reader.escape = True, "", ""
    return list(reader)


def with_local_paths(words: Iterable[str], folder: Path) -> list[str]:
    """The words, with each Windows path of a file in `folder` written as this system needs it."""

    def is_file(word: str) -> bool:
        return os.path.isfile(folder / word)  # noqa: PTH113

    slashed = ((word, word.replace("\\", "/")) for word in words)
    return [local if is_file(local) and not is_file(word) else word for word, local in slashed]
