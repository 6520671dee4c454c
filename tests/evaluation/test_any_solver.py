"""`solve`, `--accuracy` and `train elite-linear` on games with no engine."""

from pathlib import Path

from own_projects import NIM, ROOT
from small_games import project

from ladderproof.agents import load_table
from ladderproof.envs import make_game
from ladderproof.envs.core import random_walk
from ladderproof.evaluation.play.solver import Solver


def minimax(state):
    if state.to_move() is None:
        return state.scores()[0] - state.scores()[1]
    values = []
    for action in state.legal_actions():
        after = state.search_copy(0)
        after.play(action)
        values.append(minimax(after))
    return (min if state.to_move() else max)(values)


def test_it_agrees_with_plain_minimax_on_late_kalah_positions():
    game = make_game(f"{ROOT}/examples/kalah/kalah.py:Kalah", 4)
    solver, tried = Solver(game), 0
    solver.budget_left = 10**6
    for line in range(12):
        state = game.new_state(0)
        for _ in random_walk(state, line):
            if 0 < 32 - sum(state.scores()) <= 6:
                assert solver.value(state) == minimax(state)
                tried += 1
    assert tried > 10


def test_solve_takes_any_small_game_without_luck(ladderproof):
    Path("nim.py").write_text(NIM)
    assert ladderproof.output("solve --game nim.py:Nim").endswith("or -1:\n1\n")
    assert ladderproof.output("solve --game nim.py:Nim --moves 2").endswith("\n-1\n")
    assert ladderproof.output("solve --game openspiel:tic_tac_toe --moves 4").endswith("\n0\n")
    assert "--moves" in ladderproof.refusal("solve --game openspiel:othello --budget 500")
    assert "has luck" in ladderproof.refusal("solve --game openspiel:backgammon")
    assert "hides information" in ladderproof.refusal("solve --game corporate-cards")


def test_accuracy_tells_a_perfect_player_from_a_careless_one(ladderproof, monkeypatch):
    monkeypatch.setattr("ladderproof.evaluation.accuracy.GAMES", 10)
    best = {"name": "best", "weights": {"gain": 1}}
    project(players=[{"name": "worst", "weights": {"gain": -1}}, best], games=2)
    out = ladderproof.output("tournament ladder.toml --accuracy --no-plots --workers 1")
    assert "5.00 (0%)" in out and "0.00 (100%)" in out


def test_elite_linear_finds_a_switch_of_plan_from_nothing(ladderproof, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    rules = """
Picks.length, Picks.features = 10, ("gain", "odd")

class Table(Scored):
    def action_features(self):
        return [[action / 5, action % 2] for action in range(6)]
    def gain(self, action):
        return action if self.ply < 5 else 5 - action
"""
    project(rules)
    line = "train elite-linear --game picks.py:Picks --generations 16 --games 1"
    ladderproof.output(line)
    table = load_table("runs/elite-linear/elite-linear.toml")
    assert table.weights["gain"] > 0 > table.endgame.weights["gain"] and 0.4 < table.switch <= 0.5
    project()
    assert "fixed `length`" in ladderproof.refusal(line)
