from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladderproof.agents import Table, blend, load_player, load_table, save_table
from ladderproof.agents.tables.table import Section
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.playing import play_game, play_games

GAME = make_game("cell-division", 6)
WEIGHTS = st.dictionaries(
    st.sampled_from(GAME.features), st.sampled_from([1, -1, 0.3, 1e5, 1e-6]) | st.floats(-2, 2)
)
TEMPERATURES = st.sampled_from([0, 0, 0.05, 1, 1e-6, 1e5])
TABLES = st.builds(
    Table,
    st.none(),
    WEIGHTS,
    TEMPERATURES,
    st.floats(0, 1),
    st.builds(Section, WEIGHTS, TEMPERATURES),
)


def test_a_score_is_the_sum_of_weight_times_feature():
    state = GAME.new_state(0)
    assert load_player("medium", GAME).agent(GAME).score_action(state, 7) == pytest.approx(
        2 / 24 + 0.3
    )


def test_ties_go_to_the_seed_and_not_to_the_lowest_index():
    agent, state = load_player("medium", GAME).agent(GAME), GAME.new_state(0)
    inside = {6 * row + column for row in range(1, 5) for column in range(1, 5)}
    assert {agent.choose_action(state, seed, []) for seed in range(300)} == inside


@settings(max_examples=60)
@given(TABLES, TABLES, st.integers(3, 8), st.integers(0, 3))
def test_the_compiled_path_plays_the_general_paths_games(first, second, board, opening):
    game = GAME.on(board)
    agents, seeds = [first.agent(game), second.agent(game)], game_seeds(1, board, 0, 3)
    compiled, _ = play_games(game, agents, seeds, opening)
    for number, row in enumerate(seeds.tolist()):
        state, moves = play_game(game, agents, row, opening)
        assert compiled.line(number) == moves
        assert compiled.diffs[number] == 1000 * np.subtract(*state.scores())


@given(TABLES, TABLES)
def test_a_saved_table_plays_as_it_did(tmp_path, table, override):
    table = replace(table, boards={"6": override})
    save_table(table, tmp_path / "t.toml", GAME, "a heading\nof two lines")
    for game in (GAME, GAME.on(7)):
        assert load_table(tmp_path / "t.toml").fingerprint(game) == table.fingerprint(game)


@pytest.mark.parametrize("section", ["[board.6]\nopenness = 2", "[board.6.weights]\nopenness = 2"])
def test_a_board_section_overrides_only_what_it_names(tmp_path, section):
    (tmp_path / "t.toml").write_text(
        f"temperature = 1\n[weights]\nedge = 1\nopenness = 1\n{section}"
    )
    table = load_table(tmp_path / "t.toml")
    assert (table.on(6).weights, table.on(6).temperature) == ({"edge": 1, "openness": 2}, 1)
    assert table.on(7).weights == {"edge": 1, "openness": 1}


def test_a_fingerprint_ignores_order_zeros_and_the_seventh_decimal():
    prints = [
        Table(None, weights).fingerprint(GAME)
        for weights in (
            {"edge": 1, "openness": 2},
            {"openness": 2.0000001, "centrality": 0, "edge": 1},
            {"edge": 1.000001, "openness": 2},
        )
    ]
    assert prints[0] == prints[1] != prints[2]


def test_a_blend_mixes_weights_and_temperatures_on_every_board():
    easy, hard = load_player("easy", GAME), load_player("hard", GAME)
    for game in (GAME, GAME.on(8)):
        assert blend(easy, hard, 0).fingerprint(game) == easy.fingerprint(game)
        assert blend(easy, hard, 1).fingerprint(game) == hard.fingerprint(game)
        assert (
            blend(easy, hard, 0.5).on(game.board).temperature == easy.on(game.board).temperature / 2
        )
    with pytest.raises(InputError, match="from 0 to 1"):
        blend(easy, hard, 1.5)
