import io
import json
import pickle
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from networks import random_network, random_positions

from ladderproof.agents.networks.layers import MAX_EXACT_SUM, OUTPUT_ONE, network_input, quantize
from ladderproof.agents.networks.network_file import load_network, network_bytes
from ladderproof.agents.networks.teacher import Teacher
from ladderproof.envs import InputError, make_game
from ladderproof.envs.core.seeding import game_seeds
from ladderproof.envs.io.archives import archive_bytes
from ladderproof.evaluation.play.playing import play_game, play_games


def plain_forward(layers, planes):
    """The arithmetic as docs/reference/ports.md states it."""

    def apply(layer, x):
        size = layer.weights.shape[-1]
        padded = np.pad(x, [(0, 0), *[(size // 2, size // 2)] * 2, (0, 0)])
        windows = np.lib.stride_tricks.sliding_window_view(padded, (size, size), axis=(1, 2))
        sums = np.tensordot(windows, layer.weights.astype(np.int64), ([3, 4, 5], [1, 2, 3]))
        return (sums + layer.biases) >> layer.shifts

    trunk = apply(layers.stem, planes.astype(np.int64)).clip(0, 1023)
    for inner, outer in zip(layers.tower[::2], layers.tower[1::2], strict=True):
        trunk = (trunk + apply(outer, apply(inner, trunk).clip(0, 1023))).clip(0, 1023)
    out = apply(layers.head, trunk).reshape(len(planes), -1, 2)
    return out[..., 0], out[..., 1].sum(axis=1)


@pytest.mark.parametrize(("board", "channels", "gain"), [(3, 32, 1), (5, 64, 1), (8, 32, 8)])
def test_the_kernel_does_the_documented_arithmetic(board, channels, gain):
    game, network = make_game("cell-division", board), random_network(2, channels, gain)
    positions = random_positions(game, 13)
    expected = plain_forward(network.layers, network_input(game, positions))
    for got, wanted in zip(network.evaluate(game, positions), expected, strict=True):
        assert got.tolist() == wanted.tolist()
    assert len(np.unique(expected[0])) > 50


@pytest.mark.parametrize("scale", [1e-6, 0.05, 1, 40])
def test_quantizing_stays_close_and_exact_in_float32(scale):
    random = np.random.default_rng(0)
    weights = random.normal(0, scale, (32, 32, 3, 3))
    layer = quantize(weights, random.normal(0, 100, 32))
    assert layer.largest_sums().max() < MAX_EXACT_SUM
    error = layer.weights / 2.0 ** layer.shifts[:, None, None, None] - weights
    assert np.abs(error).max() < max(scale / 50, 1e-5)


def test_moves_do_not_depend_on_the_batch_or_on_other_threads():
    game = make_game("cell-division", 6)
    choose = replace(random_network(), temperature=0.5).agent(game).compiled
    positions, seeds = random_positions(game, 50, plies=9), np.arange(50)
    whole = choose(positions, seeds, 9).tolist()
    for size in (1, 5, 7):
        cuts = [slice(start, start + size) for start in range(0, 50, size)]
        with ThreadPoolExecutor(4) as pool:
            parts = pool.map(lambda cut: choose(positions[cut], seeds[cut], 9), cuts)
        assert np.concatenate(list(parts)).tolist() == whole


@pytest.mark.parametrize(
    "player",
    [random_network(), replace(random_network(), temperature=1), Teacher(random_network(), 8)],
    ids=["best", "sampled", "teacher"],
)
def test_the_compiled_path_plays_the_same_games(player):
    game = make_game("cell-division", 5)
    agents, seeds = [pickle.loads(pickle.dumps(player)).agent(game)] * 2, game_seeds(1, 5, 0, 4)
    batch = play_games(game, agents, seeds, 2)[0]
    assert [play_game(game, agents, row, 2)[1] for row in seeds.tolist()] == batch.moves.tolist()


def test_temperature_one_samples_the_policy():
    game, network = make_game("cell-division", 3), random_network(gain=4)
    positions = game.engine.start(4000)
    moves = replace(network, temperature=1).agent(game).compiled(positions, np.arange(4000), 0)
    odds = np.exp(network.evaluate(game, positions[:1])[0][0] / OUTPUT_ONE)
    assert odds.max() > 3 * odds.min()
    assert np.bincount(moves, minlength=9) / 4000 == pytest.approx(odds / odds.sum(), abs=0.025)


def test_ties_go_to_the_seed():
    game, network = make_game("cell-division", 3), random_network()
    flat = replace(network.layers, head=quantize(np.zeros((2, 32, 1, 1)), np.zeros(2)))
    choose = replace(network, layers=flat).agent(game).compiled
    assert set(choose(game.engine.start(100), np.arange(100), 0).tolist()) == set(range(9))


def test_a_file_gives_back_the_same_player(tmp_path):
    game, path = make_game("cell-division"), tmp_path / "net.npz"
    network = replace(random_network(), origin={"seed": 3})
    path.write_bytes(network_bytes(network))
    loaded = load_network(path)
    assert (loaded.fingerprint(game), loaded.origin) == (network.fingerprint(game), {"seed": 3})
    assert network_bytes(loaded) == path.read_bytes()

    path.write_bytes(network_bytes(network, simulations=12))
    teacher = load_network(path)
    assert teacher.simulations == 12
    others = [random_network(seed=1), replace(network, temperature=1), Teacher(network, 13)]
    assert len({player.fingerprint(game) for player in [network, teacher, *others]}) == 5


def edited(header=None, **arrays):
    with np.load(io.BytesIO(network_bytes(random_network()))) as file:
        parts = dict(file) | arrays
    old = json.loads(parts.pop("header.json"))
    return archive_bytes(old | (header or {}), parts)


def with_objects():
    buffer = io.BytesIO(edited())
    with zipfile.ZipFile(buffer, "a") as archive, archive.open("extra.npy", "w") as member:
        np.save(member, np.array([{}], object))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"format = 1", "is not a network file"),
        (edited()[:5000], "is not a network file"),
        (with_objects(), "is not a network file"),
        (edited({"format": 5}), "upgrade"),
        (edited({"blocks": 2}), "weights_4.* is missing"),
        (edited(weights_1=np.zeros((32, 16, 3, 3), np.int16)), "layer 1 has the wrong shape"),
        (edited(weights_1=np.zeros((32, 32, 3, 3))), "layer 1 has the wrong shape or type"),
        (edited(weights_2=np.full((32, 32, 3, 3), 999, np.int16)), "layer 2 .* too large"),
        (edited(shifts_0=np.full(32, -1, np.int32)), "layer 0 .* too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(tmp_path, content, message):
    (tmp_path / "net.npz").write_bytes(content)
    with pytest.raises(InputError, match=rf"net\.npz: .*{message}"):
        load_network(tmp_path / "net.npz")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"game": "chess"}, "is for 'chess'"),
        ({"version": 0}, "other rules"),
        ({"temperature": -1}, "temperature"),
        ({"temperature": float("nan")}, "temperature"),
    ],
)
def test_a_network_that_does_not_fit_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        replace(random_network(), **change).agent(make_game("cell-division"))
