"""Noticing which files a user's Python opens, for `data_files.py`.

The functions through which Python reads a file are wrapped. An audit hook would see the same, but
it also runs at every `id()`, which makes `copy.deepcopy`, and so search, about a third slower.
"""

import builtins
import io
import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, update_wrapper
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from .blame import attempt, attempt_each, is_users_file
from .data_files import Reads, all_reads

_WAYS_IN = {attempt.__code__, attempt_each.__code__}
_SYSTEM_FOLDERS = "/dev/", "/proc/", "/sys/"
_OTHERS_FOLDERS = {"site-packages", "dist-packages", "__pycache__"}
_COMPILER_CACHES = ".nbi", ".nbc"


class _Watched:
    """Stands in for a function whose first argument is a file. Like `open`, it never binds."""

    def __init__(self, function: Callable[..., Any], takes_mode: bool = False) -> None:
        update_wrapper(self, function)
        self._function, self._takes_mode = function, takes_mode

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        names = ("file", "fname", "database")
        file = arguments[0] if arguments else next(filter(None, map(options.get, names)), None)
        mode = arguments[1] if len(arguments) > 1 else options.get("mode", "r")
        _note(file, is_written=self._takes_mode and "r" not in str(mode))
        return self._function(*arguments, **options)

    def __reduce__(self) -> str:
        return self._function.__name__


@cache
def watch_opened_files() -> None:
    """From now on, in this process."""
    builtins.open = io.open = _Watched(io.open, takes_mode=True)
    # These reach a file without looking `open` up.
    sqlite3.connect = _Watched(sqlite3.connect)
    np.loadtxt, np.genfromtxt = _Watched(np.loadtxt), _Watched(np.genfromtxt)
    get_code = SourceFileLoader.get_code

    def get_watched_code(loader: SourceFileLoader, fullname: str) -> Any:
        """A module that is imported by a computed name is not among the rules' sources."""
        _note(loader.path, is_written=False)
        return get_code(loader, fullname)

    SourceFileLoader.get_code = get_watched_code  # pyright: ignore[reportAttributeAccessIssue]


def _note(file: Any, is_written: bool) -> None:
    if not isinstance(file, str | bytes | os.PathLike):
        return
    # A path that can't be read fails again in the user's own call, where it is theirs to handle.
    with suppress(OSError):
        if (readers := _readers()) and _may_hold_rules(path := Path(os.fsdecode(file)).resolve()):
            for reads in readers:
                (reads.pass_over if is_written else reads.note_read)(path)


def _may_hold_rules(path: Path) -> bool:
    is_theirs = is_users_file(str(path)) and not _OTHERS_FOLDERS & set(path.parts)
    is_system = str(path).startswith(_SYSTEM_FOLDERS) or path.suffix in _COMPILER_CACHES
    return is_theirs and not is_system


def _readers() -> list[Reads]:
    """The rules that are running now, unless they are only waiting for a library's import."""
    running: set[str] = set()
    frame: FrameType | None = sys._getframe()
    while frame and not (running and frame.f_code in _WAYS_IN):
        file = frame.f_code.co_filename
        if is_users_file(file):
            running.add(file)
        elif frame.f_code.co_name == "<module>" and not running:
            return []
        frame = frame.f_back
    paths = set(map(Path, running)) if frame else set()
    return [reads for reads in all_reads() if reads.code & paths] if paths else []
