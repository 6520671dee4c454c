"""`play`: taking moves back, and keeping a log."""

import json
from pathlib import Path

import small_games

from ladderproof.envs import make_game

PLAY = "play --ladder ladder.toml --against hard --seed 3 --log logs/games.jsonl"


def rows():
    return [*map(json.loads, Path("logs/games.jsonl").read_text().splitlines())]


def test_games_are_added_to_the_log_and_replay_from_it(ladderproof):
    small_games.project(small_games.LUCK)
    said = ladderproof.output(PLAY, "--person", "=Ann", typed="5\n" * 5)
    Path("logs/games.jsonl").write_text(Path("logs/games.jsonl").read_text().rstrip())
    ladderproof.output(PLAY, "--second", typed="1\nquit\n")
    whole, left = rows()
    state = make_game("picks.py:Picks").new_state(whole["seed"])
    for move in whole["moves"]:
        state.play(move)
    assert "you {:g}, hard {:g}".format(*state.scores()) in said
    assert whole["result"] == {0: "win", 1: "loss", None: "draw"}[state.winner()]
    assert (whole["person"], whole["opponent"], whole["seat"], whole["undos"]) == (
        "=Ann",
        "hard",
        0,
        0,
    )
    assert (left["result"], left["seat"], left["moves"][1], len(left["moves"])) == ("quit", 1, 1, 3)


def test_undo_goes_back_to_the_last_choice(ladderproof):
    small_games.project()
    said = ladderproof.output(PLAY, typed="undo\n1\n2\n3\nundo\nu\n4\n")
    assert "no move to take back" in said and said.count("You took your move back") == 2
    assert (rows()[0]["moves"][::2], rows()[0]["undos"]) == ([1, 4], 2)


def test_a_file_that_is_no_log_is_left_alone(ladderproof):
    before = small_games.project().read_bytes()
    assert "is no log" in ladderproof.refusal(PLAY, "--log", "ladder.toml")
    assert "end it in .jsonl" in ladderproof.refusal(PLAY, "--log", "games.csv")
    assert Path("ladder.toml").read_bytes() == before
