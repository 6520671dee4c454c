"""The network for any game: its sums, its search, its file and its export."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import small_games as games
from ladders import run_apart, write_ladder
from networks import random_dense, shared_dense
from own_projects import NIM, ROOT
from small_games import project

from ladderproof.agents import load_player
from ladderproof.agents.core.fixed_positions import fixed_positions
from ladderproof.agents.export.vectors import vectors_text
from ladderproof.agents.networks.network_file import dense_bytes
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.evaluation.play.playing import play_game, play_games

KALAH = f"{ROOT}/examples/kalah/kalah.py"


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def named(name):
    if not hasattr(games, name):
        return make_game(name)
    project(getattr(games, name) + games.SEEN * (name not in ("HANDS", "DOUBLE_MOVES")))
    return make_game("picks.py:Picks")


def test_the_kernel_gives_the_sums_of_the_specification():
    game = make_game(f"{KALAH}:FeaturedKalah")
    dense, batch = random_dense(game, channels=64).on(game), game.batch()
    positions = [state.search_copy(0).inner for state, _, _ in fixed_positions(game)][:13]
    seen = dense.encoding.encode_positions(
        batch, positions, batch.movers(positions), batch.legal(positions)
    )

    def through(layer, inputs):
        return (
            inputs @ layer.weights[:, :, 0, 0].T.astype(np.int64) + layer.biases
        ) >> layer.shifts

    stem, first, second, head = dense.layers.all
    trunk = through(stem, seen.inputs).clip(0, 1023)
    trunk = (trunk + through(second, through(first, trunk).clip(0, 1023))).clip(0, 1023)
    rows = through(head, trunk).reshape(13, -1, 2).repeat(np.diff(seen.starts), axis=0)
    shared = 1 + seen.action_inputs.shape[1]
    weighed = np.einsum("ak,aks->as", seen.action_inputs.astype(np.int64), rows[:, 1:shared]) >> 6
    wanted = rows[:, 0] + weighed + rows[np.arange(len(rows)), shared + seen.rows]
    assert np.array_equal(np.transpose(dense.run(seen)), wanted) and wanted.std() > 100


@pytest.mark.parametrize("name", [f"{KALAH}:Kalah", "LUCK", "HANDS", "openspiel:leduc_poker"])
def test_a_game_goes_the_same_alone_and_in_any_batch(name):
    game = named(name)
    network = random_dense(game, temperature=0.5)
    agents = [network.agent(game), replace(network, simulations=12).agent(game)]
    seeds = game_seeds(5, game.board, 0, 8)
    alone = [play_game(game, agents, row, 1)[1] for row in seeds.tolist()]
    assert play_games(game, agents, seeds, 1)[0].moves == alone
    assert play_games(game, agents, seeds[3:6], 1)[0].moves == alone[3:6]


def test_another_processor_and_no_torch_give_the_same_bytes(ladderproof):
    Path("net.npz").write_bytes(dense_bytes(random_dense(make_game(f"{KALAH}:Kalah"))))
    players = {"name": "a", "network": "net.npz"}, {"name": "b", "like": "a", "simulations": 6}
    write_ladder("ladder.toml", *players, game=f"{KALAH}:Kalah", games=4)
    line = "tournament ladder.toml --no-plots --workers 1 --out"
    ladderproof.output(line, "here")
    Path("torch.py").write_text("raise ImportError")
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "PYTHONPATH": "."}
    assert run_apart(line, "there", env=plain).returncode == 0
    assert Path("here/results.json").read_bytes() == Path("there/results.json").read_bytes()


def test_search_proves_a_win_whatever_the_network_thinks():
    Path("nim.py").write_text(NIM + "    def observation(self, seat): return self.left")
    game = make_game("nim.py:Nim")
    agent = random_dense(game, simulations=2000).agent(game)
    for line, best in ([1, 1], 3), ([1, 1, 1], 2), ([2, 2], 1), ([3, 3], 3):
        state = game.new_state(0)
        for move in line:
            state.play(move)
        assert agent.choose_action(state, 1, line) == best


def test_search_averages_over_luck():
    project(games.LUCK + games.SEEN + "Table.plies = 2")
    game = make_game("picks.py:Picks")
    agent = random_dense(game, simulations=600).agent(game)
    assert {agent.choose_action(game.new_state(seed), seed, []) for seed in range(5)} == {5}


def test_search_does_not_peek():
    game = named("HANDS")
    agent = random_dense(game, simulations=40).agent(game)
    state, other = game.new_state(1), game.new_state(1)
    other.hands[1].reverse()
    merits = [agent.logits(agent.turn(each, 7, 0)).tolist() for each in (state, other)]
    assert merits[0] == merits[1]
    assert merits[0] != agent.logits(agent.turn(state, 8, 0)).tolist()


def test_search_is_refused_where_it_would_cheat():
    project(games.HIDDEN_CARDS)
    game = make_game("picks.py:Picks")
    network = random_dense(game)
    network.agent(game)
    with pytest.raises(InputError, match="search would cheat"):
        replace(network, simulations=2).agent(game)


def test_a_file_gives_the_same_player_and_says_what_it_cannot_play():
    game = make_game(f"{KALAH}:FeaturedKalah")
    network = random_dense(game, temperature=0.25)
    Path("net.npz").write_bytes(dense_bytes(network))
    assert load_player("net.npz", game).fingerprint(game) == network.fingerprint(game)
    for other, words in (
        (make_game(f"{KALAH}:Kalah"), "The features have changed"),
        (make_game("corporate-cards"), "is for 'kalah'"),
    ):
        with pytest.raises(InputError, match=words):
            load_player("net.npz", other).agent(other)


def test_a_network_plays_and_exports_the_boards_that_it_has_learned(ladderproof):
    Path("net.npz").write_bytes(dense_bytes(random_dense(make_game(f"{KALAH}:Kalah", 4))))
    write_ladder(
        "ladder.toml",
        {"name": "a", "network": "net.npz"},
        game=f"{KALAH}:Kalah",
        boards=[4],
        games=2,
    )
    line = "tournament ladder.toml --no-plots --workers 1"
    ladderproof.output(line)
    assert "has learned 4, and not 6" in ladderproof.refusal(line, "--boards", 6)
    ladderproof.output("export --ladder ladder.toml --out a.json")
    assert [
        each["board"] for each in json.loads(Path("a.json").read_text())["tiers"][0]["boards"]
    ] == [4]


@pytest.mark.parametrize("simulations", [0, 8])
def test_the_vectors_hold_the_moves_that_the_agent_plays(simulations):
    game, network = shared_dense(f"{KALAH}:Kalah")
    player = replace(network, simulations=simulations, temperature=0.5, variety=3)
    cases = json.loads(vectors_text({"net": player}, game, 16))["positions"]
    for case in cases:
        on_board = game.on(case["board"])
        state = on_board.new_state(case["chance"])
        for move in case["moves"]:
            state.play(move)
        played = player.agent(on_board).choose_action(state, case["seed"], case["moves"])
        assert case["tiers"][0]["move"] == played
    assert len(cases) == 16 * len(game.boards)
