"""Every command that judges a ladder, over a small game of each awkward kind."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest
import small_games as games

from ladderproof.evaluation import judge, load_results

TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
UNSEEDED = """
import random
def choose(state, seed):
    return random.SystemRandom().choice(state.legal_actions())
"""


class Kind(NamedTuple):
    rules: str
    skill_shows: bool = True
    keys: dict = {}  # noqa: RUF012


KINDS = {
    "luck": Kind(games.LUCK),
    "hidden cards": Kind(games.HIDDEN_CARDS),
    "no score": Kind(games.NO_SCORE),
    "double moves": Kind(games.DOUBLE_MOVES),
    "one legal move": Kind(games.FORCED, skill_shows=False),
    "very short": Kind(games.VERY_SHORT, skill_shows=False),
    "endless": Kind(games.ENDLESS, keys={"move_cap": 14}),
}


@pytest.fixture(params=KINDS)
def kind(request, ladderproof):
    kind = KINDS[request.param]
    games.project(kind.rules, games=60, **kind.keys)
    return kind


def test_the_verdict_graduates_just_where_skill_shows(kind, ladderproof):
    assert ladderproof(TOURNAMENT, "--check").status == (0 if kind.skill_shows else 1)
    assert judge(load_results("run")).graduated == kind.skill_shows
    assert load_results("run").data["drift"] == []
    assert ladderproof(TOURNAMENT, "--check", "--players", "hard,easy").status == 1


def test_a_player_that_does_not_repeat_itself_is_drift(kind, ladderproof):
    Path("bot.py").write_text(UNSEEDED)
    players = games.TIERS[0], {"name": "bot", "python": "bot.py:choose"}
    games.project(kind.rules, players, games=8, **kind.keys)
    ran = ladderproof(TOURNAMENT)
    drifting = {row["player"] for row in load_results("run").data["drift"]}
    assert (ran.status, drifting) == ((1, {"bot"}) if kind.skill_shows else (0, set()))


def test_compare_agrees_with_the_verdict(kind, ladderproof):
    flags = "--ladder ladder.toml --games 400 --workers 1 --check"
    ran = ladderproof(f"compare hard easy {flags}")
    assert (ran.status, ran.out.startswith("hard is stronger")) in [
        (0, True) if kind.skill_shows else (1, False)
    ]
    assert ladderproof(f"compare easy hard {flags}").status == 1


def test_calibrate_gives_a_ladder_that_plays_or_says_why_not(kind, ladderproof):
    ran = ladderproof(
        "calibrate --ladder ladder.toml --from easy --to hard --tiers 3 --games 60 "
        "--tolerance 15 --no-plots --workers 1 --out made"
    )
    if not kind.skill_shows:
        assert (
            ran.status == 1 and "not proved" in ran.out and re.search("differ|whole game", ran.out)
        )
        return
    assert ran.status in (0, 1), ran
    ladderproof.output("tournament made/ladder.toml --no-plots --workers 1 --out run")
    results = load_results("run")
    assert len(results.tiers) == 3 and results.data.get("move_cap") == kind.keys.get("move_cap")
    bottom, middle, top = results.tiers
    shares = [results.share("default", tier, bottom).value for tier in (middle, top)]
    assert 0.5 < shares[0] < shares[1]


def test_the_gate_passes_until_the_rules_change(kind, ladderproof):
    ladderproof.output("gate ladder.toml --init --workers 1")
    assert ladderproof("gate ladder.toml --workers 1").status == 0
    games.edit("picks.py", "self.ply, self.points = 0, [0, 0]", "self.ply, self.points = 0, [3, 0]")
    assert ladderproof("gate ladder.toml --workers 1").status == 1
    assert ladderproof("gate ladder.toml --workers 1 --accept hard").status != 0


def test_replay_shows_the_games_that_were_played(kind, ladderproof):
    ladderproof.output(TOURNAMENT, "--game-log")
    rows = map(json.loads, Path("run/games.jsonl").read_text().splitlines())
    played = [row for row in rows if (row.get("first"), row.get("second")) == ("easy", "easy")]
    assert len(played) == 60
    for row in played[:8]:
        text = ladderproof.output("replay run --first easy --second easy --number", row["number"])
        assert re.findall(r"^\d+\. easy \(\w+\): (\d+)", text, re.M) == [*map(str, row["moves"])]
        ending = {1: "(first) wins", 0.5: "draw", 0: "(second) wins"}[row["result"]]
        assert ending in text.splitlines()[-1]
