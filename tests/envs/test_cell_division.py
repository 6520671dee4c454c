import random

import numpy as np
import plain_rules
import pytest

from ladderproof.envs import InputError, make_game
from ladderproof.envs.cell_division import features


def position(picture):
    """X moves first, so it has as many cells as O or one more."""
    rows = [row.split() for row in picture.strip().splitlines()]
    marks = [mark for row in rows for mark in row]
    state = make_game("cell-division", len(rows)).new_state(0)
    sides = [[i for i, mark in enumerate(marks) if mark == side] for side in "XO"]
    for ply in range(len(sides[0]) + len(sides[1])):
        state.play(sides[ply % 2][ply // 2])
    return state


def test_a_pair_and_a_loner_score_5_and_an_l_scores_12():
    assert position("""
        X X . X
        . . . .
        O . . .
        O O . .
    """).scores() == (5, 12)


def test_a_square_scores_24_and_a_cell_between_two_counts_its_axis_once():
    assert position("""
        X X . .
        X X . .
        . . . .
        O O O O
    """).scores() == (24, 8)


def test_rows_do_not_wrap_around_the_widest_board():
    assert position("""
        . . . . . . . X
        X . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        . . . . . . . .
        O . . . . . . O
    """).scores() == (2, 2)


@pytest.mark.parametrize("size", range(3, 9))
def test_scores_and_features_match_the_plain_rules(size):
    game = make_game("cell-division", size)
    for seed in range(2 if size > 6 else 6):
        state, sides, chooser = game.new_state(seed), [set(), set()], random.Random(seed)
        while (seat := state.to_move()) is not None:
            cells = [divmod(action, size) for action in state.legal_actions()]
            wanted = [plain_rules.features(c, sides[seat], sides[1 - seat], size) for c in cells]
            assert state.action_features().tolist() == np.array(wanted, float).tolist()
            assert all(0 <= value <= 1 for row in wanted for value in row)
            row, column = chooser.choice(cells)
            state.play(row * size + column)
            sides[seat].add((row, column))
            assert state.scores() == tuple(map(plain_rules.total, sides))


def test_the_kernels_number_the_features_in_the_order_of_their_names():
    assert [getattr(features, name.upper()) for name in features.NAMES] == [*range(14)]


def test_features_do_not_change_with_the_boards_symmetries():
    game, moves = make_game("cell-division", 7), random.Random(1).sample(range(49), 17)

    def features_after(image):
        state = game.new_state(0)
        for move in moves:
            state.play(image[move])
        rows = dict(zip(state.legal_actions(), state.action_features().tolist(), strict=True))
        return [rows[image[action]] for action in range(49) if action not in moves]

    assert len({tuple(image) for image in game.symmetries().values()}) == 7
    for image in game.symmetries().values():
        assert features_after(image) == features_after(range(49))


@pytest.mark.parametrize("action", [0, -1, 9, 1.5, None])
def test_an_illegal_action_changes_nothing(action):
    state = position("X . .\n. . .\n. . .")
    with pytest.raises(ValueError, match="not an empty square"):
        state.play(action)
    assert (state.to_move(), state.legal_actions(), state.scores()) == (1, [*range(1, 9)], (1, 0))


def test_a_board_out_of_range_is_refused():
    with pytest.raises(InputError, match="board 9 is out of range"):
        make_game("cell-division", board=9)
