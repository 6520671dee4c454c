"""Writes files whole or not at all, by way of a draft that is then renamed."""

import errno
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..core import InputError

DRAFT = ".ladderproof-draft-"


def prepare_folder(folder: Path) -> Path:
    """Create and return `folder`, or raise `InputError` before any work if it can't be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"{folder}: can't write to this folder ({error.strerror}); choose another"
        ) from None
    return folder


def draft_of(path: Path) -> Path:
    """Return the path at which a file is written before it takes its own name."""
    return path.with_name(f"{DRAFT}{os.getpid()}-{path.name}")


@contextmanager
def drafted(files: Mapping[Path, str | bytes]) -> Iterator[dict[Path, Path]]:
    """Write each file's content to a draft, and yield the drafts' paths, keyed by the real paths.

    The caller renames the drafts. Any that are left at the end of the block are removed.
    """
    drafts = {path: draft_of(path) for path in files}
    try:
        for path, content in files.items():
            with reporting_write_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with drafts[path].open("wb") as file:
                    file.write(content.encode() if isinstance(content, str) else content)
                    file.flush()
                    os.fsync(file.fileno())
        yield drafts
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    """Turn an OSError in the block into an `InputError` that says why `path` can't be written."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            fix = "free some space"
        elif os.path.lexists(path):
            fix = "close any program that has it open, such as Excel, or choose another place"
        else:
            fix = "choose another place"
        raise InputError(f"{path}: can't be written ({error.strerror}); {fix}") from None


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file atomically. A command's outputs go through `OutputFolder` instead."""
    with drafted({path: content}) as drafts, reporting_write_errors(path):
        drafts[path].replace(path)
