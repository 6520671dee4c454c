"""The quick path beside boardgame.io's own reducer: `python -m benchmarks.web_games [GAME ...]`.

A game is named as for any command. Both ways make the moves of the same random games.
"""

import json
import subprocess
import sys
from pathlib import Path

from ladderproof.envs.hosted.rules import find_rules

_ROOT = Path(__file__).parents[1]
_EXAMPLE = f"boardgame.io:{_ROOT}/examples/boardgame_io/game.mjs:Harvest"


def measure(spec: str = _EXAMPLE) -> dict[str, float]:
    """Return the moves for each CPU second of both ways, and their ratios."""
    rules = find_rules(spec, Path.cwd())
    assert rules, f"{spec} is no boardgame.io game"
    command = ["node", Path(__file__).with_suffix(".mjs"), *rules.words, _ROOT / "tests/node"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


if __name__ == "__main__":
    for name in sys.argv[1:] or [_EXAMPLE]:
        print(
            name, *(f"  {label}: {value:,.1f}" for label, value in measure(name).items()), sep="\n"
        )
