"""Running the command as users do."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """Peak resident memory."""


def cost(line: str, **env: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ladderproof.cli", *line.split()]
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | env, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(time.perf_counter() - started, usage.ru_maxrss / unit)
