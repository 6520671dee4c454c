"""Packs the files of a player or a hosted game, so they can travel to workers that lack them."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import NamedTuple, TypeVar

from ..core import MAX_FILE_BYTES, InputError
from ..io import digest, read_bytes

_MAX_LISTED_BYTES = 4 << 30
_IGNORED_NAMES = {"__pycache__", ".git", ".DS_Store"}
_TEXT_PROBE_BYTES = 8000
"""As git decides it, a file is text if this many of its first bytes hold no NUL."""
_PERMISSION_BITS = 0o777
AnyPath = TypeVar("AnyPath", bound=PurePath)


class _PackedFile(NamedTuple):
    """One file in memory, with its path relative to the program's folder and its permissions."""

    name: str
    data: bytes
    mode: int


@dataclass(frozen=True)
class ListedFiles:
    """The files that an outside program needs, with copies of them if they are small enough."""

    folder: Path = Path()
    """The program runs in this folder, if the files are there."""
    content_digest: str = ""
    """This is a digest of the listed files' contents, in which line endings don't count."""
    packed: tuple[_PackedFile, ...] = field(default=(), repr=False)

    def unpack(self) -> tuple[Path, Path | None]:
        """Return a folder that holds the files, and the temporary folder to remove later, or None.

        That is `folder` if it still has the files unchanged. Otherwise they are written to a new
        temporary folder, which is returned in both places.
        """
        if self.folder.is_dir() and all(self._is_unchanged_on_disk(file) for file in self.packed):
            return self.folder, None
        scratch = Path(tempfile.mkdtemp(prefix="ladderproof-files-"))
        for file in self.packed:
            path = scratch / file.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.data)
            path.chmod(file.mode)
        return scratch, scratch

    def _is_unchanged_on_disk(self, file: _PackedFile) -> bool:
        """Return whether `folder` holds this very file.

        A copy that differs is stale, or was edited after the run had fingerprinted it.
        """
        with suppress(InputError):
            return read_bytes(self.folder / file.name) == file.data
        return False


def common_folder(home: AnyPath, files: Iterable[AnyPath]) -> AnyPath:
    """Return the nearest folder that holds `home` and `files`, all of which are absolute.

    No folder holds files of two Windows drives, so those on another drive are passed over.
    """
    reachable = [file for file in files if file.is_relative_to(home.anchor)]
    folders = (home, *home.parents)
    return next(each for each in folders if all(file.is_relative_to(each) for file in reachable))


def pack(folder: Path, patterns: Sequence[str], also: Iterable[str] = ()) -> ListedFiles:
    """Fingerprint and pack the files, folders and wildcards that `patterns` name in `folder`.

    Any word in `also` that names a file has that file packed too, but not fingerprinted. To pack a
    file is to hold its bytes in the result. Files outside `folder` are never packed, and none are
    if together they are over `MAX_FILE_BYTES`.
    """
    folder = folder.resolve()
    listed = [file for pattern in patterns for file in _matching_files(folder, pattern)]
    hashes = sorted(_content_hash(file) for file in set(listed))
    named = [folder / word for word in also if os.path.isfile(folder / word)]  # noqa: PTH113
    files = {Path(os.path.normpath(file)) for file in [*listed, *named]}
    inside = sorted(file for file in files if file.is_relative_to(folder))
    if sum(file.stat().st_size for file in inside) > MAX_FILE_BYTES:
        inside = []  # They are too large to send with every job, so workers need their own copy.
    packed = (
        _PackedFile(
            file.relative_to(folder).as_posix(),
            read_bytes(file),
            file.stat().st_mode & _PERMISSION_BITS,
        )
        for file in inside
    )
    return ListedFiles(folder, digest(hashes) if hashes else "", tuple(packed))


def _matching_files(folder: Path, pattern: str) -> list[Path]:
    """Return the files that a path, folder or wildcard names, or raise `InputError` if none."""
    path = folder / pattern
    if not os.path.lexists(path):
        path = folder / (pattern := pattern.replace("\\", "/"))
    found = [path]
    if not os.path.exists(path):  # noqa: PTH110
        base = Path(path.anchor) if Path(pattern).is_absolute() else folder
        try:
            found = list(base.glob(str(path.relative_to(base))))
        except (OSError, ValueError):
            found = []
    files = [
        file
        for item in found
        for file in (item.rglob("*") if item.is_dir() else [item])
        if file.is_file() and not _IGNORED_NAMES & set(file.relative_to(item.parent).parts)
    ]
    if not files:
        raise InputError(f"files: nothing matches {pattern!r} in {folder}; check the path")
    return files


def _content_hash(file: Path) -> str:
    """Return a file's SHA-256, which for text is the same with Windows or Unix line endings."""
    data = read_bytes(file, _MAX_LISTED_BYTES)
    is_text = b"\0" not in data[:_TEXT_PROBE_BYTES]
    return hashlib.sha256(data.replace(b"\r\n", b"\n") if is_text else data).hexdigest()
