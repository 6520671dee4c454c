"""Writing files whole or not at all."""

import errno
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..core import InputError

DRAFT = ".ladderproof-draft-"


def prepare_folder(folder: Path) -> Path:
    """Make sure that `folder` can be written to, before any work starts."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"{folder}: can't write to this folder ({error.strerror}); choose another"
        ) from None
    return folder


def draft_of(path: Path) -> Path:
    """Where a file is written before it takes its name. No file of a user's is called this."""
    return path.with_name(f"{DRAFT}{os.getpid()}-{path.name}")


@contextmanager
def drafted(files: Mapping[Path, str | bytes]) -> Iterator[dict[Path, Path]]:
    """Put all of them on disk as drafts, and yield those. Drafts that are left over are removed."""
    drafts = {path: draft_of(path) for path in files}
    try:
        for path, content in files.items():
            with failing_as(path):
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
def failing_as(path: Path) -> Iterator[None]:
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
    """Replace whatever is there. A command's outputs go through `OutputFolder` instead."""
    with drafted({path: content}) as drafts, failing_as(path):
        drafts[path].replace(path)
