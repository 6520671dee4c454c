"""A line now and then during a long silence, for work that can't say how far it has come."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

SILENT_SECONDS = 10.0
"""About the longest that a user waits without a word."""

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Task:
    name: str | None
    stage: str = ""
    began: float = field(default_factory=time.monotonic)


_tasks: list[_Task] = []
"""Those under way, each inside the one before. Only the last one speaks."""
_last_word = time.monotonic()


def silence_broken() -> None:
    """Call this on printing anything, to put the next line off."""
    global _last_word
    _last_word = time.monotonic()


@contextmanager
def heartbeat(name: str | None) -> Iterator[Callable[[str], None]]:
    """Log `name` after each long silence in the block. Yields a function that names the stage.

    With None it logs nothing, which suits a block that draws a bar or waits for a person.
    """
    task, finished = _Task(name), threading.Event()

    def beat() -> None:
        while not finished.wait(SILENT_SECONDS / 20):
            if _tasks[-1:] == [task] and time.monotonic() - _last_word >= SILENT_SECONDS:
                silence_broken()
                _log.info("%s%s (%.0f s so far)", name, task.stage, time.monotonic() - task.began)

    def name_stage(stage: str) -> None:
        task.stage = f": {stage}"

    if not _tasks:
        silence_broken()
    _tasks.append(task)
    if name is not None:
        threading.Thread(target=beat, daemon=True, name="heartbeat").start()
    try:
        yield name_stage
    finally:
        finished.set()
        _tasks.remove(task)
