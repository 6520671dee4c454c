"""A run's saved progress, and whether it may be resumed."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...envs.core import InputError
from ...envs.io import OutputFolder, digest, read_json, write_file

FORMAT = 1
PROGRESS = ".progress.json"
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


class Saved(NamedTuple):
    """An unfinished run, of games or of training."""

    path: Path
    settings: Any
    done: int
    content: Any


def furthest(paths: Sequence[Path], read: Callable[[Path], Saved], settings: Any) -> Saved | None:
    """What `--resume` carries on: the run with these settings that got furthest, if there is one.

    The first path is the latest run's, and the rest were set aside when --resume was forgotten.
    """
    runs = [read(paths[0])] if paths[0].exists() else []
    changes = differences(runs[0].settings, settings) if runs else []
    for path in paths[1:]:
        with suppress(InputError):
            runs.append(read(path))
    same = [run for run in runs if not differences(run.settings, settings)]
    if changes and not same:
        raise cannot_resume(paths[0].parent, "; ".join(changes[:8]))
    return max(same, key=lambda run: run.done, default=None)


def cannot_resume(folder: object, reason: str) -> InputError:
    return InputError(
        f"{folder}: can't resume, because {reason}. Restore that, or leave out --resume to start "
        "again"
    )


def _read(path: Path) -> Saved:
    data = read_json(path, "progress file", FORMAT)
    if data.get("check") != digest([data.get(key) for key in _CONTENT]):
        raise InputError(f"{path}: is damaged; leave out --resume to start again")
    games = sum(piece["done"] for piece in data["work"].values())
    return Saved(path, data["settings"], games, data)


def _versions(folder: Path) -> list[Path]:
    return [folder / PROGRESS, *sorted(folder.glob(".progress.earlier*.json"))]


def load_progress(folder: Path, settings: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
    """What each piece of work had done, by its key, and the games in all."""
    run = furthest(_versions(folder), _read, settings)
    return (run.content["work"], run.done) if run else ({}, 0)


def shelve_progress(folder: OutputFolder, settings: Mapping[str, Any]) -> int:
    """Keep an unfinished run resumable. Returns the games that --resume would now have kept."""
    if os.path.lexists(path := folder.path / PROGRESS):
        try:
            run = _read(path)
        except InputError:
            folder.set_aside(PROGRESS)
        else:
            if run.done and not run.content["finished"]:
                path.replace(path.with_name(f".progress.earlier-{run.content['check']}.json"))
    return max((run.done for run in _shelved(folder.path, settings)), default=0)


def _shelved(folder: Path, settings: Mapping[str, Any]) -> Iterator[Saved]:
    for path in _versions(folder)[1:]:
        with suppress(InputError):
            if not differences((run := _read(path)).settings, settings):
                yield run


def save_progress(
    folder: Path, settings: Mapping[str, Any], work: Mapping[str, Any], finished: bool
) -> None:
    content = json.loads(json.dumps([settings, work, finished]))
    data = {"format": FORMAT, **dict(zip(_CONTENT, content, strict=True))}
    write_file(folder / PROGRESS, json.dumps(data | {"check": digest(content)}))
    for run in _shelved(folder, settings) if finished else ():
        run.path.unlink()
