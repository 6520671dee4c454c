"""Compiles functions with numba, behind a disk cache that is never stale and never required.

numba notices edits only in a function's own file, and fails with no writable cache folder. So each
module caches under a digest of its source and of all that it imports from this package. The cache
is in the user's cache folder, and is skipped if that can't be written.
"""

import hashlib
import logging
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import config as numba_config
from numba.core import event

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]+) import", re.MULTILINE)


class _CompileNotice(event.Listener):
    """A listener to numba that says, once, why the first run is slow."""

    announced = False

    def on_start(self, event: Any) -> None:
        """Log the notice when the first of Ladderproof's functions begins to compile."""
        if not self.announced and event.data["dispatcher"].__module__.startswith("ladderproof."):
            self.announced = True
            logging.getLogger(__name__).info("Compiling the engine for this machine, once.")

    def on_end(self, event: Any) -> None:
        """Do nothing when a compilation ends. numba requires the method."""


event.register("numba:compile", _CompileNotice())


def _collect_sources(file: Path, found: dict[Path, str]) -> dict[Path, str]:
    """Add the text of `file`, and of all that it imports relatively, to `found`, and return it."""
    if file not in found and file.is_file():
        found[file] = file.read_text(encoding="utf-8")
        for dots, module in _RELATIVE_IMPORT.findall(found[file]):
            place = file.parents[len(dots) - 1].joinpath(*module.split("."))
            _collect_sources(
                place / "__init__.py" if place.is_dir() else place.with_suffix(".py"), found
            )
    return found


def source_digest(file: Path) -> str:
    """Return a digest of a module and of every module that it reaches by `from .name import`."""
    return hashlib.sha256("".join(_collect_sources(file, {}).values()).encode()).hexdigest()[:16]


@cache
def _cache_folder(file: Path) -> Path | None:
    """Create and return the folder for a module's compiled code, or None if it can't be written."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("ladderproof")
    folder = Path(root) / f"{file.stem}-{source_digest(file)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that allocates nothing, because its caller hands it every buffer.

    That lets numba drop reference counting, whose atomic operations would cost more than the
    arithmetic. It also releases the GIL, so that plain threads use every core.
    """
    folder = _cache_folder(Path(function.__code__.co_filename))
    config: Any = numba_config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=folder is not None, nogil=True, **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = users_folder


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a small helper into its callers, where its constant arguments fold away."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)
