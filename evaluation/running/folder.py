"""An output folder, which one run holds at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from ...envs.core import InputError
from ...envs.io import prepare_folder


@contextmanager
def held_folder(folder: Path) -> Iterator[Path]:
    """Lock `folder` for writing. The system frees the lock however the run ends."""
    lock = filelock.FileLock(prepare_folder(folder).resolve() / ".lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(
            f"{folder}: another run is writing to this folder; wait for it, or use another --out"
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder}: can't be locked ({error.strerror}); use another --out"
        ) from None
    try:
        for draft in folder.glob(".*.*.part"):
            draft.unlink()
        yield folder
    finally:
        lock.release()
