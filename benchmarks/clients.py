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

from .timing import cost

ROOT = Path(__file__).parents[1]
KALAH = f"{ROOT}/examples/kalah/kalah.py:Kalah"
_GAMES = {0: 20, 100: 2}
"""By simulations."""


def measure() -> dict[str, float]:
    sys.path.append(str(ROOT / "tests/support"))
    import clients

    game, figures = make_game(KALAH), {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost(f"train elite --game {KALAH} --generations 12 --no-plots --out {folder}/elite")
        for simulations, games in _GAMES.items():
            elite = load_network(folder / "elite/elite.npz").adjusted("simulations", simulations)
            agents = [elite.agent(game)] * 2
            play_game(game, agents, [0] * 4, 0, move_cap=2)  # This loads the kernels.
            began = time.perf_counter()
            moves = sum(len(play_game(game, agents, [n] * 4, 0)[1]) for n in range(games))
            seconds = {"python": (time.perf_counter() - began) / moves}
            for language in clients.PROGRAMS:
                export(
                    {"elite": elite}, game, language, folder / f"tiers{TARGETS[language].suffix}"
                )
                seconds[language] = clients.compiled(language, folder)("time", games)["seconds"]
            figures |= {f"{k}_ms_at_{simulations}_simulations": 1e3 * s for k, s in seconds.items()}
    return figures
