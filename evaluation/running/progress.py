"""The file that holds a run's progress, and the rules for whether a run may be resumed.

A run's settings are JSON data on all that decides its results. They include the digests of its data
files, which are those that the game's rules read, such as card lists. An unfinished run is shelved
when another starts in its folder: its progress file is renamed, and stays resumable.
"""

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
from ...envs.user.data_files import DataFiles, data_edits, merge_data_files

FORMAT = 1
PROGRESS = ".progress.json"
_CHECKED_KEYS = ("settings", "work", "finished")
"""The keys of a progress file that its checksum covers."""
DATA_FILES = "data files"
"""The key under which a run's settings hold its game's `data_files`."""
OUTDATED_RUNS = "begun beside"
"""The key under which a run's settings hold its `outdated_runs`. Half-written outputs are named
after the settings, so this keeps a run's own apart from those of the shelved runs."""
_DIGESTS = re.compile(r"[0-9a-f]{8}([0-9a-f]{8})?( [0-9a-f]{8})*")
_LONGEST_SHOWN = 120


def _nested_differences(before: Any, after: Any, place: str = "") -> Iterator[str]:
    """Yield a phrase, such as "seed was 1 and is now 2", for each difference in two JSON values.

    `place` holds the keys that lead to these values, with spaces between, and begins each phrase.
    """
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _nested_differences(
                before.get(key), after.get(key), f"{place} {key}".strip()
            )
    elif _are_records(before) and _are_records(after) and len(before) == len(after):
        for then, now in zip(before, after, strict=True):
            yield from _nested_differences(then, now, place)
    elif None not in (before, after) and (_is_opaque(before) or _is_opaque(after)):
        yield f"{place} has changed"
    else:
        before, after = ("absent" if value is None else value for value in (before, after))
        yield f"{place} was {before} and is now {after}"


def _are_records(value: Any) -> bool:
    """Return whether `value` is a list of dicts."""
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _is_opaque(value: Any) -> bool:
    """Return whether `value` is not worth printing, since it holds digests or is a long list."""
    if isinstance(value, list):
        return len(str(value)) > _LONGEST_SHOWN or any(map(_is_opaque, value))
    return isinstance(value, str) and bool(_DIGESTS.fullmatch(value))


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Return a phrase for each way in which the settings `after` differ from the saved `before`.

    The data files of `before` are compared with the files on disk rather than with `after`, since
    the new run has yet to read some of them.
    """
    then, now = (
        {key: value for key, value in each.items() if key not in (DATA_FILES, OUTDATED_RUNS)}
        for each in (before, after)
    )
    changes = _nested_differences(then, json.loads(json.dumps(now)))
    try:
        edits = data_edits(TypeAdapter(DataFiles).validate_python(before.get(DATA_FILES, {})))
    except ValidationError:
        edits = ["its record of the files that the rules read is damaged"]
    return [*edits, *dict.fromkeys(changes)]


class SavedProgress(NamedTuple):
    """The saved progress of a run of games, or of training."""

    path: Path
    settings: Any
    done: int
    """How far the run got, in games or in the trainer's own unit."""
    content: Any
    """Whatever the file's reader needs in order to carry on."""


def run_to_resume(
    paths: Sequence[Path], read: Callable[[Path], SavedProgress], settings: Any
) -> SavedProgress | None:
    """Return the run that `--resume` should carry on: the furthest one with these settings, if any.

    `paths` has the latest run's file and then the shelved ones, and `read` reads one of them. The
    chosen run's digests of data files are merged into this process's record of them. Raise
    `InputError` if the latest run has other settings, and no shelved one matches.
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
        merge_data_files(run.settings.get(DATA_FILES, {}))
    return run


def cannot_resume(folder: object, reason: str) -> InputError:
    """Return the error that refuses `--resume` in `folder`, for this reason."""
    return InputError(
        f"{folder}: can't resume, because {reason}. Restore that, or leave out --resume to start "
        "again"
    )


def _read_progress(path: Path) -> SavedProgress:
    """Read a progress file. Raise `InputError` if it fails its checksum."""
    data = read_json(path, "progress file", FORMAT)
    if data.get("check") != digest([data.get(key) for key in _CHECKED_KEYS]):
        raise InputError(f"{path}: is damaged; leave out --resume to start again")
    games = sum(piece["done"] for piece in data["work"].values())
    return SavedProgress(path, data["settings"], games, data)


def _progress_files(folder: Path) -> list[Path]:
    """Return the path of the folder's latest progress file, followed by those that were shelved."""
    return [folder / PROGRESS, *sorted(folder.glob(".progress.earlier*.json"))]


def load_progress(folder: Path, settings: Mapping[str, Any]) -> SavedProgress | None:
    """Return the run in `folder` to resume, if any.

    Its `content["work"]` holds the saved totals.
    """
    return run_to_resume(_progress_files(folder), _read_progress, settings)


def outdated_runs(folder: Path) -> list[str]:
    """Return the file names of the folder's shelved runs whose data files have since changed."""
    names = []
    for path in _progress_files(folder)[1:]:
        with suppress(InputError):
            names += (
                [path.name] if data_edits(_read_progress(path).settings.get(DATA_FILES, {})) else []
            )
    return names


def shelve_progress(folder: OutputFolder, settings: Mapping[str, Any]) -> int:
    """Shelve the folder's progress file if its run is unfinished, or set it aside if it is damaged.

    Return the number of games in the furthest shelved run that has these settings, or 0.
    """
    if os.path.lexists(path := folder.path / PROGRESS):
        try:
            run = _read_progress(path)
        except InputError:
            folder.set_aside(PROGRESS)
        else:
            if run.done and not run.content["finished"]:
                path.replace(path.with_name(f".progress.earlier-{run.content['check']}.json"))
    return max((run.done for run in _shelved_runs(folder.path, settings)), default=0)


def _shelved_runs(folder: Path, settings: Mapping[str, Any]) -> Iterator[SavedProgress]:
    """Yield the folder's shelved runs that can be read, and have these settings."""
    for path in _progress_files(folder)[1:]:
        with suppress(InputError):
            if not differences((run := _read_progress(path)).settings, settings):
                yield run


def save_progress(
    folder: Path, settings: Mapping[str, Any], work: Mapping[str, Any], finished: bool
) -> None:
    """Write the progress file. If `finished`, delete the shelved runs that have the same settings.

    `work` maps each piece of work's key to its number of games ("done") and its totals ("state").
    """
    content = json.loads(json.dumps([settings, work, finished]))
    data = {"format": FORMAT, **dict(zip(_CHECKED_KEYS, content, strict=True))}
    write_file(folder / PROGRESS, json.dumps(data | {"check": digest(content)}))
    for run in _shelved_runs(folder, settings) if finished else ():
        run.path.unlink()
