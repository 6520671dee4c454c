"""Untrained networks, and positions to try them on."""

import json
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from ladderproof.agents.networks import dense_bytes
from ladderproof.agents.networks.dense import Dense, head_rows
from ladderproof.agents.networks.dense_network import DenseNetwork
from ladderproof.agents.networks.layers import Layers, quantize
from ladderproof.agents.networks.network import Network
from ladderproof.agents.staleness import RecordedGames, record_games
from ladderproof.envs import make_game
from ladderproof.training.self_play.survey import learn_payoff, survey_game


def random_network(blocks=1, channels=32, gain=1.0, seed=0):
    """With a large `gain`, many activations reach the ceiling."""
    random = np.random.default_rng(seed)
    shapes = [(channels, 20, 3, 3), *[(channels, channels, 3, 3)] * (2 * blocks)]
    scales = [gain, *[gain / 16] * (2 * blocks), 4]
    layers = [
        quantize(random.normal(0, scale, shape), random.normal(0, 20, shape[0]))
        for shape, scale in zip([*shapes, (2, channels, 1, 1)], scales, strict=True)
    ]
    return Network("cell-division", 1, Layers.of(layers))


def random_positions(game, count, plies=None, seed=0):
    """Unfinished positions, after `plies` random moves or else after any number."""
    random, engine = np.random.default_rng(seed), game.engine
    plies = random.integers(game.length, size=count) if plies is None else plies
    positions = engine.start(count)
    orders = random.random((count, game.length)).argsort(axis=1)
    for ply, actions in enumerate(orders.T):
        engine.play(positions, np.where(ply < plies, actions, -1))
    return positions


def random_dense(game, channels=32, seed=0, boards=None, **settings):
    """An untrained network for any game, on the encoding that training would give it."""
    random, made = np.random.default_rng(seed), {}
    surveys = {str(board): survey_game(game.on(board)) for board in boards or [game.board]}
    for board, survey in surveys.items():
        widths = [
            survey.encoding.width,
            channels,
            channels,
            channels,
            2 * head_rows(survey.encoding),
        ]
        scales, ceilings = [0.4, 0.2, 0.2, 3], [64, 1023, 1023, 1023]
        layers = [
            quantize(random.normal(0, scale, (b, a, 1, 1)), random.normal(0, 10, b), ceiling)
            for (a, b), scale, ceiling in zip(pairwise(widths), scales, ceilings, strict=True)
        ]
        made[board] = Dense(survey.encoding, Layers.of(layers))
    payoff = learn_payoff(game, [*surveys.values()])
    return DenseNetwork(game.name, game.version, made, payoff, **settings)


@cache
def shared_dense(name):
    """Return the game `name` and a `random_dense` for all its boards, made once for all tests."""
    game = make_game(name)
    return game, random_dense(game, boards=game.boards)


def write_network_ladder(path, spec, temperatures):
    """Write a ladder whose tiers are the `shared_dense` at `temperatures`, and that network."""
    game, network = shared_dense(spec)
    Path(path).with_name("elite.npz").write_bytes(dense_bytes(network))
    lines = ["# Mine.", f"game = {json.dumps(spec)}", f"boards = [{json.dumps(game.board)}]"]
    for name, temperature in temperatures.items():
        lines += ["[[player]]", f'name = "{name}"', 'network = "elite.npz"']
        lines.append(f"temperature = {temperature}")
    Path(path).write_text("\n".join([*lines, ""]))


def write_kuhn_ladder(path):
    """Write the quickest ladder that `levels` and `personality` take."""
    write_network_ladder(path, "openspiel:kuhn_poker", {"easy": 50, "elite": 0})
    # A game has too few moves for a random opening.
    Path(path).write_text(f"opening_plies = 0\n{Path(path).read_text()}")


def recorded_dense(game, **settings):
    """As `random_dense`, with the recorded games that training would give it."""
    network = random_dense(game, **settings)
    played = record_games(game, network.boards[str(game.board)].encoding)
    return replace(network, learned={str(game.board): RecordedGames.of(game, played)})
