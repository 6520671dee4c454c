"""The quick ways of playing give the same games as the slow one, so no result shows their loss."""

import hosted_games
import pytest
import small_games
from networks import random_dense

from ladderproof.agents import load_player
from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation import load_ladder
from ladderproof.evaluation.play import playing


@pytest.fixture
def no_slow_path(monkeypatch):
    monkeypatch.setattr(playing, "_play_to_endings", lambda *_: pytest.fail("played ply by ply"))


def games_played(game, player):
    outcomes, _ = playing.play_games(
        game, [player.agent(game)] * 2, game_seeds(0, game.board, 0, 3), 2
    )
    return len(outcomes)


def test_an_engine_plays_whole_games(no_slow_path):
    game = make_game("cell-division", 4)
    assert games_played(game, load_player("hard", game)) == 3


def test_node_plays_whole_games_between_tables(ladderproof, no_slow_path):
    hosted_games.javascript(players=small_games.TIERS)
    ladder = load_ladder("ladder.toml")
    assert games_played(ladder.game, ladder.entrants[-1].player) == 3


def test_a_network_is_batched_even_against_a_player_that_is_not(ladderproof):
    small_games.project(small_games.PLAIN + small_games.SEEN)
    game = make_game("picks.py:Picks")
    search, network = Search(2).agent(game), random_dense(game).agent(game)
    assert playing.width_in_step(game, [search, search]) == 1
    assert playing.width_in_step(game, [search, network]) > 1
