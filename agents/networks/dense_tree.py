"""The compiled steps of `dense_search`, on a forest that is kept in two tables of integers.

`nodes` has a row for each position, and `edges` has one for each legal action of each node. Node i
is the root of tree i. Values are in fixed point, with `OUTPUT_ONE` for 1.0. An edge's values are
for the seat that takes the edge, which is the seat to move at its parent node. A value is backed up
for one side, the *viewpoint*, and its negative is the other side's. A value is proven if
it is the result of perfect play, and `won` is the least proven value that counts as a win.

The arithmetic may never change, since exported players do the same. The export's search.ts is
the specification.
"""

import math
from typing import NamedTuple

import numpy as np

from ...envs.compiling import inlined, kernel
from ...envs.core import ODDS
from .layers import OUTPUT_ONE

# The columns of `nodes`.
FIRST_EDGE = 0
"""The node's edges are consecutive rows of `edges`, which start at this one."""
EDGE_COUNT = 1
IS_RIVAL = 2
"""This is 1 if the side to move at the node is not the viewpoint, and otherwise 0."""
PARENT_EDGE = 3
"""This edge leads to the node. A root has `MISSING`."""
NODE_VISITS = 4
NODE_COLUMNS = 5

# The columns of `edges`.
PARENT_NODE = 0
ACTION = 1
PRIOR = 2
"""The policy gives the action this probability, in parts of 2 ** `_PRIOR_BITS`."""
NETWORK_VALUE = 3
"""The network gives the action this value, before any search."""
VALUE_SUM = 4
"""The values of the simulations that took the edge add up to this."""
VISITS = 5
CHILD_NODE = 6
"""The edge leads to this node. It is `MISSING` until expanded, and always so under luck."""
PROVEN_VALUE = 7
"""The action has this value with perfect play. It is `UNPROVEN` until that is known."""
EDGE_COLUMNS = 8

MISSING = -1
UNPROVEN = -(2**40)
"""This is lower than any value."""

_PRIOR_BITS = 16
_SQRT_BITS = 8
"""A square root is kept in parts of 2 to this power."""
_LOGIT_STEP_BITS = 4
"""A difference of logits, shifted down by this, is an index into `ODDS`."""
_ODDS_SHIFT = 14
"""This takes `ODDS` from 30 bits down to 16."""
_ODDS = np.array(ODDS, np.int64)
_EMPHASIS = 8
"""In a root's logits, the main term counts this many times as much as the other."""
_PROVEN_BONUS = _EMPHASIS * OUTPUT_ONE


class SearchSettings(NamedTuple):
    """The constants of one search. The fields' names are keys in exported files."""

    exploration: int
    """This is PUCT's constant, in the units of a value."""
    softness: int
    """Priors are a softmax of the logits at a temperature of `softness` / 16."""
    trust: int
    """The network's own value of an edge counts as this many visits."""
    won: int
    """A proven value of this or more is a win, and ends the search of its node."""


@inlined
def _sign(is_rival: int) -> int:
    """Return the factor that turns the viewpoint's value into a node's mover's, or back."""
    return 1 - 2 * is_rival


@inlined
def _edge_range(nodes: np.ndarray, node: int) -> range:
    """Return the rows of `edges` that belong to `node`."""
    return range(nodes[node, FIRST_EDGE], nodes[node, FIRST_EDGE] + nodes[node, EDGE_COUNT])


@inlined
def _edge_value(edge: np.ndarray, trust: int) -> int:
    """Return the value of a row of `edges`, for the seat that takes that edge.

    It is the proven value, or else the mean of the simulations' values and of the network's, which
    counts as `trust` simulations.
    """
    if edge[PROVEN_VALUE] != UNPROVEN:
        return edge[PROVEN_VALUE]
    return (edge[VALUE_SUM] + trust * edge[NETWORK_VALUE]) // (edge[VISITS] + trust)


@inlined
def _proven_value(nodes: np.ndarray, edges: np.ndarray, node: int, won: int) -> int:
    """Return the node's value for its mover, or `UNPROVEN`.

    A node is proven once all its edges are, or once one of them is a proven win.
    """
    best, any_unproven = UNPROVEN, False
    for edge in _edge_range(nodes, node):
        best = max(best, edges[edge, PROVEN_VALUE])
        any_unproven = any_unproven or edges[edge, PROVEN_VALUE] == UNPROVEN
    return UNPROVEN if any_unproven and best < won else best


