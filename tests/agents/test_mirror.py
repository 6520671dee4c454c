from ladderproof.agents import Table, load_player
from ladderproof.agents.simple.mirror import Mirror
from ladderproof.envs import make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.playing import play_games


def test_copying_from_the_second_seat_of_an_even_board_always_draws():
    game = make_game("cell-division", 6)
    agents = [load_player("hard", game).agent(game), Mirror("half turn", Table()).agent(game)]
    outcomes, _ = play_games(game, agents, game_seeds(1, 6, 0, 10), opening_plies=0)
    assert outcomes.diffs.tolist() == [0] * 10
