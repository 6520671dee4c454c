"""The verdict's colour, its first words, and findings that pull one way."""

import json
from pathlib import Path

import pytest
import small_games as games
from small_games import project

TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"


def tiers(*temperatures):
    return [{"name": f"t{t}", "weights": {"gain": 1}, "temperature": t} for t in temperatures]


def verdict(folder="run"):
    return json.loads(Path(folder, "verdict.json").read_text())


@pytest.mark.parametrize(
    ("temperatures", "colour", "words"),
    [((2, 0.4), "green", "claims hold."), ((9, 0.02), "amber", "but t9 to t0.02 is a wall")],
)
def test_only_a_ladder_with_nothing_wrong_is_green(ladderproof, temperatures, colour, words):
    project(players=tiers(*temperatures), games=150)
    out = ladderproof.output(TOURNAMENT, "--check")
    assert verdict()["colour"] == colour and words in verdict()["headline"]
    assert ("ladderproof calibrate" in out) == (colour == "amber")


def test_the_command_that_it_names_mends_the_wall(ladderproof):
    out = ladderproof.output("tournament --players medium,hard --boards 7 --no-plots")
    (mend,) = (line.split()[1:] for line in out.splitlines() if "ladderproof calibrate" in line)
    ladderproof.output("", *mend, "--no-plots")
    assert not any(step["flag"] == "wall" for step in verdict("runs/calibrated")["steps"])


def test_a_calibration_that_is_not_as_asked_is_not_green(ladderproof):
    line = "calibrate --from medium --to hard --boards 4 --tiers 9 --games 400 --out run"
    assert ladderproof(line).status == 1
    assert verdict()["colour"] != "green" and "Not as asked" in Path("run/report.html").read_text()


def test_a_seat_that_decides_most_games_is_said_first(ladderproof):
    rules = "class Table(Scored):\n    def gain(self, a): return a + 11 * (self.ply == 0)\n"
    project(rules, tiers(2, 0.4), games=200)
    ladderproof.output(TOURNAMENT)
    first = verdict()["findings"][0]
    assert first["kind"] == "seat" and "whoever moves first" in first["text"]
    assert verdict()["colour"] != "green"


def test_tiers_the_wrong_way_round_get_one_finding(ladderproof):
    project(players=games.TIERS[::-1])
    ladderproof.output(TOURNAMENT)
    faults = [each["text"] for each in verdict()["findings"] if each["kind"] != "note"]
    assert ["does not beat" in text for text in faults] == [True]
    assert verdict()["colour"] == "red"


def test_a_board_that_does_not_decide_gives_no_advice_against_those_that_do(ladderproof):
    ladderproof.output("tournament --players hard,elite --boards 4,8 --no-plots --out run")
    texts = [each["text"] for each in verdict()["findings"]]
    assert "try a tier between" in texts[0] and any("filler on 4×4" in text for text in texts)
    assert not any("drop one" in text for text in texts)
