"""Running Ladderproof's command as users do, and measuring its time and its memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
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


def run_watched(
    words: Sequence[object], folder: Path | None = None, **environment: str
) -> tuple[Cost, int, str]:
    """Run `ladderproof` in `folder`, and return its cost, its exit status and its output.

    The memory includes that of its workers. `environment` adds to the environment's variables.
    """
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = psutil.Popen(
            [*COMMAND, *map(str, words)],
            cwd=folder,
            env=os.environ | environment,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        megabytes = peak_megabytes(process, poll_seconds=0.5)
        output.seek(0)
        return Cost(time.perf_counter() - started, megabytes), process.returncode, output.read()


def peak_megabytes(process: psutil.Popen, poll_seconds: float) -> float:
    """Wait for `process` to end, and return the most memory that it and its children held."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(poll_seconds)
    return peak / 2**20
