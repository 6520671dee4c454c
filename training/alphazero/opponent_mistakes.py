"""Among moves that are about as good, a preference for those that greedy players answer badly.

Perfect play assumes a perfect opponent, so it leaves points on the table against any other.
"""

from collections.abc import Sequence

import numpy as np

from ...agents.networks import Network, Searched, appraise, require_engine
from ...envs.core import BatchPolicy, Game

_CANDIDATES = 5


def slips(
    game: Game, network: Network, positions: np.ndarray, found: Searched,
    prey: Sequence[BatchPolicy], seeds: np.ndarray, ply: int,
) -> np.ndarray:  # fmt: skip
    """For the best few moves, the mean points that the prey's replies give away. Others get 0."""
    engine, length = require_engine(game)
    gifts = np.zeros(found.values.shape)
    if not prey or length - ply < 3:
        return gifts
    ranks = np.argsort(-found.logits, axis=1, kind="stable").argsort(axis=1)
    rows, actions = np.nonzero((ranks < _CANDIDATES) & ~np.isnan(found.values))
    children = positions[rows]
    engine.play(children, actions)
    for policy in prey:
        answered = children.copy()
        engine.play(answered, policy(children, seeds[rows], ply + 1))
        values = appraise(game, answered, network.evaluate)[1]
        gifts[rows, actions] += np.maximum(values - found.values[rows, actions], 0)
    return gifts / len(prey)
