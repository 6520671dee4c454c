"""Whole commands, start-up included, on all cores."""

import tempfile

from . import baseline
from .timing import cost

_TINY = "tournament --players hard --boards 4 --games 1 --no-plots"


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (cost(_TINY, NUMBA_CACHE_DIR=cache).seconds for _ in range(2))
    cost("tournament --games 1")
    plain = baseline.games_per_second(8, 200)
    tournament = cost("tournament")
    calibrate = cost("calibrate --from easy --to hard --step 70 --boards 6,7,8").seconds
    return {
        "--help, seconds": cost("--help").seconds,
        "start-up, cold, seconds": cold,
        "start-up, warm, seconds": warm,
        "default tournament, seconds": tournament.seconds,
        "default tournament, megabytes": tournament.megabytes,
        "default tournament / 500 plain games": tournament.seconds * plain / 500,
        "21-point sweep, seconds": cost("sweep blend --points 21").seconds,
        "calibrate, seconds": calibrate,
        "calibrate / 2,000 plain games": calibrate * plain / 2000,
    }
