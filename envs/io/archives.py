"""Stores arrays and a JSON header in one .npz file, with no pickle and no timestamps in it."""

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
_NPY_VERSION = (1, 0)


def archive_bytes(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """Return the bytes of an archive. `header` must hold a `format` number."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                contiguous = np.asarray(array, order="C")
                np.lib.format.write_array(member, contiguous, _NPY_VERSION, allow_pickle=False)
    return buffer.getvalue()


def read_archive(
    path: Path, what: str, newest: int, limit: int
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Return an archive's header and its arrays by name, or raise `InputError`.

    `what` names the kind of file in messages, and `newest` is the highest format that can be read.
    The file may have at most `limit` bytes, packed or unpacked.
    """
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
            return header, {
                name.removesuffix(".npy"): _parse_array(archive.read(name)) for name in names
            }
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise InputError(
            f"{path}: is not a {what}, or is damaged ({error}); "
            "use a file that `ladderproof train` wrote"
        ) from None


def _parse_array(data: bytes) -> np.ndarray:
    """Return the array in a .npy file's bytes, or raise ValueError if its data is cut short."""
    # numpy would allocate whatever shape the header claims, before it looks for the data.
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    if math.prod(shape) * dtype.itemsize > len(data):
        raise ValueError("an array is cut short")
    return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Report any error from loading an archive's arrays into a model as damage to the file."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path}: is damaged ({reason}); leave out --resume to start again"
        ) from None
