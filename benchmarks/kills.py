"""What a build loses when it is killed outright in each of its stages, and then resumed.

Usage: python -m benchmarks.kills [--minutes M]

It builds the duel in a temporary folder. The work that is lost is taken to be the time since the
build last saved anything from which it resumes.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from .against_release import GAMES
from .timing import COMMAND, run_watched

_SAVED_FILES = ("build.json", "checkpoint.npz", "self-play.npz", ".progress.json")
_POLL_SECONDS = 0.1


class Stage(NamedTuple):
    """One stage of a build, and when to kill it."""

    name: str
    has_begun: Callable[[Path], object]
    """This looks at the build's folder."""
    seconds: float
    """The build is killed this long after the stage has begun."""


def _plan(folder: Path) -> dict[str, object]:
    """Return the choices that the build in `folder` has made so far."""
    return json.loads((folder / "build.json").read_text())


STAGES = (
    Stage("training a table", lambda folder: (folder / "training/hard").exists(), 5),
    Stage("training Elite", lambda folder: (folder / "training/elite").exists(), 28),
    Stage("aiming", lambda folder: _plan(folder)["proof"], 12),
    Stage("proving", lambda folder: _plan(folder)["games"], 3),
)


def _kill_in(stage: Stage, words: list[str], folder: Path) -> float:
    """Run a build, kill it and its workers in `stage`, and return the seconds that were unsaved."""
    build = psutil.Popen([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while build.poll() is None and not stage.has_begun(folder):
        time.sleep(_POLL_SECONDS)
    time.sleep(stage.seconds)
    if build.poll() is not None:
        sys.exit(f"The build ended before it could be killed while {stage.name}.")
    for process in [build, *build.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    build.wait()
    saved = (file.stat().st_mtime for name in _SAVED_FILES for file in folder.rglob(name))
    return time.time() - max(saved)


def main() -> None:
    """Kill one build in each stage in turn, let it finish, and print what it lost and left."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", default="2")
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "build")
        words = ["build", GAMES["duel"], "--minutes", minutes, "--out", str(folder), "--resume"]
        for stage in STAGES:
            seconds = _kill_in(stage, words, folder)
            print(f"Killed while {stage.name}, {seconds:.0f} s after it last saved.", flush=True)
        _, status, output = run_watched(words)
        exports = [file.parent.name for file in folder.glob("*export/tiers.ts")]
        print(*(line for line in output.splitlines() if "resumed" in line), sep="\n")
        print(f"Exit {status}, {', '.join(exports) or 'nothing exported'}")
        print(f"Runs that were set aside, and not carried on: {len([*folder.rglob('earlier-*')])}")


if __name__ == "__main__":
    main()
