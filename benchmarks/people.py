"""The time and the memory of `people` on long logs, in each of the two formats.

Each row has a whole game's moves, and each person has about 20 rows.
"""

import csv
import json
import random
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ladderproof.envs import make_game

from .timing import run_command

_TIER_ELO = {"easy": -900, "medium": -700, "hard": 250, "elite": 1100}
_SETTINGS = "--boards 8 --workers 1"
_ROWS_PER_PERSON = 20


def _games_by_winner(rng: random.Random) -> dict[int | None, list[int]]:
    """Play random games until each seat has won, and return one game's moves for each winner."""
    game, by_winner = make_game("cell-division", 8), {}
    while not {0, 1} <= by_winner.keys():
        state, moves = game.new_state(0), []
        while state.to_move() is not None:
            moves.append(rng.choice(state.legal_actions()))
            state.play(moves[-1])
        by_winner[state.winner()] = moves
    return by_winner


def _simulated_rows(count: int) -> Iterator[dict[str, Any]]:
    """Yield `count` rows of a log, in which people of random strength win as often as Elo says."""
    rng = random.Random(0)
    games, person_elo = (
        _games_by_winner(rng),
        [rng.gauss(-300, 400) for _ in range(count // _ROWS_PER_PERSON)],
    )
    for row in range(count):
        person, tier, seat = rng.randrange(len(person_elo)), rng.choice([*_TIER_ELO]), row % 2
        won = rng.random() < 1 / (1 + 10 ** ((_TIER_ELO[tier] - person_elo[person]) / 400))
        yield {
            "person": f"player {person}",
            "opponent": tier,
            "board": 8,
            "seat": seat,
            "result": "win" if won else "loss",
            "moves": games[seat if won else 1 - seat],
            "time": datetime.fromtimestamp(1_790_000_000 + 7 * row, UTC).isoformat(),
        }


def _write_log(path: Path, count: int) -> None:
    """Write a log of `count` rows, as JSON Lines or as CSV by the ending of `path`."""
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        for number, row in enumerate(_simulated_rows(count)):
            if path.suffix == ".jsonl":
                file.write(json.dumps(row, separators=(",", ":")) + "\n")
            else:
                if number == 0:
                    sheet.writerow(row.keys())
                sheet.writerow(row.values())


def measure() -> dict[str, float]:
    """Return the seconds for 100,000 rows and for a million, and the memory for a million."""
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        # The tournament is played beforehand, so that its time does not flatter the ratio.
        run_command(f"tournament {_SETTINGS} --no-plots --out {folder}")
        for kind in ("jsonl", "csv"):
            log, costs = Path(folder, f"log.{kind}"), []
            for count in (100_000, 1_000_000):
                _write_log(log, count)
                costs.append(run_command(f"people {log} --results {folder} {_SETTINGS}"))
            log.unlink()
            small, large = costs
            figures |= {
                f"{kind}: 100,000 rows, seconds": small.seconds,
                f"{kind}: a million rows, seconds": large.seconds,
                f"{kind}: a million / 100,000": large.seconds / small.seconds,
                f"{kind}: a million rows, megabytes": large.megabytes,
            }
    return figures
