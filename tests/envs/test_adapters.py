import pickle
import random
import sys
from collections import Counter

import pytest
from own_projects import tournament, write
from pettingzoo.test import api_test, seed_test

from ladderproof.agents.simple.mcts import Search
from ladderproof.envs import InputError, make_game, pettingzoo_env


def finish(state, seed=0):
    rng, moves = random.Random(seed), []
    while state.to_move() is not None:
        moves.append(rng.choice(state.legal_actions()))
        state.play(moves[-1])
    return moves


@pytest.mark.parametrize(
    "name",
    [
        "openspiel:connect_four",
        "openspiel:othello",
        "openspiel:pig(winscore=20)",
        "openspiel:leduc_poker",
        "pettingzoo:connect_four_v3",
    ],
)
def test_real_games_run_through_the_tournament_and_repeat(tmp_path, name):
    ladder = f'game = "{name}"\nplayer = [{{name = "random"}}, {{name = "search", mcts = 3}}]'
    results = tournament(write(tmp_path, {"ladder.toml": ladder}) / "ladder.toml", games=4)
    assert [c["wins"] + c["draws"] + c["losses"] for c in results.data["cells"]] == [4] * 4
    assert results.data["drift"] == []
    assert results.has_score == ("poker" in name)


def test_both_libraries_agree_on_connect_four():
    spiel, zoo = make_game("openspiel:connect_four"), make_game("pettingzoo:connect_four")
    for seed in range(20):
        one, other = spiel.new_state(seed), pickle.loads(pickle.dumps(zoo)).new_state(seed)
        assert finish(one, seed) == finish(other, seed)
        assert one.winner() == other.winner()


@pytest.mark.parametrize("name", ["openspiel:connect_four", "pettingzoo:connect_four"])
def test_copies_keep_the_position_and_leave_the_original_alone(name):
    state = make_game(name).new_state(0)
    for _ in range(6):
        state.play(0)
    with pytest.raises(ValueError, match="not legal"):
        state.play(0)
    seen = state.observation(0)
    for twin in (state.search_copy(1), pickle.loads(pickle.dumps(state))):
        assert twin.observation(0) == seen
        finish(twin)
    assert (state.observation(0), state.legal_actions()) == (seen, [1, 2, 3, 4, 5, 6])


def test_dice_are_fair_follow_the_seed_and_are_redrawn_for_search():
    game = make_game("openspiel:pig")

    def roll(state):
        state.play(0)
        return state.inner.history()[-1]

    rolls = [roll(game.new_state(seed)) for seed in range(1200)]
    assert rolls[:50] == [roll(game.new_state(seed)) for seed in range(50)]
    assert all(150 < count < 250 for count in Counter(rolls).values())
    assert len({roll(game.new_state(0).search_copy(seed)) for seed in range(60)}) == 6


def test_search_gets_the_opponents_card_dealt_anew():
    state = make_game("openspiel:kuhn_poker").new_state(0)
    twins = [state.search_copy(seed) for seed in range(20)]
    assert {twin.observation(0) for twin in twins} == {state.observation(0)}
    assert len({twin.observation(1) for twin in twins}) == 2
    with pytest.raises(InputError, match="search would cheat"):
        Search(5).agent(make_game("openspiel:liars_dice"))


def test_parameters_make_boards():
    game = make_game("openspiel:connect_four(rows=5)").on("columns=4 x_in_row=3")
    assert (game.name, game.options()) == ("openspiel:connect_four", {"rows": 5})
    assert len(game.new_state(0).legal_actions()) == 4


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("openspiel:mfg_garnet", "is a mean-field game"),
        ("openspiel:pig(players=9)", "is set up for 9 players: give it from 1 to 8"),
        ("openspiel:crossword", "moves that can't be listed"),
        ("openspiel:negotiation", "rolls its own dice"),
        ("openspiel:conect_four", "did you mean 'connect_four'"),
        ("openspiel:connect_four(rowz=3)", "Unknown parameter 'rowz'"),
        ("pettingzoo:conect_four_v3", "did you mean 'connect_four_v3'"),
    ],
)
def test_other_kinds_of_game_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        make_game(name)


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r"ladderproof\[openspiel\]"):
        make_game("openspiel:othello")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["cell-division", "corporate-cards"])
def test_our_envs_pass_pettingzoos_own_tests(name):
    api_test(pettingzoo_env.env(name), num_cycles=200)
    seed_test(lambda: pettingzoo_env.env(name), num_cycles=200)


def test_our_env_comes_back_as_the_same_game(tmp_path):
    text = "from ladderproof.envs import pettingzoo_env as z\nenv = lambda: z.env(board=4)"
    wrapped = make_game("pettingzoo:there.py:env", folder=write(tmp_path, {"there.py": text}))
    assert (wrapped.name, wrapped.has_score) == ("pettingzoo:there", False)
    for seed in range(10):
        one, other = wrapped.new_state(seed), make_game("cell-division", 4).new_state(seed)
        assert (finish(one, seed), one.winner()) == (finish(other, seed), other.winner())
