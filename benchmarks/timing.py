"""Running Ladderproof's command as users do, and measuring its time and its memory."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

COMMAND = (sys.executable, "-m", "ladderproof.cli")


class Cost(NamedTuple):
    """The wall-clock time of one command, and its peak resident memory."""

    seconds: float
    megabytes: float


def run_command(arguments: str, **environment: str) -> Cost:
    """Run `ladderproof` in a temporary folder, and return its cost.

    `arguments` is split at its spaces, and `environment` adds to the environment's variables.
    """
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, *arguments.split()]
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        # macOS reports memory in bytes, and Linux in kilobytes.
        units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(time.perf_counter() - started, usage.ru_maxrss / units_per_megabyte)


def peak_megabytes(process: psutil.Popen, poll_seconds: float) -> float:
    """Wait for `process` to end, and return the most memory that it and its children held."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(poll_seconds)
    return peak / 2**20
