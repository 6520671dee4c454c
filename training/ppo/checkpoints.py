"""A PPO run on disk: plain arrays and JSON, so loading it can run no code."""

from pathlib import Path
from typing import Any

import numpy as np

from ...envs.core import MAX_FILE_BYTES
from ...envs.io import archive_bytes, read_archive, write_file

FORMAT = 1
CHECKPOINT = "checkpoint.npz"


def save_checkpoint(folder: Path, record: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    write_file(folder / CHECKPOINT, archive_bytes({"format": FORMAT, **record}, arrays))


def load_checkpoint(folder: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    path = folder / CHECKPOINT if folder.is_dir() else folder
    return read_archive(path, "checkpoint of `train hard`", FORMAT, 64 * MAX_FILE_BYTES)
