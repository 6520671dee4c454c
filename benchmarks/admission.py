"""The time that admission adds to a command, for each example game.

This needs the Node packages of tests/node.
"""

import shutil
import tempfile
import time
from pathlib import Path

from ladderproof.envs import make_game

from . import baseline

_ROOT = Path(__file__).parents[1]
_EXAMPLES = {
    "Kalah, Python": "kalah/kalah.py:Kalah",
    "Reversi, Python": "reversi/reversi.py:Reversi",
    "Reversi, JavaScript": "reversi/reversi.mjs:Reversi",
    "Cell Division, TypeScript": "cell_division/rules.ts:CellDivision",
    "the web game, TypeScript": "web/rules.ts:MyGame",
    "chess.js": "chess/chess.mjs:ChessGame",
    "Harvest, boardgame.io": "boardgame.io:boardgame_io/game.mjs:Harvest",
    "Connect Four, OpenSpiel": "openspiel:connect_four",
}


def measure() -> dict[str, float]:
    """Return the seconds that it takes to admit each example on all of its usual boards.

    Finding whether a game has luck is timed apart, since playing any game needs that too.
    """
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(_ROOT / "examples", Path(scratch, "examples"))
        (folder / "node_modules").symlink_to(_ROOT / "tests/node/node_modules")
        for label, name in _EXAMPLES.items():
            game = make_game(name, folder=folder)
            boards = [game.on(board) for board in game.default_boards]
            # Both properties run their experiment when they are first read.
            began = time.perf_counter()
            [board.has_luck for board in boards]
            luck_found = time.perf_counter()
            [board.admission for board in boards]
            figures[f"{label}: finding luck, seconds"] = luck_found - began
            figures[f"{label}: admission, seconds"] = time.perf_counter() - luck_found
    slowest = max(seconds for label, seconds in figures.items() if "admission" in label)
    return figures | {
        "the slowest admission, in yardstick games": slowest * baseline.games_per_second(games=50)
    }
