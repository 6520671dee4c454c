"""An exported Elite's time for a move of Kalah, in each client language.

The network has the usual size, and is trained for some generations, since a trained one has
fewer zeros for a port to skip than a random one. It needs Node, Mono and Godot 3.
"""

import sys
import tempfile
import time
from pathlib import Path

from ladderproof.agents.export import TARGETS, export
from ladderproof.agents.networks.network_file import load_network
from ladderproof.envs import make_game
from ladderproof.evaluation.play.playing import play_game

from .timing import run_command

ROOT = Path(__file__).parents[1]
KALAH = f"{ROOT}/examples/kalah/kalah.py:Kalah"
_GAMES_BY_SIMULATIONS = {0: 20, 100: 2}
"""The keys are Elite's search simulations for each move, and the values are the games timed."""


def measure() -> dict[str, float]:
    """Return Elite's milliseconds for a move in each language, without search and with it."""
    sys.path.append(str(ROOT / "tests/support"))
    import clients

    game, figures = make_game(KALAH), {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run_command(f"train elite --game {KALAH} --generations 12 --no-plots --out {folder}/elite")
        for simulations, games in _GAMES_BY_SIMULATIONS.items():
            elite = load_network(folder / "elite/elite.npz").adjusted("simulations", simulations)
            agents = [elite.agent(game)] * 2
            play_game(game, agents, [0] * 4, 0, move_cap=2)  # This loads the kernels.
            began = time.perf_counter()
            played = [play_game(game, agents, [seed] * 4, 0) for seed in range(games)]
            moves = sum(len(game_moves) for _, game_moves in played)
            seconds = {"python": (time.perf_counter() - began) / moves}
            for language in clients.PROGRAMS:
                export(
                    {"elite": elite}, game, language, folder / f"tiers{TARGETS[language].suffix}"
                )
                seconds[language] = clients.compiled(language, folder)("time", games)["seconds"]
            for language, move_seconds in seconds.items():
                figures[f"{language}_ms_at_{simulations}_simulations"] = 1e3 * move_seconds
    return figures
