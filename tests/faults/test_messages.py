"""Mistakes get one message, with the place and a fix that works."""

import json
from pathlib import Path

import pytest
import small_games as games
from ladders import run_apart, write_ladder
from small_games import edit, line_of, project

from ladderproof.envs import InputError, make_game
from ladderproof.evaluation import load_results, run_tournament

TOURNAMENT = "tournament ladder.toml --no-plots --workers 1 --out run"
SIMULATE = "simulate --ladder ladder.toml --players easy,hard --games 5 --no-plots --workers 1"
GATE = "gate ladder.toml --workers 1"
TIMID = {"name": "timid", "weights": {"gain": -1}}, {"name": "bold", "weights": {"gain": 1}}


def with_method(text, base="Scored"):
    return f"class Table({base}):\n    {text}\n"


def test_cards_for_a_game_without_any(ladderproof):
    Path("cards.csv").write_text("name,cost\n")
    write_ladder("ladder.toml", "easy", "hard", cards="cards.csv")
    assert "cards" in ladderproof.refusal(TOURNAMENT)


@pytest.mark.parametrize(
    ("method", "command"),
    [
        ("def metrics(self): return [3]", SIMULATE),
        ("def legal_actions(self): return [2**63]", TOURNAMENT),
        ("def legal_actions(self): return None", TOURNAMENT),
        ("def action_features(self): return [[10**400]] * 6", TOURNAMENT),
        ("def scores(self): return 10**400, 0", TOURNAMENT),
        ("def scores(self): return float('nan'), 0", TOURNAMENT),
        ("def scores(self): return 'ab'", TOURNAMENT),
        ("def winner(self): return 'first'", TOURNAMENT),
        ("def to_move(self): return [0]", TOURNAMENT),
    ],
)
def test_nonsense_from_a_game_is_told_at_its_line(ladderproof, method, command):
    project(with_method(method))
    assert line_of(method) in ladderproof.refusal(command)


def test_metrics_may_be_none(ladderproof):
    project(with_method("def metrics(self): return None"))
    assert "turns" in ladderproof.output(SIMULATE)


def test_wrong_arguments_from_python_are_input_errors(ladderproof):
    results = run_tournament(project(), workers=1).results
    for call in (
        lambda: results.share(9, "hard", "easy"),
        lambda: results.share("default", "hard", "nobody"),
        lambda: results.diff("default", "hard", "hard"),
        lambda: make_game("cell-division", size=4),
    ):
        with pytest.raises(InputError):
            call()


def test_results_over_the_limit_are_refused_unread(ladderproof, monkeypatch):
    with Path("results.json").open("wb") as file:
        file.truncate(2**32)
    monkeypatch.setattr(Path, "open", lambda *_: pytest.fail("it was read"))
    with pytest.raises(InputError, match="over the limit"):
        load_results("results.json")


def test_players_who_never_finish_draw_at_the_cap_and_are_named(ladderproof):
    project(games.ENDLESS, TIMID, games=2, opening_plies=0)
    out = ladderproof.output(TOURNAMENT, "--move-cap", 50)
    assert "2 games reached the cap of 50 moves" in out and "timid against timid" in out
    cell = load_results("run").cell("default", "timid", "timid")
    assert (cell["draws"], cell["capped"]) == (2, 2)
    assert "capped" not in load_results("run").cell("default", "bold", "timid")


@pytest.mark.parametrize(("plies", "capped"), [(100_000, False), (100_001, True)])
def test_without_a_cap_a_game_may_last_100_000_moves(ladderproof, plies, capped):
    project(with_method(f"plies = {plies}"), ["random"], games=1, opening_plies=1000)
    line = "simulate --ladder ladder.toml --games 1 --no-plots --workers 1 --out run"
    ladderproof.output(line, "--players", "random,random")
    metrics = json.loads(Path("run/metrics.json").read_text())["metrics"]
    assert metrics.get("capped", {"value": 0})["value"] == capped