@inlined
def _back_up(
    nodes: np.ndarray, edges: np.ndarray, edge: int, value: int, is_proven: bool, won: int
) -> None:
    """Add a visit, and `value` for the viewpoint, to every edge from `edge` up to the root.

    If `is_proven`, `edge` is marked as proven, and so is each edge above that this decides.
    """
    proven = value
    while edge >= 0:
        node = edges[edge, PARENT_NODE]
        sign = _sign(nodes[node, IS_RIVAL])
        edges[edge, VALUE_SUM] += sign * value
        edges[edge, VISITS] += 1
        nodes[node, NODE_VISITS] += 1
        if is_proven:
            edges[edge, PROVEN_VALUE] = sign * proven
            for_mover = _proven_value(nodes, edges, node, won)
            is_proven = for_mover != UNPROVEN
            # Each move takes a proof a little nearer to 0, so search wins quickly and loses slowly.
            proven = sign * (for_mover - (for_mover > 0) + (for_mover < 0))
        edge = nodes[node, PARENT_EDGE]


@inlined
def _select_edge(
    nodes: np.ndarray, edges: np.ndarray, node: int, settings: SearchSettings, least_visits: int
) -> int:
    """Return the node's edge with the highest PUCT score, and the first of a tie.

    The score is value + exploration × prior × sqrt(node's visits + 1) / (edge's visits + 1). A
    proven edge has nothing left to explore, and scores only its value. Before all others comes the
    first unproven edge that has had fewer than `least_visits`.
    """
    scaled_visits = float(1 << 2 * _SQRT_BITS) * (nodes[node, NODE_VISITS] + 1)
    exploration = settings.exploration * np.int64(math.sqrt(scaled_visits))
    best_score, best_edge = UNPROVEN, 0
    for number in _edge_range(nodes, node):
        edge = edges[number]
        score = _edge_value(edge, settings.trust)
        if edge[PROVEN_VALUE] == UNPROVEN:
            if edge[VISITS] < least_visits:
                return number
            bonus = (exploration * edge[PRIOR]) >> (_SQRT_BITS + _PRIOR_BITS)
            score += bonus // (edge[VISITS] + 1)
        if score > best_score:
            best_score, best_edge = score, number
    return best_edge


@kernel
def select_leaves(
    nodes: np.ndarray,
    edges: np.ndarray,
    settings: SearchSettings,
    simulations: int,
    shared_evenly: int,
    cursors: np.ndarray,
    leaf_edges: np.ndarray,
) -> None:
    """Descend tree i from the node `cursors[i]` to an edge with no child, into `leaf_edges[i]`.

    A tree gets `MISSING` once it has had its `simulations`, or its root is proven. A descent that
    meets a proven edge is backed up on the spot, and starts again. The first simulations, up to
    `shared_evenly`, give each of a root's edges the same number of visits.
    """
    won = settings.won
    for root in range(len(cursors)):
        node, leaf_edges[root] = cursors[root], MISSING
        least_visits = shared_evenly // nodes[root, EDGE_COUNT] if node == root else 0
        while (
            nodes[root, NODE_VISITS] < simulations
            and _proven_value(nodes, edges, root, won) == UNPROVEN
        ):
            edge = _select_edge(nodes, edges, node, settings, least_visits)
            while edges[edge, PROVEN_VALUE] == UNPROVEN and edges[edge, CHILD_NODE] >= 0:
                edge = _select_edge(nodes, edges, edges[edge, CHILD_NODE], settings, 0)
            if edges[edge, PROVEN_VALUE] == UNPROVEN:
                leaf_edges[root] = edge
                break
            sign = _sign(nodes[edges[edge, PARENT_NODE], IS_RIVAL])
            _back_up(nodes, edges, edge, sign * edges[edge, PROVEN_VALUE], False, won)


@kernel
def back_up_endings(
    nodes: np.ndarray,
    edges: np.ndarray,
    settings: SearchSettings,
    exact: bool,
    leaf_edges: np.ndarray,
    values: np.ndarray,
) -> None:
    """Count the simulations whose `leaf_edges` ended the game, with `values` for the viewpoint.

    In an `exact` game, which has no luck or secrets, those values are proven.
    """
    for row in range(len(leaf_edges)):
        _back_up(nodes, edges, leaf_edges[row], values[row], exact, settings.won)


