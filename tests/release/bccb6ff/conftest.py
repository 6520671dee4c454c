import os
import sys
from pathlib import Path

import pytest

from .pinned import unpack

SHARED = [
    *("*.toml", "code", "ladders", "logs", "baselines", "done/options.*", "done/fit"),
    *("done/hard/hard.toml", "done/elite/elite.npz.xz", "done/elite/generations/1.npz.xz"),
    "done/build/training/elite/elite.npz.xz",
]
"""The user's own files, and the outputs that their ladders name."""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Work in a copy of the user's project. A test unpacks any other files that it needs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    unpack(*SHARED)
