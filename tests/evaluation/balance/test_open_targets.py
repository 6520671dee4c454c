"""`tune` says "Met" only of what it has proved."""

import json
import shlex
from pathlib import Path

from small_games import TUNABLE, project

# The first player wins about 80% of these games, and the one number that may move has no effect.
RULES = TUNABLE.replace("game.handicap + 0.5", "0.5")
TUNE = (
    "tune --ladder ladder.toml --players hard --opening-plies 0 --vary handicap=0:1 --games 100 "
    "--no-plots --no-tournament --workers 1 --out run --target"
)
NARROW = "first_player_win_rate=75%:85%"
"""Narrower than the interval of 200 games."""


def saved():
    return json.loads(Path("run/tuned.json").read_text())


def test_an_open_target_is_not_met_and_the_printed_command_proves_it(ladderproof):
    project(RULES)
    ran = ladderproof(TUNE, NARROW, "--max-games", 200)
    assert ran.status == 1 and "Not proved: first player win rate" in ran.out, ran
    assert "Met" not in ran.out and saved()["games"] == 200
    assert not Path("run/report.html").exists()

    while "To play on" in ran.out and saved()["games"] < 5000:
        play_on = ran.out.split("To play on:\n")[1].splitlines()[0]
        ran = ladderproof("", *shlex.split(play_on)[1:], "--workers", 1)
    assert ran.status == 0 and "Met as it is" in ran.out and "resumed 0" not in ran.out, ran
    carried_on = saved()
    assert carried_on["metrics"]["first_player_win_rate"]["low"] >= 0.75

    ladderproof.output(TUNE, NARROW, "--max-games", 5000)
    assert saved()["metrics"] == carried_on["metrics"]

    deal = f"--games {carried_on['games']} --seed {carried_on['seed']} --opening-plies 0"
    ladderproof.output(f"simulate --ladder ladder.toml {deal} --no-plots --workers 1 --out whole")
    assert json.loads(Path("whole/metrics.json").read_text())["metrics"] == carried_on["metrics"]


def test_a_target_that_is_decided_at_once_gets_no_more_games(ladderproof):
    project(RULES)
    ran = ladderproof(TUNE, "first_player_win_rate=10%:20%")
    assert (ran.status, saved()["games"]) == (1, 100)
    assert "Out of reach" in ran.out and "To play on" not in ran.out
    assert "--max-games must be from 100" in ladderproof.refusal(TUNE, NARROW, "--max-games", 50)
