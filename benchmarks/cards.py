"""The card game's speed against the plain-Python baseline, and the memory of a batch.

Usage: python benchmarks/cards.py
"""

import gc
import runpy
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from ladderproof.evaluation.arena import Arena
from ladderproof.evaluation.balance.batch import Batch
from ladderproof.evaluation.balance.setup import load_setup

ROUNDS = 7


def _simulate(games: int, seed: int = 42) -> None:
    """All that `simulate` does for each game, counts of cards and rows included."""
    with Arena(workers=1) as arena:
        arena.run([Batch(load_setup("corporate-cards", games=games, seed=seed))])


def _cpu_seconds(run: Callable[..., object], *arguments: int) -> float:
    gc.collect()
    start = time.process_time()
    run(*arguments)
    return time.process_time() - start


def _peak_memory(games: int) -> int:
    """Of a fresh process, since a peak never falls."""
    command = [sys.executable, __file__, str(games)]
    return int(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def _own_peak() -> int:
    # getrusage would start from the peak of the parent process.
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def measure() -> dict[str, float]:
    baseline = runpy.run_path(str(Path(__file__).with_name("baseline.py")))["games_per_second"]
    _simulate(10)
    # The two take turns, so that a busy machine slows both alike.
    ratios = [
        (_cpu_seconds(baseline, 8, 40) / 40) / (_cpu_seconds(_simulate, 200, seed) / 200)
        for seed in range(ROUNDS)
    ]
    return {
        "card games per baseline game": statistics.median(ratios),
        "memory at 10,000 card games over 1,000": _peak_memory(10_000) / _peak_memory(1000),
    }


if __name__ == "__main__":
    if len(sys.argv) > 1:
        _simulate(int(sys.argv[1]))
        print(_own_peak())
    else:
        for name, ratio in measure().items():
            print(f"{name}: {ratio:.3f}")
