"""Files as editors and spreadsheets really save them."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from itertools import islice
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from ..core import MAX_FILE_BYTES, InputError

_RANKS = {"utf_8": 0, "cp1252": 1, "mac_roman": 2, "utf_16": 3, "utf_16_le": 3, "utf_16_be": 3}


@contextmanager
def opened(path: Path, limit: int) -> Iterator[BufferedReader]:
    try:
        if path.stat().st_size > limit:
            raise _too_large(path, limit)
        with path.open("rb") as file:
            yield file
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file; check the path") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: can't be read ({reason})") from None


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with opened(path, limit) as file:
        # In pieces, since one read would set aside the whole limit first.
        pieces = iter(lambda: file.read(1 << 20), b"")
        data = b"".join(islice(pieces, (limit >> 20) + 1))
    if len(data) > limit:
        raise _too_large(path, limit)  # A pipe has no size to ask for.
    return data


def _too_large(path: Path, limit: int) -> InputError:
    return InputError(f"{path}: is over the limit of {limit >> 20} MB; is it the right file?")


def _reading(data: bytes) -> CharsetMatch | None:
    # The library's own favourite can be Windows-1252 for good UTF-8, such as "−15". So it only
    # rules out, at a threshold that lets any real text through, and our order chooses.
    readings = from_bytes(data, cp_isolation=[*_RANKS], threshold=2, preemptive_behaviour=False)
    return min(readings, key=lambda reading: _RANKS[reading.encoding], default=None)


def decode(data: bytes) -> str:
    """Text in any encoding that the docs promise, with lines that end in "\\n"."""
    return str(_reading(data) or "").replace("\r\n", "\n").replace("\r", "\n")


def decoding(file: BufferedReader) -> TextIOWrapper:
    """As `decode`, for a file too large to hold. Bytes that don't fit become U+FFFD."""

    def piece() -> bytes:
        data = file.read(1 << 16)
        while not data[-2:].isascii() and len(data) < 1 << 17 and (more := file.read(2)):
            data += more  # So as not to end inside a letter.
        return data

    sample = piece()
    if sample.isascii():
        sample += next((data for data in iter(piece, b"") if not data.isascii()), b"")
    file.seek(0)
    reading = _reading(sample)
    return TextIOWrapper(file, reading.encoding if reading else "utf_8", errors="replace")


def folder_of(saved: Path) -> Path:
    """A run's folder, given the folder or a file in it."""
    return saved if saved.is_dir() else saved.parent
