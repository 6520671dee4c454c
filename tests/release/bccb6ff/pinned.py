"""The files that release bccb6ff wrote, and the commands that wrote them."""

import json
import lzma
from pathlib import Path

from clients import need

from . import toolchains

FILES = Path(__file__).resolve().parent / "files"
RECORD = json.loads((FILES / "record.json").read_text(encoding="utf-8"))
RUNS = RECORD["runs"]
FINISHED = (0, 1)
"""The statuses of a command that did its work, whether or not so few games prove its claims."""


def unpack(*patterns):
    """Copy these pinned files and folders into the working folder, as the release wrote them."""
    for pattern in patterns:
        matches = list(FILES.glob(pattern))
        assert matches, f"nothing is pinned as {pattern}"
        for path in (path for match in matches for path in (match, *match.rglob("*"))):
            if path.is_file():
                data, copy = path.read_bytes(), path.relative_to(FILES)
                if path.suffix == ".xz":
                    data, copy = lzma.decompress(data), copy.with_suffix("")
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(data)


def prepare_rules(name):
    """Make ready the game of the run with this name, or skip if its language is not installed."""
    if name in ("typescript", "boardgame"):
        need("typescript")
        unpack("clients")
        toolchains.link_node_packages()
    elif name == "csharp":
        need("csharp")
        unpack("clients", "starters/csharp")
        toolchains.compile_csharp_rules()
