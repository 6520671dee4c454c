"""An output folder: held by one run at a time, with that run's saved progress."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from ..agents.files import digest, prepare_folder, read_json, write_file
from ..envs.errors import InputError

FORMAT = 1
PROGRESS = ".progress.json"


@contextmanager
def held_folder(folder: Path) -> Iterator[Path]:
    """Lock `folder` for writing. The system frees the lock however the run ends."""
    lock = filelock.FileLock(prepare_folder(folder).resolve() / ".lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(
            f"{folder}: another run is writing to this folder; wait for it, or use another --out"
        ) from None
    except OSError as error:
        raise InputError(
            f"{folder}: can't be locked ({error.strerror}); use another --out"
        ) from None
    try:
        for draft in folder.glob(".*.*.part"):
            draft.unlink()
        yield folder
    finally:
        lock.release()


def differences(before: Any, after: Any, place: str = "") -> list[str]:
    """How two pieces of JSON data differ, in words."""
    if isinstance(before, dict) and isinstance(after, dict):
        keys = {**before, **after}
        inner = (differences(before.get(k), after.get(k), f"{place} {k}".strip()) for k in keys)
        return [line for lines in inner for line in lines]
    before, after = ("absent" if value is None else value for value in (before, after))
    return [] if before == after else [f"{place} was {before} and is now {after}"]


def refuse_changes(before: Any, after: Any, folder: Path) -> None:
    if changes := differences(before, json.loads(json.dumps(after))):
        raise InputError(
            f"{folder}: can't resume, because {'; '.join(changes[:8])}. "
            "Restore that, or leave out --resume to start again"
        )


def load_progress(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """What each piece of work had done, by its key."""
    path = folder / PROGRESS
    if not path.exists():
        return {}
    data = read_json(path, "progress file", FORMAT)
    if data.get("check") != digest([data.get("settings"), data.get("work")]):
        raise InputError(f"{path}: is damaged; leave out --resume to start again")
    refuse_changes(data["settings"], settings, folder)
    return data["work"]


def save_progress(folder: Path, settings: Mapping[str, Any], work: Mapping[str, Any]) -> None:
    check = digest([settings, work])
    data = {"format": FORMAT, "settings": settings, "work": work, "check": check}
    write_file(folder / PROGRESS, json.dumps(data))
