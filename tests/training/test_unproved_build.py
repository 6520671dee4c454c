"""A build that is not proved keeps its claims, is only a draft, and says how to carry it on."""

import json
import math
import shlex
from pathlib import Path

import pytest
from small_games import GUESSING, PLAIN, SEEN, project

from ladderproof.agents.tables import Table
from ladderproof.evaluation import load_ladder, load_results
from ladderproof.evaluation.running import Deadline
from ladderproof.training.building.varying import choose_variety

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
    assert "A draft, which is not proved: out/unproved-export/tiers.ts" in ran.out
    assert Path("out/unproved-export/tiers.ts").read_text().startswith("// DRAFT: ")

    trained = Path("out/elite.npz").read_bytes()
    assert run_printed(ladderproof, ran.out, "To train on", "--workers", 1).status == 1
    assert json.loads(Path("out/build.json").read_text())["settings"]["minutes"] == 20
    assert Path("out/earlier-1/elite.npz").read_bytes() == trained


@pytest.mark.parametrize(("to", "file"), [("csharp", "tiers.cs"), ("gdscript", "tiers.gd")])
def test_a_build_with_no_time_for_games_gives_a_draft_that_its_command_proves(
    ladderproof, untimed_build, to, file
):
    untimed_build(generations=2, sketch=True)
    project(PLAIN + SEEN)
    ran = ladderproof(BUILD, "--to", to, "--minutes", 1)
    assert ran.status == 1 and "Not proved: this is a draft" in ran.out, ran
    assert is_shipped() == [False, False] and not Path("out/results.json").exists()
    assert "DRAFT: " in Path("out/unproved-export", file).read_text().splitlines()[0]
    draft = load_ladder("out/ladder.toml")
    assert draft.claims.claims == CLAIMS
    assert draft.player("easy").temperature > draft.player("elite").temperature

    untimed_build(generations=3, aiming=40, proving=40)
    ran = run_printed(ladderproof, ran.out, "To train on", "--workers", 1)
    assert "Graduated" in ran.out and is_shipped() == [True, True], ran
    origin = load_ladder("out/ladder.toml").player("elite").origin
    assert origin["earlier_steps"] == draft.player("elite").origin["steps"]


def test_a_build_stops_playing_on_when_its_time_is_up_unless_it_is_given_a_limit(
    ladderproof, untimed_build, monkeypatch
):
    untimed_build(generations=1, games=4, aiming=8, proving=20)
    monkeypatch.setattr(
        Deadline, "seconds_left", property(lambda own: math.inf if own._end == math.inf else -1)
    )
    project(GUESSING + SEEN)

    def most_games():
        return max(cell["games"] for cell in load_results("out").data["cells"])

    ran = ladderproof(BUILD)
    assert ran.status == 1 and most_games() == 20 and "the greedy bot" not in ran.out, ran
    assert json.loads(Path("out/build.json").read_text())["left_out"]
    tiers = load_ladder("out/ladder.toml").settings()["the fingerprint of player"]
    ladderproof(BUILD, "--resume", "--max-games", 80)
    assert most_games() == 80
    assert load_ladder("out/ladder.toml").settings()["the fingerprint of player"] == tiers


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
    assert not Path("out/unproved-export").exists()
    assert "DRAFT" not in Path("out/export/tiers.ts").read_text()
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
    assert choose_variety(ladder, elite, 3) == (6, None)
    assert choose_variety(ladder, elite, 7) == (7, None)
