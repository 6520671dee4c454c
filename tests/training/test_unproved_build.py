"""A build that is not proved keeps its claims, ships nothing, and says how to carry it on."""

import json
import shlex
from pathlib import Path

from small_games import GUESSING, PLAIN, SEEN, project

from ladderproof.agents.tables import Table
from ladderproof.evaluation import load_ladder
from ladderproof.training.building.varying import measured_variety

BUILD = "build picks.py:Picks --tiers 2 --no-plots --workers 1 --out out"
CLAIMS = ["order", "both seats", "climbing", "believable"]


def run_printed(ladderproof, said, words, *more):
    """Run the command on the line below the one that holds `words`."""
    line = said.split(words)[1].splitlines()[1]
    return ladderproof("", *shlex.split(line)[1:], *more)


def is_shipped():
    return [Path("out/export").exists(), Path("out/baseline.json").exists()]


def test_a_game_of_pure_luck_is_played_on_and_never_proved(ladderproof, untimed_build):
    untimed_build(generations=1, games=4, aiming=8, proving=40)
    project(GUESSING + SEEN)
    ran = ladderproof(BUILD)
    assert ran.status == 1 and "not proved" in ran.out and "Graduated" not in ran.out, ran
    assert "playing on, to 320 games" in ran.err
    assert load_ladder("out/ladder.toml").claims.claims == CLAIMS
    assert is_shipped() == [False, False] and "Exported" not in ran.out
    assert run_printed(ladderproof, ran.out, "To try the tiers").status == 0
    assert Path("out/unproved-export/tiers.ts").exists()

    trained = Path("out/elite.npz").read_bytes()
    assert run_printed(ladderproof, ran.out, "To train for longer", "--workers", 1).status == 1
    assert json.loads(Path("out/build.json").read_text())["settings"]["minutes"] == 20
    assert Path("out/earlier-1/elite.npz").read_bytes() == trained


def test_the_printed_command_proves_the_same_tiers_and_then_exports(ladderproof, untimed_build):
    untimed_build(generations=4, aiming=40, proving=2)
    project(PLAIN + SEEN)
    ran = ladderproof(BUILD, "--max-games", 2)
    assert ran.status == 1 and "Not proved" in ran.out and is_shipped() == [False, False], ran
    tiers = load_ladder("out/ladder.toml").settings()["the fingerprint of player"]
    while "To play on" in ran.out and load_ladder("out/ladder.toml").max_games < 2000:
        ran = run_printed(ladderproof, ran.out, "To play on", "--workers", 1)
    assert "5 of 5 deciding claims hold" in ran.out and is_shipped() == [True, True], ran
    assert load_ladder("out/ladder.toml").settings()["the fingerprint of player"] == tiers
    assert "passed" in ladderproof.output("gate out/ladder.toml --baseline out/baseline.json")

    assert ladderproof(BUILD, "--max-games", 2, "--resume").status == 1
    assert is_shipped() == [False, False] and [*Path("out").glob("earlier-*/export/tiers.ts")]


FORCED_OPENING = """
class Table(Scored):
    plies = 40
    def action_features(self):
        gains = [1, 0, 0, 0, 0, 0] if self.ply < 6 else [1, 0.99, 0.98, 0.97, 0, 0]
        return [[gain] for gain in gains]
"""
"""A table has one good move in each of its first three turns, and four in every later one."""


def test_the_variety_grows_until_the_games_differ(ladderproof):
    project(FORCED_OPENING)
    ladder, elite = load_ladder("ladder.toml"), Table(weights={"gain": 1})
    assert measured_variety(ladder, elite, 3) == 6
    assert measured_variety(ladder, elite, 7) == 7
