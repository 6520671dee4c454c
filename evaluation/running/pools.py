"""The pools that run jobs on this machine: in the calling thread, on threads or in processes."""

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
from ...envs.user.data_files import DataFiles, all_data_files, merge_data_files
from .agent_cache import close_agents
from .work import cancelled

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The environment that keeps a worker's numerical libraries to one thread."""


class Pool(Protocol):
    """A place where jobs run."""

    window: int
    """The number of jobs that a caller should have under way at once."""

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Start a job, and return a function that waits for its result."""
        ...

    def close(self) -> None:
        """Stop the workers, and drop any jobs that are unfinished."""
        ...


class Inline:
    """A `Pool` with no workers, which keeps debuggers and profilers simple."""

    window = 1

    def __init__(self) -> None:
        """Limit numerical libraries to one thread until the pool is closed."""
        self._limits = threadpool_limits(1)

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Return the job itself, which runs when its result is asked for."""
        return job

    def close(self) -> None:
        """Give numerical libraries their threads back."""
        self._limits.restore_original_limits()


class Threads:
    """A `Pool` of threads, for compiled jobs that release the GIL."""

    def __init__(self, workers: int) -> None:
        """Make a pool of `workers` threads, and limit numerical libraries to one thread each."""
        # Jobs differ a hundredfold in length, and results are taken in order.
        self.window = 16 * workers
        self._limits = threadpool_limits(1)
        self._executor = ThreadPoolExecutor(workers)

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Queue a job, and return a function that waits for its result."""
        return self._executor.submit(job).result

    def close(self) -> None:
        """Ask running jobs to stop, drop those that are queued, and wait for the threads to end."""
        cancelled.set()
        try:
            self._executor.shutdown(cancel_futures=True)
        finally:
            cancelled.clear()
            self._limits.restore_original_limits()


class Processes:
    """A `Pool` of worker processes.

    They are fresh interpreters and never forks, since a forked child can die in a compiled thread
    pool.
    """

    def __init__(self, workers: int) -> None:
        """Make a pool of `workers` processes, which start with the first job."""
        self.window = 8 * workers
        self._pending: set[Future] = set()
        self._executor = loky.ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Queue a job, and return a function that waits for its result."""
        future = self._executor.submit(run_with_data_files, job)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)

        def result() -> Any:
            """Wait for the job, and return its result. Raise `WorkerLost` if its process died."""
            try:
                return checked_result(*future.result())
            except loky.BrokenProcessPool:
                raise WorkerLost("a worker process crashed or ran out of memory") from None

        return result

    def close(self) -> None:
        """End the workers, killing them if any job is unfinished."""
        self._executor.shutdown(kill_workers=bool(self._pending))


def run_with_data_files(job: Callable[[], Any]) -> tuple[Any, DataFiles]:
    """Run a job in a worker, and return its result with the digests of the rules' data files.

    Those are the files, such as card lists, that any game's rules have read in this process.
    """
    return job(), all_data_files()


def checked_result(result: Any, read: DataFiles) -> Any:
    """Return a worker's `result`, after merging `read` into this process's record of data files.

    `read` has the digests of the files that the rules read in the worker. Raise `InputError` if one
    differs from ours, which means that the file changed during the run.
    """
    merge_data_files(read)
    return result


class WorkerLost(InputError):
    """Work stopped for a reason outside the games."""

    def __str__(self) -> str:
        """Return the reason, with advice on how to carry on."""
        return f"{self.args[0]}. Add --resume to carry on from here"


def _start_worker(parent: int) -> None:
    """Set a worker process up to ignore Ctrl-C, and to end when the process with id `parent` does.

    Its standard output is sent to standard error, and its agents are closed when it exits.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    atexit.register(close_agents)
    os.dup2(2, 1)  # What a game prints must not land among a command's results.

    def exit_with_parent() -> None:
        """Wait for the parent to end, however it does, then end this process and its children."""
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            for child in psutil.Process().children(recursive=True):
                child.kill()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
