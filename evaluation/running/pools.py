"""Where jobs run: here, on threads, in worker processes or on a Dask cluster."""

import atexit
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

import loky
import psutil
from threadpoolctl import threadpool_limits

from ...envs.core import InputError
from ...envs.user.data_files import DataFiles, read_so_far, take_up
from .agent_cache import close_agents
from .work import cancelled

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Pool(Protocol):
    window: int
    """How many jobs to have under way."""

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Start a job, and return what waits for its result."""
        ...

    def close(self) -> None: ...


class Inline:
    """No workers at all, which keeps debuggers and profilers simple."""

    window = 1

    def __init__(self) -> None:
        self._limits = threadpool_limits(1)

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        return job

    def close(self) -> None:
        self._limits.restore_original_limits()


class Threads:
    def __init__(self, workers: int) -> None:
        # Jobs differ a hundredfold in length, and results are taken in order.
        self.window = 16 * workers
        self._limits = threadpool_limits(1)
        self._executor = ThreadPoolExecutor(workers)

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        return self._executor.submit(job).result

    def close(self) -> None:
        cancelled.set()
        try:
            self._executor.shutdown(cancel_futures=True)
        finally:
            cancelled.clear()
            self._limits.restore_original_limits()


class Processes:
    """Fresh interpreters, never forks: a forked child can die in a compiled thread pool."""

    def __init__(self, workers: int) -> None:
        self.window = 8 * workers
        self._pending: set[Future] = set()
        self._executor = loky.ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        future = self._executor.submit(run_and_report, job)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)

        def result() -> Any:
            try:
                return reported(*future.result())
            except loky.BrokenProcessPool:
                raise WorkerLost("a worker process crashed or ran out of memory") from None

        return result

    def close(self) -> None:
        self._executor.shutdown(kill_workers=bool(self._pending))


def run_and_report(job: Callable[[], Any]) -> tuple[Any, DataFiles]:
    """In another process: the job's result, and the data files that its game has read there."""
    return job(), read_so_far()


def reported(result: Any, read: DataFiles) -> Any:
    """Take what `run_and_report` gave. Raises InputError if that process has read other data."""
    take_up(read)
    return result


class WorkerLost(InputError):
    """Work stopped for a reason outside the games."""

    def __str__(self) -> str:
        return f"{self.args[0]}. Add --resume to carry on from here"


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it, even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    atexit.register(close_agents)
    os.dup2(2, 1)  # What a game prints must not land among a command's results.

    def watch() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            for child in psutil.Process().children(recursive=True):
                child.kill()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