@pytest.mark.parametrize("hang", ["while True: pass", "import time; time.sleep(999)"])
def test_a_game_that_hangs_is_stopped_at_its_line(ladderproof, hang):
    project(with_method(f"def gain(self, action):\n        {hang}"))
    ran = run_apart(TOURNAMENT, env={"LADDERPROOF_STALL_SECONDS": "1"}, timeout=60)
    assert ran.returncode == 2 and line_of(hang) in ran.stderr


def test_what_a_game_prints_stays_out_of_the_gates_markdown(ladderproof):
    chatter = "print('chat'); __import__('os').write(1, b'chat'); return action"
    project(with_method(f"def gain(self, action): {chatter}"), games=2)
    ladderproof.output(GATE, "--init")
    ran = run_apart(GATE)
    assert ran.returncode == 0 and "chat" in ran.stderr
    assert ran.stdout.startswith("#") and "chat" not in ran.stdout


def test_an_opening_that_is_the_whole_game_should_be_lowered(ladderproof):
    project(games.VERY_SHORT, games=400)
    out = ladderproof.output(TOURNAMENT)
    assert "lower --opening-plies" in out and "raise --opening-plies" not in out
    ladderproof.output(TOURNAMENT, "--opening-plies", 0)
    assert load_results("run").share("default", "hard", "easy").low > 0.5


def test_a_step_the_wrong_way_round_is_not_called_filler(ladderproof):
    project(players=TIMID[::-1])
    out = ladderproof.output(TOURNAMENT)
    assert "does not beat" in out and "filler" not in out
    assert "filler" not in ladderproof.output(TOURNAMENT, "--games", 2)
    assert json.loads(Path("run/verdict.json").read_text())["steps"][0]["flag"] is None


def test_init_refuses_what_check_game_refuses(ladderproof):
    project(games.LUCK.replace("Random(seed)", "Random()"))
    assert ladderproof("check-game picks.py:Picks").status == 1
    assert "seed" in ladderproof.refusal("init --game picks.py:Picks --out new.toml")
    assert not Path("new.toml").exists()


def test_a_class_of_another_framework_is_not_blamed_on_our_source(ladderproof):
    Path("other.py").write_text(
        "import pettingzoo\nclass Theirs(pettingzoo.AECEnv):\n    pass\n"
        "class Needy:\n    def __init__(self, players, history): pass\n"
    )
    assert "pettingzoo:" in ladderproof.refusal("tournament --game other.py:Theirs")
    message = ladderproof.refusal("tournament --game other.py:Needy")
    assert "new_state" in message and "envs/" not in message


def test_the_gate_names_a_feature_that_was_edited(ladderproof):
    project()
    ladderproof.output(GATE, "--init")
    edit("picks.py", "[action / 5]", "[action / 50]")
    ran = ladderproof(GATE)
    assert ran.status == 1 and "feature" in ran.out and "gain" in ran.out
    assert "the engine" not in ran.out


def test_a_python_player_may_differ_by_board(ladderproof):
    Path("bots.py").write_text("def first(state, seed): return state.legal_actions()[0]\n")
    bot = {"name": "bot", "python": "bots.py:first", "board": {"4": {"like": "hard"}}}
    write_ladder("ladder.toml", bot, "hard", boards=[3, 4], games=4)
    ladderproof.output(TOURNAMENT)
    mine, hards = (load_results("run").roster[name]["fingerprints"] for name in ("bot", "hard"))
    assert mine[0] != hards[0] and mine[1] == hards[1]


@pytest.mark.parametrize("seconds", ["-1", "nan", "soon"])
def test_a_bad_time_limit_is_refused(ladderproof, monkeypatch, seconds):
    project()
    monkeypatch.setenv("LADDERPROOF_STALL_SECONDS", seconds)
    assert "give 0 or more" in ladderproof.refusal(TOURNAMENT)
