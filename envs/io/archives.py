"""Arrays and a JSON header in one .npz file, with no pickle and no clock in its bytes."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..core import InputError
from .text import read_bytes
from .validation import check_format

_HEADER = "header.json"


def archive_bytes(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """`header` must hold a `format` number."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.lib.format.write_array(member, np.asarray(array, order="C"), (1, 0), False)
    return buffer.getvalue()


def read_archive(
    path: Path, what: str, newest: int, limit: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and arrays of a file of at most `limit` bytes, packed or unpacked."""
    data = read_bytes(path, limit)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise ValueError(f"it unpacks to over {limit >> 20} MB")
            header = json.loads(archive.read(_HEADER))
            if not isinstance(header, dict) or "format" not in header:
                raise ValueError("it has no format number")
            check_format(header, path, newest)
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            return header, {name[:-4]: _array(archive.read(name)) for name in names}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise InputError(
            f"{path}: is not a {what}, or is damaged ({error}); "
            "use a file that `ladderproof train` wrote"
        ) from None


def _array(data: bytes) -> np.ndarray:
    # numpy would allocate whatever shape the header claims, before it looks for the data.
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize > len(data):
        raise ValueError("an array is cut short")
    return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)


@contextmanager
def restoring(path: Path) -> Iterator[None]:
    """Around loading an archive's arrays into a model, which is where a wrong shape shows."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path}: is damaged ({reason}); leave out --resume to start again"
        ) from None
