import numpy as np
import pytest

from ladderproof.envs import InputError, make_game


def minimax(state):
    if state.to_move() is None:
        first, second = state.scores()
        return first - second
    values = []
    for action in state.legal_actions():
        child = state.search_copy(0)
        child.play(action)
        values.append(minimax(child))
    return max(values) if state.to_move() == 0 else min(values)


def by_layers(engine, position):
    """Plain minimax again, a whole ply at a time, which reaches deeper than recursion can."""
    legal = engine.legal(position)
    if not legal.any():
        return engine.scores(position) @ [1, -1]
    rows, actions = np.nonzero(legal)
    children = position[rows]
    engine.play(children, actions)
    keys = np.ascontiguousarray(children).view("V16").ravel()
    _, distinct, back = np.unique(keys, return_index=True, return_inverse=True)
    values = by_layers(engine, children[distinct])[back].reshape(len(position), -1)
    return values.min(axis=1) if engine.plies(position)[0] % 2 else values.max(axis=1)


def random_state(game, empty, random):
    state = game.new_state(0)
    for action in random.permutation(game.length)[empty:].tolist():
        state.play(action)
    return state


@pytest.mark.parametrize("board", [3, 4, 5, 6, 7, 8])
def test_agrees_with_plain_minimax_on_late_positions(board):
    game, random = make_game("cell-division", board), np.random.default_rng(board)
    states = [random_state(game, empty, random) for empty in [*range(7), *range(6)]]
    positions = np.concatenate([game.engine.position(state) for state in states])
    assert game.engine.solve(positions).tolist() == [minimax(state) for state in states]


@pytest.mark.parametrize(("board", "empty"), [(3, 8), (4, 11), (5, 10), (6, 9), (8, 10)])
def test_agrees_with_minimax_deep_enough_for_the_table_and_symmetries(board, empty):
    game, random = make_game("cell-division", board), np.random.default_rng(empty)
    states = [random_state(game, empty, random) for _ in range(4)]
    positions = np.concatenate([game.engine.position(state) for state in states])
    assert game.engine.solve(positions).tolist() == by_layers(game.engine, positions).tolist()


@pytest.mark.parametrize(("board", "value"), [(3, 15), (4, 0)])
def test_empty_boards(board, value):
    engine = make_game("cell-division", board).engine
    assert engine.solve(engine.start(1)).tolist() == [value]


def test_refuses_past_its_budget():
    engine = make_game("cell-division", 6).engine
    with pytest.raises(InputError, match=r"36 empty squares .* 1,000 positions.*--budget"):
        engine.solve(engine.start(1), budget=1000)
    with pytest.raises(InputError, match="budget must be"):
        engine.solve(engine.start(1), budget=0)


def test_the_budget_is_for_each_position_and_not_the_batch():
    game, random = make_game("cell-division", 8), np.random.default_rng(0)
    positions = np.concatenate([random_state(game, 5, random).position for _ in range(200)])
    assert (game.engine.solve(positions, budget=300) == game.engine.solve(positions)).all()
    assert game.engine.solve(positions[:0]).shape == (0,)
