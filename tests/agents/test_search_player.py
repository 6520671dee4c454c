import pytest
from own_projects import NIM, section_player, write

from ladderproof.agents.core.fixed_positions import fixed_positions
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import InputError, make_game

GAMBLE = """
import random

class Gamble:
    def new_state(self, seed):
        return Choice(seed)

class Choice:
    '''Action 0 wins with odds of 0.3, and action 1 with 0.7. The other seat just passes.'''
    def __init__(self, seed):
        self.luck, self.result = random.Random(seed).random(), None
        self.moves = []
    def to_move(self):
        return len(self.moves) if self.result is None else None
    def legal_actions(self):
        return [0] if self.moves else [0, 1]
    def play(self, action):
        self.moves.append(action)
        if len(self.moves) == 2:
            self.result = int(self.moves[0] == (self.luck < 0.3))
    def winner(self):
        return self.result
    def search_copy(self, seed):
        twin = Choice(seed)
        twin.moves = self.moves[:]
        return twin
"""


@pytest.mark.parametrize("left", [3, 5, 6, 7, 9, 10])
def test_it_finds_the_winning_move_in_solved_positions(tmp_path, left):
    game = make_game("nim.py:Nim", folder=write(tmp_path, {"nim.py": NIM}))
    state = game.new_state(0)
    state.inner.left = left
    assert Search(1500).agent(game).choose_action(state, 7, []) == left % 4
    assert state.left == left


def test_it_blocks_a_column_of_three():
    game, moves = make_game("openspiel:connect_four"), [3, 0, 3, 6, 3]
    state = game.new_state(0)
    for move in moves:
        state.play(move)
    assert {Search(400).agent(game).choose_action(state, seed, moves) for seed in range(5)} == {3}


def test_it_plays_the_odds_and_never_the_real_dice(tmp_path):
    game = make_game("gamble.py:Gamble", folder=write(tmp_path, {"gamble.py": GAMBLE}))
    agent = Search(200).agent(game)
    assert {agent.choose_action(game.new_state(seed), seed, []) for seed in range(20)} == {1}


def test_its_moves_are_the_same_in_every_release():
    game = make_game("cell-division", 4)
    state, agent, moves = game.new_state(0), Search(30).agent(game), []
    while state.to_move() is not None:
        moves.append(agent.choose_action(state, 42, moves))
        state.play(moves[-1])
    assert moves == [0, 6, 10, 9, 2, 4, 13, 1, 14, 5, 3, 8, 11, 12, 15, 7]


@pytest.mark.parametrize("name", ["connect_four", "pig(winscore=20)", "leduc_poker"])
def test_openspiels_quick_rollout_plays_the_same_games(monkeypatch, name):
    game = make_game(f"openspiel:{name}")
    agent = Search(20).agent(game)
    quick = [agent.choose_action(*position) for position in fixed_positions(game)]
    monkeypatch.delattr(type(game.new_state(0)), "play_at_random")
    assert [agent.choose_action(*position) for position in fixed_positions(game)] == quick


@pytest.mark.parametrize("budget", [0, -1, 2.5, True, 10**9])
def test_a_bad_budget_is_refused(tmp_path, budget):
    with pytest.raises(InputError, match="mcts"):
        section_player({"mcts": budget}, tmp_path, "mine")
