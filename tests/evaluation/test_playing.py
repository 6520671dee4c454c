import pytest

from ladderproof.agents import load_player
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.playing import play_game, play_games


@pytest.mark.parametrize("opening", [0, 3, 70])
@pytest.mark.parametrize("second", ["random", "medium"])
def test_drawing_random_moves_ahead_changes_no_game(opening, second):
    game, seeds = make_game("corporate-cards"), game_seeds(1, "default", 0, 12)
    agents = [load_player(name, game).agent(game) for name in ("random", second)]
    outcomes, _ = play_games(game, agents, seeds, opening)
    assert outcomes.moves == [play_game(game, agents, row, opening)[1] for row in seeds.tolist()]
