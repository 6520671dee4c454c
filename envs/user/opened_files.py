"""Noticing which data files a user's game opens, so that a later change to them can be seen.

Each game's rules have a `ReadRecord`, which lists their source files and the data files that they
have read. Our code calls a user's code only through `attempt` or `attempt_each`.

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
from .data_files import ReadRecord, all_records

_ENTRIES_TO_USER_CODE = {attempt.__code__, attempt_each.__code__}
_SYSTEM_FOLDERS = "/dev/", "/proc/", "/sys/"
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "__pycache__"}
_COMPILER_CACHES = ".nbi", ".nbc"


class _Watched:
    """A wrapper that records the file which a function is about to open.

    It is an object and not a function so that, like `open`, it never binds as a method.
    """

    def __init__(self, function: Callable[..., Any], takes_mode: bool = False) -> None:
        """Wrap a function that takes a file first, and with `takes_mode` a mode second."""
        update_wrapper(self, function)
        self._function, self._takes_mode = function, takes_mode

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Record the file, and then call the wrapped function."""
        names = ("file", "fname", "database")
        file = arguments[0] if arguments else next(filter(None, map(options.get, names)), None)
        mode = arguments[1] if len(arguments) > 1 else options.get("mode", "r")
        _record_opened(file, is_written=self._takes_mode and "r" not in str(mode))
        return self._function(*arguments, **options)

    def __reduce__(self) -> str:
        """Pickle by name, as the wrapped function would."""
        return self._function.__name__


@cache
def watch_opened_files() -> None:
    """Patch `open` and other readers for the whole process, to record the files that games read."""
    builtins.open = io.open = _Watched(io.open, takes_mode=True)
    # These reach a file without looking `open` up.
    sqlite3.connect = _Watched(sqlite3.connect)
    np.loadtxt, np.genfromtxt = _Watched(np.loadtxt), _Watched(np.genfromtxt)
    get_code = SourceFileLoader.get_code

    def get_watched_code(loader: SourceFileLoader, fullname: str) -> Any:
        """Record a module's file as data, and return its code as `get_code` does.

        This catches an import by a computed name, which reading the game's source would miss.
        """
        _record_opened(loader.path, is_written=False)
        return get_code(loader, fullname)

    SourceFileLoader.get_code = get_watched_code  # pyright: ignore[reportAttributeAccessIssue]


def _record_opened(file: Any, is_written: bool) -> None:
    """Add a file to the `ReadRecord` of each game whose code is running on this thread.

    With `is_written`, the records are told to ignore the file instead, since it is an output.
    """
    if not isinstance(file, str | bytes | os.PathLike):
        return
    # A path that can't be read fails again in the user's own call, where it is theirs to handle.
    with suppress(OSError):
        if (records := _records_of_running_rules()) and _may_hold_rules(
            path := Path(os.fsdecode(file)).resolve()
        ):
            for record in records:
                (record.ignore if is_written else record.record_read)(path)


def _may_hold_rules(path: Path) -> bool:
    """Return whether a file may be the user's data, rather than a library, system or cache file."""
    is_theirs = is_users_file(str(path)) and not _LIBRARY_FOLDERS & set(path.parts)
    is_system = str(path).startswith(_SYSTEM_FOLDERS) or path.suffix in _COMPILER_CACHES
    return is_theirs and not is_system


def _records_of_running_rules() -> list[ReadRecord]:
    """Return the `ReadRecord` of each game whose code is on this thread's stack, in an `attempt`.

    The list is empty while that code is importing a library, whose reads are not the game's.
    """
    running: set[str] = set()
    frame: FrameType | None = sys._getframe()
    while frame and not (running and frame.f_code in _ENTRIES_TO_USER_CODE):
        file = frame.f_code.co_filename
        if is_users_file(file):
            running.add(file)
        elif frame.f_code.co_name == "<module>" and not running:
            return []
        frame = frame.f_back
    paths = set(map(Path, running)) if frame else set()
    return [record for record in all_records() if record.code & paths] if paths else []
