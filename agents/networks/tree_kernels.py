"""The compiled steps of `tree_search`: the descent and the backup in a tree for each game.

A node's value is the final score margin, in points, for the seat to move at that node. The seats
alternate, so a child's value is negated for its parent. Floats meet only in + - × / and square
roots, in a fixed order, and IEEE 754 makes those the same on every processor.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...envs.compiling import inlined, kernel

EXPLORATION = 5.0
"""This is PUCT's constant, in points."""
FIRST_PLAY_PENALTY = 1.0
"""A move not yet tried is taken to be this many points worse than its node."""
ROOT = 0
NO_ACTION = -1
NO_PARENT = -1


class Trees(NamedTuple):
    """A search tree for each game. Every array is indexed by (game, node), and some by action
    too.
    """

    priors: np.ndarray
    """The policy gives each action this probability. It is negative for an illegal action."""
    children: np.ndarray
    """Each action leads to this node. It is 0, which no child can be, for an untried action."""
    parents: np.ndarray
    visits: np.ndarray
    value_sums: np.ndarray
    """The values of the node's visits add up to this, for the seat to move at the node."""
    solved: np.ndarray
    """If true, the game is over or solved here, so the tree grows no further."""


def sharpness(visits: Any) -> Any:
    """Return how many logits a point of value is worth, after `visits` visits.

    The longer a move was searched, the more its value outweighs its prior.
    """
    return (10 + visits) / 20


_sharpness = inlined(sharpness)


@inlined
def _root_action(trees: Trees, game: int, logits: np.ndarray, visits: int) -> int:
    """Return the best root action of tree number `game` among those with exactly `visits` visits.

    This is a step of sequential halving. An action scores its logit + `sharpness` × its mean value.
    """
    best, choice = -np.inf, 0
    for action in range(len(logits)):
        child = trees.children[game, ROOT, action]
        if trees.priors[game, ROOT, action] >= 0 and visits == (
            child and trees.visits[game, child]
        ):
            score = logits[action]
            if child:
                score -= _sharpness(visits) * trees.value_sums[game, child] / visits
            if score > best:
                best, choice = score, action
    return choice


@inlined
def _puct_action(trees: Trees, game: int, node: int) -> int:
    """Return the node's action with the highest PUCT score for the seat to move there.

    The score is value + `EXPLORATION` × prior × sqrt(node's visits) / (1 + action's visits).
    """
    untried_value = trees.value_sums[game, node] / trees.visits[game, node] - FIRST_PLAY_PENALTY
    exploration = EXPLORATION * math.sqrt(trees.visits[game, node])
    best, choice = -np.inf, 0
    for action in range(trees.priors.shape[2]):
        prior, child = trees.priors[game, node, action], trees.children[game, node, action]
        if prior >= 0:
            visits = trees.visits[game, child] if child else 0
            score = -trees.value_sums[game, child] / visits if child else untried_value
            score += exploration * prior / (1 + visits)
            if score > best:
                best, choice = score, action
    return choice


@kernel
def descend(
    trees: Trees,
    logits: np.ndarray,
    root_visits: np.ndarray,
    nodes: np.ndarray,
    actions: np.ndarray,
) -> None:
    """Find each tree's next leaf, and write it into `nodes` and `actions`.

    A leaf is a node and an untried action, or a solved node and `NO_ACTION`. `logits` (games,
    actions) are the roots'. Root i takes an action that has had exactly `root_visits[i]` visits.
    """
    for game in range(len(nodes)):
        node, action = ROOT, _root_action(trees, game, logits[game], root_visits[game])
        while action >= 0 and trees.children[game, node, action]:
            node = trees.children[game, node, action]
            action = NO_ACTION if trees.solved[game, node] else _puct_action(trees, game, node)
        nodes[game], actions[game] = node, action


@kernel
def back_up(
    trees: Trees, nodes: np.ndarray, actions: np.ndarray, new_node: int, values: np.ndarray
) -> None:
    """Attach a node at each tree's leaf, and add its value to every node up to the root.

    `nodes` and `actions` are the leaves from `descend`, and `new_node` is the new node's index in
    every tree. `values` are for the seat to move there. A solved leaf gets no new node, and counts
    its own value again.
    """
    for game in range(len(nodes)):
        node = nodes[game]
        if actions[game] < 0:
            value = trees.value_sums[game, node] / trees.visits[game, node]
        else:
            trees.children[game, node, actions[game]], trees.parents[game, new_node] = (
                new_node,
                node,
            )
            node, value = new_node, values[game]
        while node >= 0:
            trees.visits[game, node] += 1
            trees.value_sums[game, node] += value
            node, value = trees.parents[game, node], -value
