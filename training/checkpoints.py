"""A PPO run on disk: plain arrays and JSON in one .npz, so loading it can run no code."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..agents.files import check_format, read_bytes, write_file
from ..envs.errors import InputError

FORMAT = 1
CHECKPOINT = "checkpoint.npz"


def save_checkpoint(folder: Path, record: dict[str, Any], arrays: dict[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, record=json.dumps({"format": FORMAT, **record}), **arrays)
    write_file(folder / CHECKPOINT, buffer.getvalue())


def load_checkpoint(folder: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    path = folder / CHECKPOINT if folder.is_dir() else folder
    data = read_bytes(path)
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            arrays = dict(file)
        record = dict(json.loads(str(arrays.pop("record"))))
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path}: is not a checkpoint of `train hard`, or is damaged") from None
    check_format(record, path, FORMAT)
    return record, arrays
