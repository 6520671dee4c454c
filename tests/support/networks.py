"""Untrained networks, and positions to try them on."""

import numpy as np

from ladderproof.agents.networks.layers import Layers, quantize
from ladderproof.agents.networks.network import Network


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
