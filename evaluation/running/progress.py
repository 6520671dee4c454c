"""A run's saved progress, and whether it may be resumed."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...envs.core import InputError
from ...envs.io import digest, read_json, write_file

FORMAT = 1
PROGRESS = ".progress.json"
_SET_ASIDE = ".progress.earlier.json"
_CONTENT = ("settings", "work", "finished")


def _differences(before: Any, after: Any, place: str = "") -> list[str]:
    if isinstance(before, dict) and isinstance(after, dict):
        keys = {**before, **after}
        inner = (_differences(before.get(k), after.get(k), f"{place} {k}".strip()) for k in keys)
        return [line for lines in inner for line in lines]
    before, after = ("absent" if value is None else value for value in (before, after))
    return [] if before == after else [f"{place} was {before} and is now {after}"]


def differences(before: Any, after: Any) -> list[str]:
    """How `after`, once saved as JSON, differs from what was saved, in words."""
    return _differences(before, json.loads(json.dumps(after)))


def refuse_changes(before: Any, after: Any, folder: Path) -> None:
    if changes := differences(before, after):
        raise InputError(
            f"{folder}: can't resume, because {'; '.join(changes[:8])}. "
            "Restore that, or leave out --resume to start again"
        )


def _read(path: Path) -> dict[str, Any]:
    data = read_json(path, "progress file", FORMAT)
    if data.get("check") != digest([data.get(key) for key in _CONTENT]):
        raise InputError(f"{path}: is damaged; leave out --resume to start again")
    return data


def games_in(work: Mapping[str, Any]) -> int:
    return sum(piece["done"] for piece in work.values())


def load_progress(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """What each piece of work had done, by its key, in the furthest run with these settings."""
    runs = [_read(folder / name) for name in (PROGRESS, _SET_ASIDE) if (folder / name).exists()]
    same = [run["work"] for run in runs if not differences(run["settings"], settings)]
    if runs and not same:
        refuse_changes(runs[0]["settings"], settings, folder)
    return max(same, key=games_in, default={})


def set_aside(folder: Path) -> int:
    """Keep an unfinished run resumable, in case --resume was forgotten. Return its games."""
    with suppress(InputError):
        run = _read(folder / PROGRESS)
        if not run["finished"] and run["work"]:
            (folder / PROGRESS).replace(folder / _SET_ASIDE)
            return games_in(run["work"])
    return 0


def save_progress(
    folder: Path, settings: Mapping[str, Any], work: Mapping[str, Any], finished: bool
) -> None:
    content = json.loads(json.dumps([settings, work, finished]))
    data = {"format": FORMAT, **dict(zip(_CONTENT, content, strict=True))}
    write_file(folder / PROGRESS, json.dumps(data | {"check": digest(content)}))
    if finished:
        (folder / _SET_ASIDE).unlink(missing_ok=True)
