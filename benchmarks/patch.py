"""How well a two-minute `build --from` follows a patch to the duel.

Usage: python -m benchmarks.patch [--games N]

The earlier duel has no Rage, and another Wolf and Fireball. It gets a default build in runs/patch,
unless that is there already. The patch then gives today's duel. The new Elite plays a fresh one of
ten minutes, and each tier plays the novice on new seeds, both before and after the patch.
"""

import argparse
import sys
from pathlib import Path

from ladderproof.agents import load_player
from ladderproof.evaluation import load_ladder
from ladderproof.evaluation.presentation.wording import share_text

from .against_release import DUEL, GAMES, match, trained
from .timing import run_watched

_BEFORE_THE_PATCH = {
    '    ("Rage", "buff", 1, 2, 0, 2),\n': "",
    '("Wolf", "summon", 2, 3, 2, 3)': '("Wolf", "summon", 2, 2, 2, 3)',
    '("Fireball", "damage", 3, 4, 0, 2)': '("Fireball", "damage", 4, 6, 0, 2)',
}
_RUNS = Path("runs/patch")


def _build(*words: object) -> None:
    """Run `build`, and print what it took and what it said."""
    cost, status, output = run_watched(["build", *words])
    if status > 1:
        sys.exit(output)
    print(f"{output}Built in {cost.seconds:.0f} s and {cost.megabytes:,.0f} MB.", flush=True)


def main() -> None:
    """Make whichever builds and networks are missing, and print how they compare."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1500)
    games = parser.parse_args().games

    rules, before, after = DUEL.read_text(), _RUNS / "before", _RUNS / "after"
    if not before.exists():
        for now, then in _BEFORE_THE_PATCH.items():
            assert now in rules
            rules = rules.replace(now, then)
        _RUNS.mkdir(parents=True, exist_ok=True)
        (_RUNS / "duel.py").write_text(rules)
        _build(f"{_RUNS / 'duel.py'}:Duel", "--out", before)
    if not after.exists():
        _build(GAMES["duel"], "--from", before, "--minutes", 2, "--out", after)

    old, new = (load_ladder(folder / "ladder.toml") for folder in (before, after))
    for tier in new.tiers:
        count = games // 5 if new.player(tier).plays_on_copies else games
        shares = (
            match(each.game, each.player(tier), load_player("novice", each.game), count)
            for each in (old, new)
        )
        print(
            f"{tier} against the novice: {', and then '.join(map(share_text, shares))}", flush=True
        )
    file = trained(GAMES["duel"], 10, Path("runs/against-release/duel/10-minutes"))
    elite, fresh = (load_player(each, new.game) for each in (after / "elite.npz", file))
    built_with = new.player("elite").describe()["simulations"]
    for simulations, count in {built_with: games // 3, 0: 4 * games}.items():
        players = (each.adjusted("simulations", simulations) for each in (elite, fresh))
        share = share_text(match(new.game, *players, count))
        print(f"Against a fresh Elite, with {simulations} simulations each: {share}", flush=True)


if __name__ == "__main__":
    main()
