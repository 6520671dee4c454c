"""The time of whole commands on all cores, with their start-up included."""

import tempfile

from . import baseline
from .timing import run_command

_SMALLEST_TOURNAMENT = "tournament --players hard --boards 4 --games 1 --no-plots"


def measure() -> dict[str, float]:
    """Return the seconds of `--help`, of start-up, and of a tournament, a sweep and `calibrate`."""
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (
            run_command(_SMALLEST_TOURNAMENT, NUMBA_CACHE_DIR=cache).seconds for _ in range(2)
        )
    run_command("tournament --games 1")  # This compiles what the timed commands need.
    yardstick_rate = baseline.games_per_second(games=200)
    tournament = run_command("tournament")
    calibrate = run_command("calibrate --from easy --to hard --step 70 --boards 6,7,8").seconds
    return {
        "--help, seconds": run_command("--help").seconds,
        "start-up, cold, seconds": cold,
        "start-up, warm, seconds": warm,
        "default tournament, seconds": tournament.seconds,
        "default tournament, megabytes": tournament.megabytes,
        "default tournament / 500 plain games": tournament.seconds * yardstick_rate / 500,
        "21-point sweep, seconds": run_command("sweep blend --points 21").seconds,
        "calibrate, seconds": calibrate,
        "calibrate / 2,000 plain games": calibrate * yardstick_rate / 2000,
    }
