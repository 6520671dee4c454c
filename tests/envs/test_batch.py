"""Games in step go as they do one at a time, and moves need not be integers."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import small_games as games
from ladders import run_apart
from own_projects import ROOT
from small_games import line_of, project

from ladderproof.agents import Table
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.batch import Batch
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation import load_results
from ladderproof.evaluation.play.playing import play_game, play_games

KALAH = f"{ROOT}/examples/kalah/kalah.py:FeaturedKalah"
GLOBAL_DICE = """
class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        random.seed(seed)
    def gain(self, action):
        return action * random.randint(0, 1)
"""
SHARED_ROWS = """
ROWS = [[0] for _ in range(6)]

class Table(Scored):
    def action_features(self):
        for action, row in enumerate(ROWS):
            row[0] = (action + sum(self.points)) % 6
        return ROWS
"""
CHESS = """
import chess

class Chess:
    def new_state(self, seed):
        return Position()

class Position:
    def __init__(self):
        self.board = chess.Board()
    def to_move(self):
        return None if self.board.ply() == 6 else int(not self.board.turn)
    def legal_actions(self):
        return self.board.legal_moves
    def play(self, move):
        self.board.push(move)
    def winner(self):
        return None

def first(state):
    return min(state.legal_actions(), key=str)
"""


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def small(rules):
    project(rules)
    return make_game("picks.py:Picks")


def as_alone(game, weights, count=12):
    agents = [Table(weights=weights, temperature=t).agent(game) for t in (0, 0.7)]
    seeds = game_seeds(3, game.board, 0, count)
    outcomes, failure = play_games(game, agents, seeds, 1)
    alone = [play_game(game, agents, row, 1) for row in seeds.tolist()]
    assert failure is None and outcomes.moves == [moves for _, moves in alone]
    winners = [{0: 2, None: 1, 1: 0}[state.winner()] for state, _ in alone]
    assert outcomes.results.tolist() == winners


@pytest.mark.parametrize("rules", ["PLAIN", "NO_SCORE", "LUCK", "HIDDEN_CARDS", "DOUBLE_MOVES"])
def test_small_games_go_in_step_as_they_do_alone(rules):
    game = small(getattr(games, rules))
    assert game.plays_in_step
    as_alone(game, {"gain": 1})


@pytest.mark.parametrize("name", [KALAH, "corporate-cards", "openspiel:backgammon"])
def test_real_games_go_in_step_as_they_do_alone(name):
    game = make_game(name)
    as_alone(game, {feature: 1 - k / 4 for k, feature in enumerate(game.features)}, count=6)


def test_scores_too_large_for_64_bits_pick_the_same_moves():
    rules = games.PLAIN + "    def action_features(self): return [[a * 1e9] for a in range(6)]"
    as_alone(small(rules), {"gain": 99_999})


@pytest.mark.parametrize("rules", [GLOBAL_DICE, SHARED_ROWS])
def test_games_that_have_something_in_common_are_played_one_at_a_time(rules):
    game = small(rules)
    assert not game.plays_in_step
    as_alone(game, {"gain": 1})


@pytest.mark.parametrize("name", [KALAH, "openspiel:leduc_poker", "openspiel:othello"])
def test_a_quicker_batch_answers_as_plain_states_do(name):
    game, answers = make_game(name), []
    for batch in (game.batch(), Batch(game)):
        positions = batch.start(range(5))
        batch.play(positions, [legal[-1] for legal in batch.legal(positions)])
        positions = batch.copy(positions, range(5))
        seats, legal = batch.movers(positions), batch.legal(positions)
        seen = np.array(batch.observations(positions, seats)).tolist()
        rows = batch.features(positions, legal).tolist()
        answers.append((seats, legal, seen, rows, batch.leads(positions)))
    assert type(game.batch()) is not Batch and answers[0] == answers[1]


def test_a_failure_keeps_the_games_before_it_and_names_its_line():
    seeds = game_seeds(1, "default", 0, 9)
    rules = f"""
class Table(Scored):
    def __init__(self, seed):
        super().__init__(seed)
        self.seed = seed
    def gain(self, action):
        return action // (self.seed != {seeds[6, 3]} or self.ply < 5)
"""
    game = small(rules)
    outcomes, failure = play_games(game, [Table(weights={"gain": 1}).agent(game)] * 2, seeds, 0)
    assert len(outcomes) == 6
    assert line_of("return action //") in str(failure) and "play(5)" in str(failure)


def test_moves_of_any_hashable_kind_give_the_same_games_in_every_process(ladderproof):
    Path("bot.py").write_text("def choose(state):\n    return ('take', 3, frozenset('zyx'))\n")
    players = {"name": "easy", "mcts": 1}, {"name": "bot", "python": "bot.py:choose"}
    project(games.WORDS, players, games=4)
    for salt in "12":
        line = f"tournament ladder.toml --no-plots --workers 1 --out {salt}"
        assert run_apart(line, env={"PYTHONHASHSEED": salt}).returncode == 0
    assert Path("1/results.json").read_bytes() == Path("2/results.json").read_bytes()
    assert load_results("1").share("default", "bot", "easy").value > 0.5
    assert "(take, 3, {x, y, z})" in ladderproof.output("replay 1 --first bot --second bot")


def test_python_chess_moves_are_actions(ladderproof):
    Path("game.py").write_text(CHESS)
    game = make_game("game.py:Chess")
    state = game.new_state(0)
    knight = next(a for a in state.legal_actions() if state.action_name(a) == "g1f3")
    twin = pickle.loads(pickle.dumps(state.search_copy(0)))  # It has met no move yet.
    twin.play(knight)
    assert twin.board.fen().startswith("rnbqkbnr/pppppppp/8/8/8/5N2")


def test_a_word_may_turn_up_among_integers():
    rules = """
class Table(Scored):
    def legal_actions(self):
        return [0, 1] if self.ply % 3 < 2 else [None, "pass"]
    def action_features(self):
        return [[0], [1]]
    def gain(self, action):
        return action == "pass"
"""
    game = small(rules)
    as_alone(game, {"gain": 1})
    state, _ = play_game(game, [Table(weights={"gain": 1}).agent(game)] * 2, [1, 2, 3, 4], 0)
    assert state.scores() == (2, 1)


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ("[object(), object()]", "no stable text"),
        ("[0.5, '0.5']", "both are written '0.5'"),
        ("[[0, 1], [2]]", "can be hashed"),
    ],
)
def test_moves_that_cannot_be_told_apart_are_refused(actions, words):
    game = small(f"class Table(Scored):\n    def legal_actions(self): return {actions}\n")
    with pytest.raises(InputError, match=words):
        play_game(game, [Table().agent(game)] * 2, [1, 2, 3, 4], 0)
