"""The card game's speed against the yardstick's, and how a batch's memory grows with its games."""

import gc
import statistics
import time
from collections.abc import Callable

from .baseline import games_per_second
from .timing import run_command

_ROUNDS = 7
_YARDSTICK_GAMES, _CARD_GAMES = 40, 200
"""Each round plays this many games of each kind."""


def _simulate(games: int, seed: int = 42) -> None:
    """Play `games` card games as `simulate` does, with its counts of cards and rows."""
    from ladderproof.evaluation.balance.batch import Simulation
    from ladderproof.evaluation.balance.setup import load_setup
    from ladderproof.evaluation.running.arena import Arena

    with Arena(workers=1) as arena:
        arena.run([Simulation(load_setup("corporate-cards", games=games, seed=seed))])


def _cpu_seconds(run: Callable[..., object], **arguments: int) -> float:
    """Return the CPU time that this process spends in `run(**arguments)`."""
    gc.collect()
    start = time.process_time()
    run(**arguments)
    return time.process_time() - start


def measure() -> dict[str, float]:
    """Return the card games played in the time of one yardstick game, and the growth of memory."""
    # Memory comes first, while this process is small: a child's peak starts from its parent's.
    command = "simulate --game corporate-cards --workers 1 --no-plots --games"
    few, many = (run_command(f"{command} {games}").megabytes for games in (1000, 10_000))
    _simulate(10)  # This loads the modules.
    # The two take turns, so that a busy machine slows both alike.
    ratios = []
    for seed in range(_ROUNDS):
        yardstick_game = _cpu_seconds(games_per_second, games=_YARDSTICK_GAMES) / _YARDSTICK_GAMES
        card_game = _cpu_seconds(_simulate, games=_CARD_GAMES, seed=seed) / _CARD_GAMES
        ratios.append(yardstick_game / card_game)
    return {
        "card games per baseline game on 8×8": statistics.median(ratios),
        "peak memory, 10,000 games over 1,000": many / few,
    }
