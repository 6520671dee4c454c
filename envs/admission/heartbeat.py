"""A line now and then during a long wait, for work that can't say how far it has come."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS_BETWEEN_LINES = 5.0

_log = logging.getLogger(__name__)


@contextmanager
def heartbeat(task: str) -> Iterator[Callable[[str], None]]:
    """Log `task` every few seconds while the block runs. Yields a function that names the stage."""
    began, finished, stages = time.monotonic(), threading.Event(), [""]

    def beat() -> None:
        while not finished.wait(SECONDS_BETWEEN_LINES):
            _log.info("%s%s (%.0f s so far)", task, stages[-1], time.monotonic() - began)

    threading.Thread(target=beat, daemon=True, name="heartbeat").start()
    try:
        yield lambda stage: stages.append(f": {stage}")
    finally:
        finished.set()
