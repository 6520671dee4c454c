"""The card game's speed against the plain-Python baseline, and the memory of a batch."""

import gc
import statistics
import time
from collections.abc import Callable

from .baseline import games_per_second
from .timing import cost

ROUNDS = 7


def _simulate(games: int, seed: int = 42) -> None:
    """All that `simulate` does for each game, counts of cards and rows included."""
    from ladderproof.evaluation.balance.batch import Simulation
    from ladderproof.evaluation.balance.setup import load_setup
    from ladderproof.evaluation.running.arena import Arena

    with Arena(workers=1) as arena:
        arena.run([Simulation(load_setup("corporate-cards", games=games, seed=seed))])


def _cpu_seconds(run: Callable[..., object], *arguments: int) -> float:
    gc.collect()
    start = time.process_time()
    run(*arguments)
    return time.process_time() - start


def measure() -> dict[str, float]:
    # Memory first, while this process is small: a child's peak starts from its parent's.
    line = "simulate --game corporate-cards --workers 1 --no-plots --games"
    few, many = (cost(f"{line} {games}").megabytes for games in (1000, 10_000))
    _simulate(10)
    # The two take turns, so that a busy machine slows both alike.
    ratios = [
        (_cpu_seconds(games_per_second, 8, 40) / 40) / (_cpu_seconds(_simulate, 200, seed) / 200)
        for seed in range(ROUNDS)
    ]
    return {
        "card games per baseline game on 8×8": statistics.median(ratios),
        "peak memory, 10,000 games over 1,000": many / few,
    }
