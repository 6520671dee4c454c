"""`calibrate` for people: variety, a stand-in, outsiders, and a setting for each seat."""

import json
import shlex
import tomllib
from pathlib import Path

import pytest
import small_games
from ladders import write_table
from own_projects import tournament

from ladderproof.evaluation import load_ladder

LINE = "calibrate --boards 6 --no-plots --out out"


def section():
    return json.loads(Path("out/run.json").read_text())["calibration"]


def test_the_lowest_tiers_lose_as_asked_to_a_stand_in(ladderproof):
    write_table("people.toml", 0.05, immediate_ai=1, immediate_opp=0.2)
    said = ladderproof.output(LINE, "--against", "people.toml", "--loses", "70,40", "--tiers", 4)
    assert "people over easy" in said
    ladder = load_ladder("out/ladder.toml")
    assert (ladder.tiers, [*ladder.players][-1]) == (["easy", "tier-2", "tier-3", "hard"], "people")
    results = tournament("out/ladder.toml", seed=2027, until_decided=False)
    shares = [results.share(6, "people", tier).value for tier in ladder.tiers[:2]]
    assert shares == pytest.approx([0.7, 0.4], abs=0.03)
    command = json.loads(Path("out/run.json").read_text())["command"]
    assert "--against people.toml --loses 70,40" in shlex.join(shlex.split(command))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--loses 70", "Add --against"),
        ("--against medium --loses 40,70", "less than the last"),
        ("--against medium --loses 100", "from 1 to 99"),
        ("--against hard", "write people=hard"),
        ("--variety 0", "such as 8"),
    ],
)
def test_bad_requests(ladderproof, flags, words):
    assert words in ladderproof.refusal(f"{LINE} {flags}")


def test_a_stand_in_that_is_out_of_reach_is_told(ladderproof):
    ran = ladderproof(f"{LINE} --to medium --against elite-linear --loses 30 --tiers 2 --games 100")
    assert ran.status == 1 and "could be made to lose 30% to elite-linear" in ran.out


def test_varied_tiers_are_calibrated_as_they_will_play_and_outsiders_feel_the_steps(ladderproof):
    said = ladderproof.output(
        f"{LINE} --from medium --tiers 3 --variety 4 --games 300 --tolerance 8"
    )
    players = tomllib.loads(Path("out/ladder.toml").read_text())["player"]
    assert [player["variety"] for player in players] == [4, 4, 4]
    assert "as outsiders feel it" in said
    for step in section()["felt"]:
        assert 0.5 < step["shares"][0]["value"] < 0.97
        assert 0 < step["shares"][0]["high"] - step["shares"][0]["low"] < 0.2


def test_unequal_sides_get_a_setting_each(ladderproof):
    """The seats' features have different scales, so one temperature can't suit both."""
    rules = """
class Table(Scored):
    plies = 6
    def action_features(self):
        return [[action / (5 if self.ply % 2 else 50)] for action in self.legal_actions()]
    def gain(self, action):
        return action * 0.75 + (0.5 if self.ply % 2 == 0 else 0)
"""
    tiers = {"name": "easy", "like": "random"}, {"name": "hard", "weights": {"gain": 1}}
    small_games.project(rules, tiers, opening_plies=0)
    line = "calibrate --ladder ladder.toml --per-seat --step 70,70 --tolerance 8 --games 300"
    said = ladderproof(line, "--no-plots", "--workers", 1, "--out", "out").out
    assert "Against easy, tier-2 takes" in said
    first, second = (load_ladder("out/ladder.toml").player("tier-2").in_seat(s) for s in (0, 1))
    assert second.temperature > 4 * first.temperature
    results = tournament("out/ladder.toml", seed=7, games=600, until_decided=False)
    assert results.share("default", "tier-2", "easy").value == pytest.approx(0.7, abs=0.06)
