import numpy as np
from networks import random_network, random_positions

from ladderproof.agents import load_player
from ladderproof.agents.networks.tree_search import move_values, mover_lead, search
from ladderproof.envs import make_game
from ladderproof.training.alphazero.labelling import batch_policy, imitation_samples
from ladderproof.training.alphazero.opponent_mistakes import points_given_away
from ladderproof.training.alphazero.solved_boards import can_blunder, riskiest_positions


def test_only_a_fallible_opponent_slips():
    game, network = make_game("cell-division", 5), random_network()
    positions, seeds = random_positions(game, 20, plies=17), np.arange(20)
    found = search(game, positions, network.evaluate, 1)

    def perfect(batch, _seeds, _ply):
        return np.nanargmax(move_values(game, batch), axis=1)

    hard, easy = (batch_policy(game, load_player(name, game)) for name in ("hard", "easy"))
    none, few, many = (
        points_given_away(game, network, positions, found, [prey], seeds, 17)
        for prey in (perfect, hard, easy)
    )
    assert 0 == none.sum() < few.sum() < many.sum()
    assert not many[~game.engine.legal(positions)].any()


def test_the_riskiest_positions_are_ones_that_a_bad_move_would_lose():
    game = make_game("cell-division", 3)
    samples = riskiest_positions(game, random_network(), 50, np.random.default_rng(0))
    values = move_values(game, samples.positions)
    assert (np.nanmin(values, axis=1) < 0).all()
    assert (values[np.arange(50), samples.policies.argmax(axis=1)] >= 0).all()


def test_a_tables_rollouts_value_the_last_move_exactly():
    for board in (3, 4):  # The last move falls to each seat in turn.
        game = make_game("cell-division", board)
        samples = imitation_samples(game, load_player("hard", game), 10, np.random.default_rng(0))
        last = game.engine.plies(samples.positions) == game.length - 1
        final = np.nanmax(move_values(game, samples.positions[last]), axis=1)
        assert (
            samples.values[last] + mover_lead(game.engine, samples.positions[last]) == final
        ).all()


def test_an_untrained_network_can_throw_a_drawn_game_and_elite_cannot():
    game = make_game("cell-division", 4)
    assert can_blunder(game, random_network())
    assert not can_blunder(game, load_player("elite", game))
