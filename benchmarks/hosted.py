"""The speed of Reversi's rules in JavaScript beside their Python twin, and a long run's memory.

CPU seconds count this process and every host. Both games play the very same moves.
"""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil

from ladderproof.agents import Table
from ladderproof.envs.io.output_folder import OutputFolder
from ladderproof.evaluation.ladders.ladder import Ladder
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament
from ladderproof.training.ppo.run import train_hard
from ladderproof.training.ppo.settings import HardSettings

from .timing import COMMAND, peak_megabytes

FOLDER = Path(__file__).parents[1] / "examples/reversi"
PYTHON, JAVASCRIPT = (f"{FOLDER}/reversi.{ending}:Reversi" for ending in ("py", "mjs"))
_GAMES, _STEPS = 2500, 400_000
_MATCHUPS = 4
"""A tournament of two players has this many matchups, and each plays `--games` games."""


def _ladder(game: str) -> Ladder:
    """Return a ladder of two tables for the Reversi that `game` names."""
    weights = {"flips": 0.2, "corner": 3, "diagonal_to_corner": -2, "exposure": -1}
    tiers = {"low": Table(weights=weights, temperature=0.5), "high": Table(weights=weights)}
    return load_ladder(
        game=game, players=list(tiers), replace_players=tiers, boards=[8], games=_GAMES
    )


def _play_tournament(game: str) -> None:
    """Play the ladder's tournament on one worker."""
    with Arena(workers=1) as arena:
        play_tournament(_ladder(game), arena)


def _train(game: str, steps: int = _STEPS) -> None:
    """Train Hard for so many `steps` on one worker, in a temporary folder."""
    with (
        tempfile.TemporaryDirectory() as out,
        OutputFolder(Path(out), "train hard").locked() as folder,
    ):
        train_hard(_ladder(game), HardSettings(steps=steps), folder, workers=1)


def _cpu_seconds(job: Callable[[str], None], game: str) -> float:
    """Return the CPU time of `job(game)`, in this process and in the hosts that it starts."""

    def used() -> float:
        """Return the CPU time so far of this process, and of its children that have ended."""
        times = psutil.Process().cpu_times()
        return times.user + times.system + times.children_user + times.children_system

    before = used()
    job(game)
    with Arena(workers=1):  # Closing an arena ends any host that is still running.
        pass
    return used() - before


def _tournament_megabytes(games: int) -> float:
    """Return the peak memory of a tournament of `games` in all, together with its host's."""
    options = f"--players random,{FOLDER}/medium.toml --boards 8 --games {games // _MATCHUPS}"
    command = [*COMMAND, "tournament", "--no-plots", *options.split(), "--workers", "1"]
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(
            [*command, "--game", JAVASCRIPT], cwd=folder, stdout=subprocess.DEVNULL
        )
        peak = peak_megabytes(process, poll_seconds=0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak


def measure() -> dict[str, float]:
    """Return JavaScript's speed in a tournament and in training, and the growth of its memory."""
    _train(PYTHON, steps=1)  # This loads torch's optimiser and the kernels.
    python_play, script_play = (_cpu_seconds(_play_tournament, g) for g in (PYTHON, JAVASCRIPT))
    python_training, script_training = (_cpu_seconds(_train, g) for g in (PYTHON, JAVASCRIPT))
    short_run, long_run = map(_tournament_megabytes, (10_000, 100_000))
    return {
        "javascript_games_a_cpu_second": _MATCHUPS * _GAMES / script_play,
        "javascript_over_python_between_tables": python_play / script_play,
        "javascript_ppo_steps_a_cpu_second": _STEPS / script_training,
        "javascript_over_python_in_ppo": python_training / script_training,
        "megabytes_at_10_000_games": short_run,
        "memory_at_100_000_over_10_000": long_run / short_run,
    }
