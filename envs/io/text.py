"""Files as editors and spreadsheets really save them."""

import codecs
from itertools import islice
from pathlib import Path

from ..core.errors import InputError
from ..core.limits import MAX_FILE_BYTES


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # In pieces, since one read would set aside the whole limit first.
            pieces = iter(lambda: file.read(1 << 20), b"")
            data = b"".join(islice(pieces, (limit >> 20) + 1))
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file; check the path") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: can't be read ({reason})") from None
    if len(data) > limit:
        raise InputError(f"{path}: is over the limit of {limit >> 20} MB; is it the right file?")
    return data


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a mark, or else Windows-1252; lines end in "\\n"."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
