"""The pool that runs jobs on a Dask cluster."""

import hashlib
import logging
import platform
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import cloudpickle

from ...envs.core import InputError, import_extra
from ...envs.user.code import forget_edited_rules
from .agent_cache import close_agents
from .pools import WorkerLost, checked_result, run_with_data_files

_CONNECT_WAIT, _WORKER_WAIT = 10, 60
"""The seconds to wait for the scheduler to answer, and for a worker to join."""


def _version_probe() -> Callable[[], str]:
    """Return a function that gives the versions of Ladderproof and Python wherever it is run.

    It is a nested function, so that it pickles by value and runs where Ladderproof is absent or
    old.
    """

    def installed() -> str:
        """Return the versions of Ladderproof and Python, with a digest of the source."""
        python = "Python " + ".".join(platform.python_version_tuple()[:2])
        try:
            root = Path(next(iter(__import__("ladderproof.envs").envs.__path__))).parent
            version = metadata.version("ladderproof")
        except ImportError:
            return f"no Ladderproof on {python}"
        # Two commits can share a version number, so the source that plays games counts too.
        source = hashlib.sha256()
        for folder in ("envs", "agents", "evaluation"):
            files = [*(root / folder).rglob("*.py"), *(root / folder).rglob("*.mjs")]
            for file in sorted(files, key=Path.as_posix):
                source.update(file.read_text(encoding="utf-8").encode())
        return f"Ladderproof {version} (source {source.hexdigest()[:8]}) on {python}"

    return installed


def _task_runner() -> Callable[[str, bytes], Any]:
    """Return the function with which a worker runs a pickled job.

    It checks the worker's version for every job, since a worker may join after the run has started.
    """
    installed = _version_probe()

    def run(expected: str, job: bytes) -> Any:
        """Run the pickled `job` on this worker, and return (True, its result).

        If the worker's version text is not `expected`, return (False, a phrase that gives it).
        """
        worker = __import__("distributed").get_worker()
        if not hasattr(worker, "ladderproof_version"):
            worker.ladderproof_version = installed()
        if worker.ladderproof_version != expected:
            return False, f"{worker.address} has {worker.ladderproof_version}"
        return True, cloudpickle.loads(job)()

    return run


class Cluster:
    """A `Pool` of Dask workers.

    Dask runs a job again elsewhere if its worker dies, which is safe since jobs are deterministic.
    """

    def __init__(self, address: str) -> None:
        """Connect to the scheduler at `address`, and check that its workers have our version."""
        self._dask = import_extra("distributed", "cluster", "--scheduler")
        logging.getLogger("distributed").setLevel(logging.ERROR)
        self._version, self._run, self._address = _version_probe()(), _task_runner(), address
        try:
            self._client = self._dask.Client(address, timeout=_CONNECT_WAIT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--scheduler: no Dask scheduler answers at {address} ({error}); "
                "start one with `dask scheduler`, or leave the flag out to play here"
            ) from None
        try:
            self._await_workers()
            for worker, version in self._client.run(_version_probe()).items():
                if version != self._version:
                    raise self._mismatch(f"{worker} has {version}")
            self._client.run(forget_edited_rules)  # Workers outlast a run, and the user's edits.
            self.window = 8 * sum(self._client.nthreads().values())
        except BaseException:
            self._client.close()
            raise

    def _await_workers(self) -> None:
        """Wait until the cluster has a worker. Raise `WorkerLost` if none joins in time."""
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT)
        except TimeoutError:
            raise WorkerLost(
                f"the cluster has no workers: start some with `dask worker {self._address}`"
            ) from None

    def _await_result(self, future: Any) -> Any:
        """Wait for a job's result, for as long as the cluster has workers."""
        while True:
            try:
                return future.result(timeout=5)
            except TimeoutError:
                if future.status == "error":
                    raise  # The job itself raised this.
                self._await_workers()

    def _mismatch(self, found: str) -> InputError:
        """Return the error for a worker with another version, which `found` describes."""
        return InputError(
            f"--scheduler: version mismatch: worker {found}, and this machine has "
            f"{self._version}; install the same on both and restart the workers"
        )

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        """Send a job to the cluster, and return a function that waits for its result."""
        sent = cloudpickle.dumps(partial(run_with_data_files, job))
        future = self._client.submit(self._run, self._version, sent, pure=False)

        def result() -> Any:
            """Wait for the job, and return its result."""
            try:
                matched, value = self._await_result(future)
            except InputError:
                raise
            except (OSError, self._dask.KilledWorker, self._dask.CancelledError) as error:
                raise WorkerLost(f"the cluster failed ({error})") from None
            if not matched:
                raise self._mismatch(value)
            return checked_result(*value)

        return result

    def close(self) -> None:
        """Cancel the jobs that are left, close the workers' agents, and disconnect."""
        try:
            self._client.cancel([self._dask.Future(k, self._client) for k in self._client.futures])
            self._client.run(close_agents, on_error="ignore")
        except OSError:
            pass  # The scheduler is gone, and its workers stop with it.
        finally:
            self._client.close()
