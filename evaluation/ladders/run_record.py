"""`run.json`: how a run was asked for. It holds the paths that `results.json` must not."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...envs.core.game import Game
from ...envs.io.documents import read_json
from .ladder import Ladder
from .ladder_file import load_ladder

FORMAT = 1
RUN_FILE = "run.json"


def relative(path: str | Path, folder: Path) -> str:
    """`path` as seen from `folder`, so that a project can move with its runs inside it."""
    try:
        return Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()
    except ValueError:  # Another drive.
        return Path(path).resolve().as_posix()


def flags(values: Mapping[str, Any]) -> list[str]:
    """Settings as command-line words."""
    words = []
    for key, value in values.items():
        flag = f"--{key.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            if key == "replace":
                words += [word for item in value for word in (flag, item)]
                continue
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def tournament_command(ladder: Ladder) -> str:
    given = dict(ladder.origin)
    path = given.pop("path", None)
    given |= {"games": ladder.deal.games, "seed": ladder.deal.seed}
    return shlex.join(["ladderproof", "tournament", *([path] if path else []), *flags(given)])


def ladder_record(ladder: Ladder, folder: Path) -> dict[str, Any]:
    """What `ladder_from_record` needs, for a file in `folder`."""
    return {"working_folder": relative(".", folder), "arguments": dict(ladder.origin)}


def ladder_from_record(record: Mapping[str, Any], folder: Path, **changes: Any) -> Ladder:
    base = Path(relative(folder / record["working_folder"], Path()))
    return load_ladder(**{**record["arguments"], **changes}, base=base)


def game_from_record(record: Mapping[str, Any], folder: Path) -> Game:
    return ladder_from_record(record, folder, players=[], replace=None).game


def load_run(folder: Path) -> dict[str, Any]:
    """The record beside a tournament's results, or nothing if the results were moved alone."""
    return (
        read_json(folder / RUN_FILE, "run record", FORMAT) if (folder / RUN_FILE).is_file() else {}
    )
