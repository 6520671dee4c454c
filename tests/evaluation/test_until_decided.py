"""Playing on where a claim is open, with intervals that may be looked at again and again."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
import small_games as games
from ladders import write_ladder
from small_games import edit, project

from ladderproof.evaluation import judge, load_results, run_tournament
from ladderproof.evaluation.stats.intervals import ERROR, error_at_look, share_interval

TRIALS = int(os.environ.get("DECIDED_TRIALS", "20"))
TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
KNOWN = """
import random

class Known:
    features = ("low", "middle", "high")
    def new_state(self, seed):
        return Duel(seed)

class Duel:
    def __init__(self, seed):
        self.seed, self.levels = seed, []
    def to_move(self):
        return len(self.levels) if len(self.levels) < 2 else None
    def legal_actions(self):
        return [0, 1, 2]
    def action_features(self):
        return [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    def play(self, action):
        self.levels.append(action)
    def winner(self):
        first, second = (ODDS[level] for level in self.levels)
        return int(random.Random(f"{self.seed} {self.levels}").random() > first / (first + second))
"""


def known(folder, *shares, **keys):
    """A ladder whose steps have exactly these shares."""
    odds = np.cumprod([1, *(share / (1 - share) for share in (*shares, 0.5))]).tolist()
    Path(folder, "known.py").write_text(f"ODDS = {odds}\n{KNOWN}")
    tiers = [{"name": n, "weights": {n: 1}} for n in ("low", "middle", "high")[: len(shares) + 1]]
    keys = {"game": "known.py:Known", "opening_plies": 0, "until_decided": True} | keys
    return write_ladder(Path(folder, "ladder.toml"), *tiers, **keys)


def rate(ladder, what):
    graduated = [run_tournament(ladder, seed=seed, workers=1).graduated for seed in range(TRIALS)]
    print(f"{what}: {sum(graduated)} of {TRIALS} graduated")
    return sum(graduated) / TRIALS


def test_equal_players_seldom_pass(tmp_path):
    assert rate(known(tmp_path, 0.5, verdict={"claims": ["order"]}), "equal") <= 0.05


def test_a_true_ladder_graduates(tmp_path):
    assert rate(known(tmp_path, 0.65, 0.8), "65/80") >= 0.95


@pytest.mark.parametrize(("spending", "too_many"), [(True, False), (False, True)])
def test_looking_ten_times_is_safe_only_with_the_error_spread_over_the_looks(spending, too_many):
    chance, passes = np.random.default_rng(0), 0
    for _ in range(1000):
        counts, played = np.zeros(5, int), 0
        while played < 50 * 2**9:
            counts += chance.multinomial(played or 50, [0.25, 0, 0.5, 0, 0.25])
            played = int(counts.sum())
            error = error_at_look(played, 50) if spending else ERROR
            if share_interval(counts.tolist(), None, error).low > 0.5:
                passes += 1
                break
    assert (passes > 50) == too_many


def test_games_go_only_where_a_deciding_claim_is_open():
    plain = run_tournament(seed=103, players=["easy", "medium", "blended-hard", "hard"])
    decided = run_tournament(seed=103, players=plain.results.players, until_decided=True)
    assert (plain.status, decided.status) == ("undecided", "holds")
    pairs = zip(plain.results.data["cells"], decided.results.data["cells"], strict=True)
    more = {(new["board"], new["first"], new["second"]) for old, new in pairs if old != new}
    assert more == {(8, "easy", "easy"), (8, "easy", "medium"), (8, "medium", "easy")}


def test_cells_that_played_on_are_those_of_a_longer_run_and_can_be_read_back(ladderproof):
    known(".", 0.6, 0.9)
    ladderproof.output(TOURNAMENT, "--game-log")
    results = load_results("run")
    longest = max(results.data["cells"], key=lambda cell: cell["games"])
    assert results.data["format"] == 2 and longest["games"] > 50
    assert judge(results).status == json.loads(Path("run/verdict.json").read_text())["status"]
    lines = Path("run/games.jsonl").read_text().count("\n")
    assert lines == sum(cell["games"] for cell in results.data["cells"])
    ladderproof.output(
        TOURNAMENT, "--no-until-decided", "--games", longest["games"], "--out", "all"
    )
    assert longest in load_results("all").data["cells"]
    seats = "--first", longest["first"], "--second", longest["second"]
    ladderproof.output("replay run", *seats, "--number", longest["games"] - 1)


def test_a_higher_cap_is_not_advised_if_the_time_ran_out_first(ladderproof, monkeypatch):
    known(".", 0.53)
    monkeypatch.setattr("ladderproof.evaluation.running.Deadline.allows", lambda *_: False)
    out = ladderproof(TOURNAMENT, "--max-games", 100).out
    assert "stopped short of the limit of 100" in out and "raise --max-games" not in out


def test_the_cap_is_told_and_a_higher_one_resumes(ladderproof):
    known(".", 0.53)
    ran = ladderproof(TOURNAMENT, "--max-games", 100, "--check")
    assert ran.status == 1 and "raise --max-games from 100" in ran.out
    assert "resumed 400 games" in ladderproof.output(TOURNAMENT, "--max-games", 400, "--resume")
    ladderproof.output(TOURNAMENT, "--max-games", 400, "--out", "whole")
    assert Path("run/results.json").read_bytes() == Path("whole/results.json").read_bytes()
    assert "is below games" in ladderproof.refusal(TOURNAMENT, "--max-games", 10)


def test_no_games_are_spent_on_repeats(tmp_path):
    verdict = run_tournament(project(games.FORCED, folder=tmp_path, until_decided=True), workers=1)
    assert {cell["games"] for cell in verdict.results.data["cells"]} == {40}


def test_the_gate_blames_no_cell_for_playing_on(ladderproof):
    known(".", 0.65, 0.8)
    assert "Graduated" in ladderproof.output("gate ladder.toml --workers 1 --init")
    edit("ladder.toml", "high = 1", "middle = 2")
    ran = ladderproof("gate ladder.toml --workers 1 --max-games 200")
    assert ran.status == 1 and "Regression" not in ran.out and "it plays weaker" in ran.out


@pytest.mark.parametrize("game", ["cell-division", "picks.py:Picks"])
def test_a_new_ladder_plays_until_decided(ladderproof, game):
    project()
    ladderproof.output("init", game, "--out", "new.toml")
    assert "\nuntil_decided = true" in Path("new.toml").read_text()
