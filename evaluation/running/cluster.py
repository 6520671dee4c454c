"""Jobs on a Dask cluster."""

import hashlib
import logging
import platform
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import cloudpickle

from ...envs.core import InputError, require
from ...envs.user.code import forget_edited_rules
from .agent_cache import close_agents
from .pools import WorkerLost, reported, run_and_report

_CONNECT_WAIT, _WORKER_WAIT = 10, 60


def _version_probe() -> Callable[[], str]:
    """Made here so that it pickles by value, and so runs where Ladderproof is absent or old."""

    def installed() -> str:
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
    """Every job checks its worker, since one may join after the run has started."""
    installed = _version_probe()

    def run(expected: str, job: bytes) -> Any:
        worker = __import__("distributed").get_worker()
        if not hasattr(worker, "ladderproof_version"):
            worker.ladderproof_version = installed()
        if worker.ladderproof_version != expected:
            return False, f"{worker.address} has {worker.ladderproof_version}"
        return True, cloudpickle.loads(job)()

    return run


class Cluster:
    """Dask runs a job again elsewhere if its worker dies, and jobs give the same result twice."""

    def __init__(self, address: str) -> None:
        self._dask = require("distributed", "cluster", "--scheduler")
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
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT)
        except TimeoutError:
            raise WorkerLost(
                f"the cluster has no workers: start some with `dask worker {self._address}`"
            ) from None

    def _await_result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=5)
            except TimeoutError:
                self._await_workers()

    def _mismatch(self, found: str) -> InputError:
        return InputError(
            f"--scheduler: version mismatch: worker {found}, and this machine has "
            f"{self._version}; install the same on both and restart the workers"
        )

    def submit(self, job: Callable[[], Any]) -> Callable[[], Any]:
        sent = cloudpickle.dumps(partial(run_and_report, job))
        future = self._client.submit(self._run, self._version, sent, pure=False)

        def result() -> Any:
            try:
                matched, value = self._await_result(future)
            except InputError:
                raise
            except (OSError, self._dask.KilledWorker, self._dask.CancelledError) as error:
                raise WorkerLost(f"the cluster failed ({error})") from None
            if not matched:
                raise self._mismatch(value)
            return reported(*value)

        return result

    def close(self) -> None:
        try:
            self._client.cancel([self._dask.Future(k, self._client) for k in self._client.futures])
            self._client.run(close_agents, on_error="ignore")
        except OSError:
            pass  # The scheduler is gone, and its workers stop with it.
        finally:
            self._client.close()
