import numpy as np
import pytest
from networks import random_network, random_positions

from ladderproof.agents.networks import tree_search
from ladderproof.agents.networks.layers import OUTPUT_ONE
from ladderproof.agents.networks.teacher import Teacher
from ladderproof.agents.networks.tree_search import move_values, mover_lead, search
from ladderproof.envs import InputError, make_game

GAME = make_game("cell-division", 5)


def ignorant(game, positions):
    return np.zeros((len(positions), game.num_actions), np.int64), np.zeros(len(positions))


def oracle(game, positions):
    """No idea of the policy, but the exact value."""
    final = np.nanmax(move_values(game, positions), axis=1)
    return ignorant(game, positions)[0], (final - mover_lead(game.engine, positions)) * OUTPUT_ONE


def points_lost(positions, found):
    values = move_values(GAME, positions)
    moves = np.where(found.finalists, found.logits, -np.inf).argmax(axis=1)
    return np.mean(np.nanmax(values, axis=1) - values[np.arange(len(moves)), moves])


@pytest.mark.parametrize("plies", [18, 19], ids=["first seat", "second seat"])
def test_more_simulations_come_nearer_to_perfect_play(plies):
    positions = random_positions(GAME, 60, plies)
    few, many = (
        points_lost(positions, search(GAME, positions, ignorant, budget, solved_plies=0))
        for budget in (4, 400)
    )
    assert many < few / 4


def test_a_good_value_mends_a_flat_policy():
    positions = random_positions(GAME, 40, 17)
    led, blind = (
        points_lost(positions, search(GAME, positions, evaluate, 32, solved_plies=0))
        for evaluate in (oracle, ignorant)
    )
    assert led < blind


def test_the_endgame_is_perfect_whatever_the_network():
    positions = random_positions(GAME, 30, plies=14)
    assert points_lost(positions, search(GAME, positions, random_network().evaluate, 1)) == 0


@pytest.mark.parametrize("simulations", [1, 2, 7, 33])
def test_search_keeps_to_its_budget_and_to_legal_moves(simulations):
    positions, seen = random_positions(GAME, 20, plies=3), []

    def counting(game, batch):
        seen.append(len(batch))
        return ignorant(game, batch)

    found, legal = search(GAME, positions, counting, simulations), GAME.engine.legal(positions)
    # One pass for each root, and at most one a simulation: a solved leaf needs none.
    assert 19 * (simulations + 1) < sum(seen) <= 20 * (simulations + 1)
    assert (np.isfinite(found.logits) == legal).all()
    assert found.finalists.any(axis=1).all()
    assert np.isfinite(found.values[found.finalists]).all()


def test_findings_do_not_depend_on_the_batch(monkeypatch):
    positions, evaluate = random_positions(GAME, 24), random_network().evaluate
    whole = search(GAME, positions, evaluate, 20)
    singles = [search(GAME, position[None], evaluate, 20) for position in positions]
    monkeypatch.setattr(tree_search, "_MAX_EDGES", 25 * 20 * 5)
    in_parts = search(GAME, positions, evaluate, 20)
    for wanted, parted, *rows in zip(whole, in_parts, *singles, strict=True):
        np.testing.assert_array_equal(np.concatenate(rows), wanted)
        np.testing.assert_array_equal(parted, wanted)


def test_a_teacher_needs_a_budget():
    with pytest.raises(InputError, match="simulations: must be from 1"):
        Teacher(random_network(), 0).agent(GAME)
