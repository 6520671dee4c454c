"""Logs a line now and then during a long silence, for work that can't report its progress."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

SILENT_SECONDS = 10.0
"""A user waits about this long at most without seeing any output."""

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Task:
    """One piece of work under a `heartbeat`. A task with no name logs nothing."""

    name: str | None
    stage: str = ""
    started: float = field(default_factory=time.monotonic)


_tasks: list[_Task] = []
"""These tasks are under way, each inside the one before. Only the last one logs."""
_last_output = time.monotonic()


def note_output() -> None:
    """Note that something was just printed, which puts off the next heartbeat."""
    global _last_output
    _last_output = time.monotonic()


@contextmanager
def heartbeat(name: str | None) -> Iterator[Callable[[str], None]]:
    """Log `name` after each long silence in the block, and yield a function that names the stage.

    With None it logs nothing, which suits a block that draws a bar or waits for a person.
    """
    task, finished = _Task(name), threading.Event()

    def beat() -> None:
        """Watch for long silences, and log a line after each, until the task is finished."""
        while not finished.wait(SILENT_SECONDS / 20):
            if _tasks[-1:] == [task] and time.monotonic() - _last_output >= SILENT_SECONDS:
                note_output()
                _log.info("%s%s (%.0f s so far)", name, task.stage, time.monotonic() - task.started)

    def name_stage(stage: str) -> None:
        """Set the stage that later lines mention after the task's name."""
        task.stage = f": {stage}"

    if not _tasks:
        note_output()
    _tasks.append(task)
    if name is not None:
        threading.Thread(target=beat, daemon=True, name="heartbeat").start()
    try:
        yield name_stage
    finally:
        finished.set()
        _tasks.remove(task)
