"""Reads users' files as bytes or as text, within a limit on their size."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from itertools import islice
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from ..core import MAX_FILE_BYTES, InputError, NotFoundError
from .notices import warn_once

MAX_DECODED_BYTES = 2 * MAX_FILE_BYTES
"""A larger file is never held in memory to learn its encoding, so it must be UTF-8."""
_CHUNK_BYTES = 1 << 20
_SAVE_AS_UTF_8 = "save it as UTF-8 (in Excel, 'CSV UTF-8')"


@contextmanager
def opened(path: Path, limit: int) -> Iterator[BufferedReader]:
    """Open a file of at most `limit` bytes, and turn any failure to read it into `InputError`."""
    try:
        if path.stat().st_size > limit:
            raise _too_large_error(path, limit)
        with path.open("rb") as file:
            yield file
    except InputError:
        raise
    except FileNotFoundError:
        raise NotFoundError(f"{path}: there is no such file; check the path") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: can't be read ({reason})") from None


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return the bytes of a file, or raise `InputError` if there are more than `limit`."""
    with opened(path, limit) as file:
        # A single read would allocate the whole limit first.
        chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
        data = b"".join(islice(chunks, limit // _CHUNK_BYTES + 1))
    if len(data) > limit:
        raise _too_large_error(path, limit)  # A pipe has no size to ask for beforehand.
    return data


def _too_large_error(path: Path, limit: int) -> InputError:
    """Return the error for a file of more than `limit` bytes."""
    return InputError(f"{path}: is over the limit of {limit >> 20} MB; is it the right file?")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """Return the text of a file of at most `limit` bytes, as `decode` gives it."""
    return decode(read_bytes(path, limit), path)


def decode(data: bytes, path: Path) -> str:
    r"""Decode `data` as UTF-8, UTF-16 or Windows-1252, and turn every line ending into "\n".

    `path` only names the file in a warning, or in the `InputError` for any other encoding.
    """
    return str(_decoded(data, path)).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def as_text(file: BufferedReader, path: Path) -> Iterator[TextIOWrapper]:
    """Yield an open file as a stream of text, for a caller that takes a line at a time."""
    is_huge = os.fstat(file.fileno()).st_size > MAX_DECODED_BYTES
    encoding = "utf_8" if is_huge else _decoded(file.read(), path).encoding
    file.seek(0)
    try:
        with TextIOWrapper(file, encoding) as text:
            yield text
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: is not UTF-8, which a file over {MAX_DECODED_BYTES >> 20} MB must be: "
            f"split it, or {_SAVE_AS_UTF_8}"
        ) from None


def _decoded(data: bytes, path: Path) -> CharsetMatch:
    """Decode UTF-8, UTF-16 with a byte-order mark, or Windows-1252, or else raise `InputError`.

    Other code pages can't be told from Windows-1252, so reading that one brings a warning.
    """
    # With a chunk size of 0 the library goes by which encodings fit, and not by how the text
    # looks. By looks, it takes short UTF-8 such as "−15" for Windows-1252.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    # UTF-32, and UTF-16 that is unmarked or cut short, can pass for 8-bit text full of NULs.
    if match is None or "\0" in str(match)[:4]:
        raise InputError(
            f"{path}: is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark: "
            f"{_SAVE_AS_UTF_8}"
        )
    if match.encoding == "cp1252":
        warn_once(path, f"read as Windows-1252; if any letter comes out wrong, {_SAVE_AS_UTF_8}")
    return match


def folder_of(saved: Path) -> Path:
    """Return a run's folder, given the folder or a file in it."""
    return saved if saved.is_dir() else saved.parent
