"""How the novice compares with people: `python -m benchmarks.novice LOG BOARD ...`.

`LOG` holds people's games of k in a row, as `fit` reads them, with boards named as in
`k_in_a_row.py`. For each board, a table is fitted to those games and played against the novice.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from ladderproof.agents.shipped import load_player
from ladderproof.envs import make_game
from ladderproof.evaluation.believability import Watch, watched_games
from ladderproof.evaluation.play import Deal
from ladderproof.evaluation.presentation.wording import percent, share_text

from .timing import COMMAND

RULES = f"{Path(__file__).with_name('k_in_a_row.py')}:FeaturedKInARow"
_DEAL = Deal(games=200, seed=2027, opening_plies=0)


def compare(log: str, board: str) -> str:
    """Return a line on the people's table against the novice, and on what the novice missed."""
    game = make_game(RULES, board)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "people.toml")
        flags = "--game", RULES, "--board", board, "--moves-are", "numbers", "--out", path
        subprocess.run([*COMMAND, "fit", log, *flags], check=True, capture_output=True)
        people = load_player(path, game)
    counts = watched_games(
        Watch(game, load_player("novice", game), "novice", opponent=people), _DEAL
    )
    wins, blocks, _ = (percent(rate.value) for rate in counts.rates().values())
    share = share_text(counts.share.shifted(1, -1))
    return (
        f"{board}: the table takes {share}. The novice misses {wins} of wins, {blocks} of blocks."
    )


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(compare(sys.argv[1], name), flush=True)
