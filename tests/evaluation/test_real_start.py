"""The note on tiers that play few different games from the real start."""

import json
import re
from pathlib import Path

from ladders import write_ladder
from small_games import LUCK, project

PLAY = "tournament ladder.toml --no-plots --workers 1 --check"
EASY = {"name": "easy", "weights": {"gain": 1}, "temperature": 5}
FIXED = [EASY, {"name": "hard", "weights": {"gain": 1}}]
NOTE = "From the real start"


def saved(folder="runs/tournament"):
    return json.loads(Path(folder, "verdict.json").read_text(encoding="utf-8"))


def test_a_tier_that_repeats_itself_is_noted_and_still_graduates(ladderproof):
    project(players=FIXED)
    told = ladderproof.output(PLAY)
    (note,) = (f["text"] for f in saved()["findings"] if f["kind"] == "note")
    assert note.startswith(f"{NOTE}, Hard (1 different game in 12) can be learnt by heart")
    assert "`variety = 8`" in note and "`ladderproof exploit hard --ladder ladder.toml`" in note
    rows = [(row["player"], row["games"], row["few"]) for row in saved()["real_start"]]
    assert rows == [("easy", 4, False)] * 2 + [("hard", 12, True)] * 2
    assert note in told and note in ladderproof.output("report runs/tournament")
    assert re.sub("`(.*?)`", r"<code>\1</code>", note) in Path(
        "runs/tournament/report.html"
    ).read_text(encoding="utf-8")


def test_luck_makes_it_moot(ladderproof):
    project(LUCK, FIXED)
    assert NOTE not in ladderproof(PLAY).out and saved()["real_start"] == []


def test_a_failure_from_the_real_start_loses_neither_the_run_nor_the_other_tiers(ladderproof):
    Path("bot.py").write_text("def move(state):\n    return 5 if state.ply > 1 else 1 / 0\n")
    worst = {"name": "worst", "weights": {"gain": -1}}
    project(players=[{"name": "bot", "python": "bot.py:move"}, worst], games=12)
    ran = ladderproof(PLAY.removesuffix(" --check"))
    assert ran.status == 0 and "were left out: bot failed" in ran.err
    assert f"{NOTE}, worst (1 " in ran.out


def test_calibrate_tells_it_too(ladderproof):
    write_ladder("ladder.toml", "hard", "elite", boards=[4])
    line = "calibrate --ladder ladder.toml --from hard --to elite --tiers 2 --games 12"
    told = ladderproof(f"{line} --no-plots --workers 1 --out out").out
    (note,) = (f["text"] for f in saved("out")["findings"] if NOTE in f["text"])
    assert note in told and "Elite (1 " in note and "out" not in note.split()
    assert "`ladderproof exploit elite --ladder out/ladder.toml`" in told


SHORT_AGAINST_RANDOM = """
class Table(Scored):
    plies = 16
    def to_move(self):
        return None if min(self.points) < 0 else super().to_move()
    def legal_actions(self):
        return list(range(40))
    def is_safe(self, action):
        return action == 0 if self.ply < 4 else action < 4
    def action_features(self):
        return [[self.is_safe(action) - action / 1000] for action in self.legal_actions()]
    def gain(self, action):
        return action if self.is_safe(action) else -100
"""
"""A wrong move loses at once. The opening has one safe move, and every later turn has four."""


def test_a_varied_tier_is_judged_on_games_that_last_long_enough_to_vary(ladderproof):
    def note(variety):
        hard = {"name": "hard", "weights": {"gain": 1}, "variety": variety}
        project(SHORT_AGAINST_RANDOM, [EASY, hard], games=12, opening_plies=0)
        lines = ladderproof(PLAY).out.splitlines()
        return next((line for line in lines if NOTE in line and "Hard" in line), "")

    assert note(8) == ""
    assert "more `variety` than 2" in note(2)
