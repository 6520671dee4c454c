import json

from networks import random_network

from ladderproof.agents import load_player
from ladderproof.agents.networks.teacher import Teacher
from ladderproof.envs import make_game
from ladderproof.evaluation import accuracy
from ladderproof.evaluation.accuracy import points_lost


def test_a_player_that_solves_the_board_loses_nothing():
    figures = points_lost(make_game("cell-division", 3), Teacher(random_network(), 1))
    assert json.loads(json.dumps(figures)) == {
        "points_per_move": 0,
        "perfect": 1,
        "positions": 600,
        "most_empty_squares": 7,
    }


def test_stronger_tiers_lose_less(monkeypatch):
    monkeypatch.setattr(accuracy, "GAMES", 20)
    game = make_game("cell-division", 5)
    weak, fair, strong = (
        points_lost(game, load_player(name, game)) for name in ("random", "medium", "hard")
    )
    assert weak["points_per_move"] > fair["points_per_move"] > strong["points_per_move"] > 0
    assert weak["perfect"] < fair["perfect"] < strong["perfect"] < 1


def test_the_seed_decides_the_positions():
    game = make_game("cell-division", 3)
    one, again, other = (points_lost(game, load_player("easy", game), seed) for seed in (1, 1, 2))
    assert one == again != other


def test_a_game_without_a_solver_has_no_figure():
    game = make_game("corporate-cards")
    assert points_lost(game, load_player("random", game)) is None
