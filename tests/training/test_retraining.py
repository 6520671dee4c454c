"""A retrain says whether to ship it."""

import json
import re
import shlex
from pathlib import Path

import pytest
from ladders import write_ladder, write_table
from small_games import project

from ladderproof.agents import Table, load_table
from ladderproof.evaluation import load_ladder
from ladderproof.evaluation.comparing.retraining import judge_retrain
from ladderproof.evaluation.ladders.ladder import Entrant
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.running.pools import Processes

TRAIN = "train hard --ladder ladder.toml --steps 1 --envs 32 --no-plots --workers 1 --out run"
STANDING_STILL = "--learning-rate 1e-9 --warm-start"


def ladder_with(hard):
    Path("tiers").mkdir()
    Path("tiers/hard.toml").write_bytes(hard)
    tier = {"name": "hard", "weights": "tiers/hard.toml"}
    write_ladder("ladder.toml", "easy", tier, boards=[6], games=20)


@pytest.mark.parametrize(
    ("start", "old", "outcome", "statuses"),
    [
        ("medium", "hard", "weaker", (1, 1)),
        ("hard", "hard", "no different", (1, 0)),
        ("hard", "medium", "stronger", (0, 0)),
    ],
)
def test_the_first_sentence_and_the_status(ladderproof, start, old, outcome, statuses):
    ladderproof.output(f"export {old} --out old.toml")
    ladder_with(Path("old.toml").read_bytes())
    line = f"{TRAIN} {STANDING_STILL} {start} --require"
    first = ladderproof(line, "stronger")
    assert first.out.lower().startswith(outcome)
    assert json.loads(Path("run/verdict.json").read_text())["retrain"]["outcome"] == outcome
    assert (first.status, ladderproof(line, "not-weaker", "--resume").status) == statuses


def test_with_no_ladder_a_weaker_table_is_not_offered_as_the_one_to_export(ladderproof):
    """The advice is to keep the old table or to train again, before any use of the new one."""
    line = "train hard --steps 1 --envs 8 --boards 5 --no-tournament --no-plots --out run"
    advice = ladderproof.output(line).partition("Keep the shipped hard.")[2]
    assert 0 < advice.index("train for longer") < advice.index("all the same. Export it")


def test_the_commands_that_it_prints_adopt_the_table(ladderproof):
    old = write_table("old.toml", openness=1).read_bytes()
    ladder_with(old)
    ladderproof.output("gate ladder.toml --init")
    out = ladderproof.output(f"{TRAIN} {STANDING_STILL} hard")
    commands = re.findall(r"^ +ladderproof (.*)", out.split("To adopt it:")[1], re.M)
    assert [line.split()[0] for line in commands] == ["adopt", "tournament", "gate"]
    for line in commands:
        ladderproof.output("", *shlex.split(line))
    assert load_table("tiers/hard.toml").weights == load_table("run/hard.toml").weights
    assert Path("tiers/earlier-1/hard.toml").read_bytes() == old
    ladderproof.output("gate ladder.toml")


def outcome_of(ladder, old):
    with Arena(workers=1) as arena:
        return judge_retrain(load_ladder(ladder), "new", Entrant("old", old), arena)


def test_better_on_one_board_and_worse_on_another_is_mixed(ladderproof):
    new = {"name": "new", "like": "hard", "board": {"7": {"like": "easy"}}}
    old = load_ladder().player("medium")
    assert outcome_of(write_ladder("l.toml", new, boards=[6, 7]), old).outcome == "mixed"


def test_beating_the_old_table_but_losing_to_the_rest_is_mixed(ladderproof):
    rules = """
Picks.features = ("rock", "paper", "scissors")
class Table(Base):
    plies = 2
    def __init__(self, seed):
        super().__init__(seed)
        self.upset = random.Random(seed).random() < 0.1
    def legal_actions(self): return [0, 1, 2]
    def action_features(self): return [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    def winner(self):
        lead = (self.points[0] - self.points[1]) % 3
        return (lead - 1) ^ self.upset if lead else None
"""
    players = [{"name": n, "weights": {w: 1}} for n, w in (("easy", "scissors"), ("new", "paper"))]
    found = outcome_of(project(rules, players, opening_plies=0), Table(weights={"rock": 1}))
    assert (found.boards[0].outcome, found.outcome) == ("stronger", "mixed"), found
    assert "less from the other tiers" in found.sentence


def test_one_game_repeated_is_undecided(ladderproof):
    ladder = project(players=[{"name": "new", "weights": {"gain": 1}}], opening_plies=0)
    found = outcome_of(ladder, Table(weights={"gain": -1}))
    assert found.outcome == "undecided" and "--opening-plies" in found.sentence


def test_requirements_are_checked_before_any_training(ladderproof):
    project(players=[{"name": "easy", "weights": {"gain": 1}}])
    assert "no hard yet" in ladderproof.refusal(TRAIN, "--require", "stronger")
    assert "not-weaker" in ladderproof.refusal(TRAIN, "--require", "not_weaker")
    assert "--seeds" in ladderproof.refusal(TRAIN, "--seeds", 0)
    assert not Path("run/hard.toml").exists()


def test_a_damaged_hard_is_not_swapped_for_another_opponent(ladderproof):
    ladder_with(b"[weights]\nopenes = 1\n")
    assert "did you mean 'openness'" in ladderproof.refusal(TRAIN, "--require", "stronger")
    ran = ladderproof(TRAIN, "--no-tournament")
    assert ran.status == 0 and "is not compared with the ladder's hard" in ran.err
    assert "shipped hard" not in ran.out


def test_the_best_of_several_seeds_is_kept_and_history_lines_the_runs_up(
    ladderproof, monkeypatch, few_games
):
    project(games=10)
    shared_jobs, submit = [], Processes.submit
    monkeypatch.setattr(
        Processes, "submit", lambda pool, job: shared_jobs.append(repr(job)) or submit(pool, job)
    )
    ladderproof.output(TRAIN, "--label", "first try", "--seed", 5, "--games", 7)
    assert json.loads(Path("run/results.json").read_text())["games"] == 7
    alone = load_table("run/hard.toml")
    ladderproof.output(TRAIN, "--seed", 4, "--seeds", 2, "--workers", 2, "--no-tournament")
    assert sum("_train_one_seed" in job for job in shared_jobs) == 2
    record = json.loads(Path("run/run.json").read_text())
    shares = record["training"]["seeds"]
    assert set(shares) == {"4", "5"} and "--seed 4" in record["command"]
    best = Path(f"run/seed-{max(shares, key=shares.get)}/hard.toml")
    assert Path("run/candidate-1/hard.toml").read_bytes() == best.read_bytes()
    assert load_table("run/hard.toml") == alone
    assert load_table("run/seed-5/hard.toml").weights == alone.weights
    assert not Path("run/results.json").exists()
    ladderproof.output("export run/candidate-1 --game picks.py:Picks --out best.json")
    _, older, newer = ladderproof.output("history run").split("\n\n")[0].splitlines()
    assert "earlier-1" in older and "first try" in older and "earlier-1" not in newer


def test_a_first_table_goes_where_the_ladder_looks(ladderproof):
    write_ladder("ladder.toml", "easy", {"name": "top", "weights": "ai/top.csv"}, boards=[4])
    out = ladderproof.output(f"{TRAIN} --player top --no-tournament")
    assert out.startswith("A new table is trained")
    ladderproof.output("", *shlex.split(re.findall(r"^ +ladderproof (.*)", out, re.M)[0]))
    assert load_ladder("ladder.toml").tiers == ["easy", "top"]