@inlined
def _odds(step: int) -> int:
    """Return exp(-step / 256) × 2 ** 16, from a table of integers."""
    return _ODDS[min(step, len(_ODDS) - 1)] >> _ODDS_SHIFT


@kernel
def expand(
    nodes: np.ndarray,
    edges: np.ndarray,
    settings: SearchSettings,
    exact: bool,
    next_node: int,
    next_edge: int,
    rows: np.ndarray,
    parent_edges: np.ndarray,
    are_rivals: np.ndarray,
    starts: np.ndarray,
    actions: np.ndarray,
    logits: np.ndarray,
    values: np.ndarray,
) -> int:
    """Add a batch's positions at the indices `rows` as nodes, and return the new number of edges.

    Each node's value is backed up, and in an `exact` game its parent edge is linked to it.
    `next_node` and `next_edge` are the first free rows of the tables. `parent_edges` and
    `are_rivals` have an entry for each position of the batch. Position i has `starts[i]:starts[i +
    1]` of `actions`, `logits` and `values`, and those values are for its mover.
    """
    for row in rows:
        # Add the node.
        start, end, parent_edge = starts[row], starts[row + 1], parent_edges[row]
        nodes[next_node, FIRST_EDGE] = next_edge
        nodes[next_node, EDGE_COUNT] = end - start
        nodes[next_node, IS_RIVAL] = are_rivals[row]
        nodes[next_node, PARENT_EDGE] = parent_edge
        nodes[next_node, NODE_VISITS] = 0
        if exact and parent_edge >= 0:
            edges[parent_edge, CHILD_NODE] = next_node

        # Add its edges. The node's value is the mean of theirs, weighted by the policy.
        best_logit = logits[start]
        for index in range(start, end):
            best_logit = max(best_logit, logits[index])
        odds_sum, weighted_values, prior_sum = 0, 0, 0
        for index in range(start, end):
            behind = best_logit - logits[index]
            odds = _odds(behind >> _LOGIT_STEP_BITS)
            odds_sum += odds
            weighted_values += odds * values[index]
            prior = _odds(behind // settings.softness)
            prior_sum += prior
            edge = edges[next_edge + index - start]
            edge[PARENT_NODE] = next_node
            edge[ACTION] = actions[index]
            edge[PRIOR] = prior
            edge[NETWORK_VALUE] = values[index]
            edge[VALUE_SUM] = 0
            edge[VISITS] = 0
            edge[CHILD_NODE] = MISSING
            edge[PROVEN_VALUE] = UNPROVEN

        # Normalise the priors.
        for _ in range(start, end):
            edges[next_edge, PRIOR] = (edges[next_edge, PRIOR] << _PRIOR_BITS) // prior_sum
            next_edge += 1

        for_viewpoint = _sign(are_rivals[row]) * (weighted_values // odds_sum)
        _back_up(nodes, edges, parent_edge, for_viewpoint, False, settings.won)
        next_node += 1
    return next_edge


@kernel
def root_outputs(
    nodes: np.ndarray,
    edges: np.ndarray,
    settings: SearchSettings,
    varies: bool,
    out: np.ndarray,
    values: np.ndarray,
) -> None:
    """Write a logit into `out`, and a value into `values`, for each of the roots' edges.

    Those are the first of `edges`.

    A logit is 8 × the edge's share of the visits + its value for the root's mover. With `varies`,
    for a player that draws from its near-best moves, it is the share + 8 × the value instead.
    Visits pile up on one move, however little better it is, and so can't tell which are nearly as
    good.

    Proofs replace the term for visits. At a proven root it is 8 for the best edges and 0 for the
    others. Elsewhere it is -8 for a proven loss.
    """
    value_weight, visits_weight = (_EMPHASIS, 1) if varies else (1, _EMPHASIS)
    for number in range(len(out)):
        edge = edges[number]
        root = edge[PARENT_NODE]
        root_value = _proven_value(nodes, edges, root, settings.won)
        values[number] = _edge_value(edge, settings.trust)
        out[number] = value_weight * values[number]
        if root_value != UNPROVEN:
            out[number] += _PROVEN_BONUS * (edge[PROVEN_VALUE] == root_value)
        elif edge[PROVEN_VALUE] == UNPROVEN or edge[PROVEN_VALUE] > -settings.won:
            out[number] += visits_weight * OUTPUT_ONE * edge[VISITS] // nodes[root, NODE_VISITS]
        else:
            out[number] -= _PROVEN_BONUS
