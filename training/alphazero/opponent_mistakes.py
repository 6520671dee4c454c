"""Measuring how badly weak players answer a move, so that a network can learn to invite mistakes.

Perfect play assumes a perfect opponent, so it passes up points that any other would give away. The
prey are the weak players whose mistakes are to be invited.
"""

from collections.abc import Sequence

import numpy as np

from ...agents.networks import Network, SearchResult, evaluate_without_search, require_engine
from ...envs.core import BatchPolicy, Game

_CANDIDATES = 5
"""Only this many of the search's best moves in a position are tried against the prey."""
_LEAST_PLIES_LEFT = 3
"""With fewer plies left than this, the reply to a move is forced, and can't be a mistake."""


def points_given_away(
    game: Game,
    network: Network,
    positions: np.ndarray,
    searched: SearchResult,
    prey: Sequence[BatchPolicy],
    seeds: np.ndarray,
    ply: int,
) -> np.ndarray:
    """Return the mean points that the prey's replies lose after each move, by (position, action).

    `positions` are those of several games at move number `ply`, `searched` is the search's result
    in them, and `seeds` has the prey's seed in each. The loss is the network's value after the
    reply, less the search's value of the move, and is never negative. It is 0 for all but the
    search's best few moves.
    """
    engine, length = require_engine(game)
    gifts = np.zeros(searched.values.shape)
    if not prey or length - ply < _LEAST_PLIES_LEFT:
        return gifts
    ranks = np.argsort(-searched.logits, axis=1, kind="stable").argsort(axis=1)
    rows, actions = np.nonzero((ranks < _CANDIDATES) & ~np.isnan(searched.values))
    after_move = positions[rows]
    engine.play(after_move, actions)
    for policy in prey:
        after_reply = after_move.copy()
        engine.play(after_reply, policy(after_move, seeds[rows], ply + 1))
        _, values, _ = evaluate_without_search(game, after_reply, network.evaluate)
        gifts[rows, actions] += np.maximum(values - searched.values[rows, actions], 0)
    return gifts / len(prey)
