"""`people` on long logs. Each row has a whole game's moves, and each person has 20 rows."""

import csv
import json
import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ladderproof.envs import make_game

from .timing import cost

_TIERS = {"easy": -900, "medium": -700, "hard": 250, "elite": 1100}
_SETTINGS = "--boards 8 --workers 1"


def _lines(dice: random.Random) -> dict[int | None, list[int]]:
    """A game that each seat wins."""
    game, found = make_game("cell-division", 8), {}
    while not {0, 1} <= found.keys():
        state, moves = game.new_state(0), []
        while state.to_move() is not None:
            moves.append(dice.choice(state.legal_actions()))
            state.play(moves[-1])
        found[state.winner()] = moves
    return found


def _rows(count: int) -> Iterator[dict[str, Any]]:
    dice = random.Random(0)
    lines, strengths = _lines(dice), [dice.gauss(-300, 400) for _ in range(count // 20)]
    for row in range(count):
        person, tier, seat = dice.randrange(len(strengths)), dice.choice([*_TIERS]), row % 2
        won = dice.random() < 1 / (1 + 10 ** ((_TIERS[tier] - strengths[person]) / 400))
        yield {
            "person": f"player {person}",
            "opponent": tier,
            "board": 8,
            "seat": seat,
            "result": "win" if won else "loss",
            "moves": lines[seat if won else 1 - seat],
            "time": datetime.fromtimestamp(1_790_000_000 + 7 * row, UTC).isoformat(),
        }


def _write(path: Path, count: int) -> None:
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        for number, row in enumerate(_rows(count)):
            if path.suffix == ".jsonl":
                file.write(json.dumps(row, separators=(",", ":")) + "\n")
            else:
                sheet.writerows([row.keys(), row.values()][number > 0 :])


def measure() -> dict[str, float]:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        # Played once beforehand, so that its time does not flatter the ratio.
        cost(f"tournament {_SETTINGS} --no-plots --out {folder}")
        for kind in ("jsonl", "csv"):
            log, costs = Path(folder, f"log.{kind}"), []
            for count in (100_000, 1_000_000):
                _write(log, count)
                costs.append(cost(f"people {log} --results {folder} {_SETTINGS}"))
            log.unlink()
            found |= {
                f"{kind}: 100,000 rows, seconds": costs[0].seconds,
                f"{kind}: a million rows, seconds": costs[1].seconds,
                f"{kind}: a million / 100,000": costs[1].seconds / costs[0].seconds,
                f"{kind}: a million rows, megabytes": costs[1].megabytes,
            }
    return found
