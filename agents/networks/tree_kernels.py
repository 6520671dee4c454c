"""One step down and one step up a batch of search trees, a tree per game.

Values are final margins for the seat to move at a node. Floats meet only in + - × / and square
roots, in a fixed order, and IEEE 754 makes those the same on every processor.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...envs.compiling import inlined, kernel

EXPLORATION = 5.0
"""PUCT's constant, in points."""
DOUBT = 1.0
"""A move not yet tried is taken to be this many points worse than its node."""


class Trees(NamedTuple):
    """Arrays by (game, node), and the first two by action as well. Node 0 is the root."""

    priors: np.ndarray
    """Negative for an illegal action."""
    children: np.ndarray
    """0 for an action not yet tried."""
    parents: np.ndarray
    visits: np.ndarray
    totals: np.ndarray
    exact: np.ndarray
    """The game is over or solved here, so the tree grows no further."""


def sharpness(visits: Any) -> Any:
    """Logits per point. The longer a move was searched, the more its value outweighs its prior."""
    return (10 + visits) / 20


_sharpness = inlined(sharpness)


@inlined
def _root_action(trees: Trees, game: int, logits: np.ndarray, visits: int) -> int:
    """Sequential halving: the best of the moves that have come through `visits` visits."""
    best, choice = -np.inf, 0
    for action in range(len(logits)):
        child = trees.children[game, 0, action]
        if trees.priors[game, 0, action] >= 0 and visits == (child and trees.visits[game, child]):
            score = logits[action]
            if child:
                score -= _sharpness(visits) * trees.totals[game, child] / visits
            if score > best:
                best, choice = score, action
    return choice


@inlined
def _puct_action(trees: Trees, game: int, node: int) -> int:
    untried = trees.totals[game, node] / trees.visits[game, node] - DOUBT
    reach = EXPLORATION * math.sqrt(trees.visits[game, node])
    best, choice = -np.inf, 0
    for action in range(trees.priors.shape[2]):
        prior, child = trees.priors[game, node, action], trees.children[game, node, action]
        if prior >= 0:
            visits = trees.visits[game, child] if child else 0
            score = -trees.totals[game, child] / visits if child else untried
            score += reach * prior / (1 + visits)
            if score > best:
                best, choice = score, action
    return choice


@kernel
def descend(
    trees: Trees, logits: np.ndarray, turns: np.ndarray, nodes: np.ndarray, actions: np.ndarray
) -> None:
    """Find each tree's next leaf: a node and an untried action, or an exact node and -1."""
    for game in range(len(nodes)):
        node, action = 0, _root_action(trees, game, logits[game], turns[game])
        while action >= 0 and trees.children[game, node, action]:
            node = trees.children[game, node, action]
            action = -1 if trees.exact[game, node] else _puct_action(trees, game, node)
        nodes[game], actions[game] = node, action


@kernel
def back_up(
    trees: Trees, nodes: np.ndarray, actions: np.ndarray, new: int, values: np.ndarray
) -> None:
    """Hang node `new` where `descend` stopped, and count its value all the way up."""
    for game in range(len(nodes)):
        node = nodes[game]
        if actions[game] < 0:
            value = trees.totals[game, node] / trees.visits[game, node]
        else:
            trees.children[game, node, actions[game]], trees.parents[game, new] = new, node
            node, value = new, values[game]
        while node >= 0:
            trees.visits[game, node] += 1
            trees.totals[game, node] += value
            node, value = trees.parents[game, node], -value
