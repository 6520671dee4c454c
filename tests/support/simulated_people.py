"""People of known strength, who move up when they win and leave when they lose too often."""

import json
import math
import random
from pathlib import Path

import numpy as np

from ladderproof.evaluation.people.careers import GAMES

TIERS = ("easy", "medium", "hard", "elite")


def simulate(strengths, tiers, first_move, seed, patience=8):
    """Rows of `GAMES`. `tiers` are the ratings that people really meet."""
    dice, rows = random.Random(seed), []
    for person, strength in enumerate(strengths):
        tier = int(dice.random() < 0.2)
        for _ in range(60):
            seat = int(dice.random() < 0.3)
            lead = strength - tiers[tier] + (-first_move if seat else first_move)
            chance = 1 / (1 + 10 ** (-lead / 400))
            drawn, luck = 0.2 * min(chance, 1 - chance), dice.random()
            result = 2 if luck < chance - drawn / 2 else 1 if luck < chance + drawn / 2 else 0
            rows.append((len(rows) + 1, person, tier, 0, seat, result, 0))
            if dice.random() < (0.02 if result == 2 else 1 / patience):
                break
            if result == 2 and dice.random() < 0.7:
                tier = min(tier + 1, len(tiers) - 1)
            elif result == 0 and dice.random() < 0.1:
                tier = max(tier - 1, 0)
    return np.array(rows, GAMES)


def crowd(count, seed, shape="bell"):
    dice = random.Random(f"crowd {seed}")
    draw = {
        "bell": lambda: dice.gauss(0, 200),
        "wide": lambda: dice.uniform(-700, 700),
        "two groups": lambda: dice.gauss(math.copysign(250, dice.random() - 0.7), 80),
    }[shape]
    return np.array([draw() for _ in range(count)])


def log_rows(games, tiers=TIERS, **more):
    words = ("loss", "draw", "win")
    return [
        {"person": f"p{person}", "opponent": tiers[tier], "seat": seat, "result": words[result]}
        | more
        for _, person, tier, _, seat, result, _ in games.tolist()
    ]


def write_log(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return Path(path)
