"""Writing files whole or not at all."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..core import InputError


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


def write_files(files: Mapping[Path, str | bytes]) -> None:
    """Replace several files. All are on disk before the first takes its name."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in files}
    path = None
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path}: can't be written ({error.strerror}); free some space or choose another place"
        ) from None
    finally:
        for draft in filter(os.path.exists, drafts.values()):
            draft.unlink()


def write_file(path: Path, content: str | bytes) -> None:
    write_files({path: content})
