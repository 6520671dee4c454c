"""Reversi's rules in JavaScript beside their Python twin, and the memory of a long run.

CPU seconds count this process and every host. Both games play the very same moves.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ladderproof.agents import Table
from ladderproof.envs.io.output_folder import OutputFolder
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament
from ladderproof.training.ppo.run import train_hard
from ladderproof.training.ppo.settings import HardSettings

FOLDER = Path(__file__).parents[1] / "examples/reversi"
PYTHON, JAVASCRIPT = (f"{FOLDER}/reversi.{ending}:Reversi" for ending in ("py", "mjs"))
_GAMES, _STEPS = 2500, 400_000


def _ladder(game: str) -> Any:
    weights = {"flips": 0.2, "corner": 3, "diagonal_to_corner": -2, "exposure": -1}
    tiers = {"low": Table(weights=weights, temperature=0.5), "high": Table(weights=weights)}
    return load_ladder(
        game=game, players=list(tiers), replace_players=tiers, boards=[8], games=_GAMES
    )


def _tournament(game: str) -> None:
    with Arena(workers=1) as arena:
        play_tournament(_ladder(game), arena)


def _training(game: str, steps: int = _STEPS) -> None:
    with (
        tempfile.TemporaryDirectory() as out,
        OutputFolder(Path(out), "train hard").held() as folder,
    ):
        train_hard(_ladder(game), HardSettings(steps=steps), folder, workers=1)


def _cpu_seconds(job: Callable[[str], None], game: str) -> float:
    """A host's time counts as ours once it has ended, which it does with the job's arena."""
    before = sum(psutil.Process().cpu_times()[:4])
    job(game)
    with Arena(workers=1):
        pass
    return sum(psutil.Process().cpu_times()[:4]) - before


def _peak_megabytes(games: int) -> float:
    """Of the command and its host together."""
    line = f"--players random,{FOLDER}/medium.toml --boards 8 --games {games // 4} --workers 1"
    command = [sys.executable, "-m", "ladderproof.cli", "tournament", "--no-plots", *line.split()]
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(
            [*command, "--game", JAVASCRIPT], cwd=folder, stdout=subprocess.DEVNULL
        )
        peak = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 2**20


def measure() -> dict[str, float]:
    _training(PYTHON, steps=1)  # This loads torch's optimiser and the kernels.
    tables = [_cpu_seconds(_tournament, game) for game in (PYTHON, JAVASCRIPT)]
    training = [_cpu_seconds(_training, game) for game in (PYTHON, JAVASCRIPT)]
    short, long = map(_peak_megabytes, (10_000, 100_000))
    return {
        "javascript_games_a_cpu_second": 4 * _GAMES / tables[1],
        "javascript_over_python_between_tables": tables[0] / tables[1],
        "javascript_ppo_steps_a_cpu_second": _STEPS / training[1],
        "javascript_over_python_in_ppo": training[0] / training[1],
        "megabytes_at_10_000_games": short,
        "memory_at_100_000_over_10_000": long / short,
    }
