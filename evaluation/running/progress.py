"""A run's saved progress, and whether it may be resumed."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from ...envs.core import InputError
from ...envs.io import OutputFolder, digest, read_json, write_file
from ...envs.user.data_files import DataFiles, data_edits, take_up

FORMAT = 1
PROGRESS = ".progress.json"
_CONTENT = ("settings", "work", "finished")
DATA_FILES = "data files"
"""The key under which a run's settings hold its game's `data_files`."""
RIVALS = "begun beside"
"""The key for a run's `rivals`. Drafts are named after the settings, so this keeps theirs apart."""
_DIGESTS = re.compile(r"[0-9a-f]{8}([0-9a-f]{8})?( [0-9a-f]{8})*")
_LONGEST_SHOWN = 120


def _differences(before: Any, after: Any, place: str = "") -> Iterator[str]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _differences(before.get(key), after.get(key), f"{place} {key}".strip())
    elif _are_records(before) and _are_records(after) and len(before) == len(after):
        for then, now in zip(before, after, strict=True):
            yield from _differences(then, now, place)
    elif None not in (before, after) and (_says_nothing(before) or _says_nothing(after)):
        yield f"{place} has changed"
    else:
        before, after = ("absent" if value is None else value for value in (before, after))
        yield f"{place} was {before} and is now {after}"


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _says_nothing(value: Any) -> bool:
    """Whether a reader would learn nothing from the value: it is digests, or a very long list."""
    if isinstance(value, list):
        return len(str(value)) > _LONGEST_SHOWN or any(map(_says_nothing, value))
    return isinstance(value, str) and bool(_DIGESTS.fullmatch(value))


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """How `after`, once saved as JSON, differs from what was saved, in words.

    Data files are compared with what they hold now, since `after` has yet to read some of them.
    """
    then, now = (
        {key: value for key, value in each.items() if key not in (DATA_FILES, RIVALS)}
        for each in (before, after)
    )
    changes = _differences(then, json.loads(json.dumps(now)))
    try:
        edits = data_edits(TypeAdapter(DataFiles).validate_python(before.get(DATA_FILES, {})))
    except ValidationError:
        edits = ["its record of the files that the rules read is damaged"]
    return [*edits, *dict.fromkeys(changes)]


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
    if run := max(same, key=lambda run: run.done, default=None):
        take_up(run.settings.get(DATA_FILES, {}))
    return run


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


def load_progress(folder: Path, settings: Mapping[str, Any]) -> Saved | None:
    """The run to carry on. Its content's "work" is what each piece had done, by its key."""
    return furthest(_versions(folder), _read, settings)


def rivals(folder: Path) -> list[str]:
    """The names of the runs that are set aside here, and whose data files have since changed."""
    names = []
    for path in _versions(folder)[1:]:
        with suppress(InputError):
            names += [path.name] if data_edits(_read(path).settings.get(DATA_FILES, {})) else []
    return names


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
