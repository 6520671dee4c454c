"""The steps of `dense_search`, on a forest that is kept in two tables of integers.

Values are in parts of 4096, for the seat that takes an edge. Nothing here may ever change, since
exported players do the same; docs/reference/networks.md is the specification.
"""

import math
from typing import NamedTuple

import numpy as np

from ...envs.compiling import inlined, kernel
from ...envs.core import ODDS

FIRST, COUNT, SEAT, ABOVE, SEEN = NODE_COLUMNS = range(5)
"""A node's first edge and their number, its mover, the edge that leads to it, and its visits."""
OWNER, ACTION, PRIOR, GUESS, TOTAL, VISITS, CHILD, PROOF = EDGE_COLUMNS = range(8)
NONE = -(2**40)
"""In `PROOF`: the edge's value is not known for sure."""
_ODDS = np.array(ODDS, np.int64)


class Style(NamedTuple):
    exploration: int
    """PUCT's constant, in the units of a value."""
    softness: int
    """Logits count as a step of the softmax for this many of their parts. 16 leaves them as is."""
    trust: int
    """The network's own value of an edge counts as this many visits."""
    won: int
    """A proved value of this or more ends the search of a node."""


@inlined
def _value(edge: np.ndarray, trust: int) -> int:
    if edge[PROOF] != NONE:
        return edge[PROOF]
    return (edge[TOTAL] + trust * edge[GUESS]) // (edge[VISITS] + trust)


@inlined
def _proof(nodes: np.ndarray, edges: np.ndarray, node: int, won: int) -> int:
    """The node's value for its mover, if that is known."""
    best, unknown = NONE, False
    for edge in range(nodes[node, FIRST], nodes[node, FIRST] + nodes[node, COUNT]):
        best, unknown = max(best, edges[edge, PROOF]), unknown or edges[edge, PROOF] == NONE
    return NONE if unknown and best < won else best


@inlined
def _back_up(
    nodes: np.ndarray, edges: np.ndarray, edge: int, value: int, proved: bool, won: int
) -> None:
    """`value` is for the first seat."""
    proof = value
    while edge >= 0:
        node = edges[edge, OWNER]
        sign = 1 - 2 * nodes[node, SEAT]
        edges[edge, TOTAL] += sign * value
        edges[edge, VISITS] += 1
        nodes[node, SEEN] += 1
        if proved:
            edges[edge, PROOF] = sign * proof
            proof = _proof(nodes, edges, node, won)
            proved = proof != NONE
            # A little nearer to 0 with each move, so that it wins quickly and loses slowly.
            proof = sign * (proof - (proof > 0) + (proof < 0))
        edge = nodes[node, ABOVE]


@inlined
def _select(nodes: np.ndarray, edges: np.ndarray, node: int, style: Style) -> int:
    reach = style.exploration * np.int64(math.sqrt(65536.0 * (nodes[node, SEEN] + 1)))
    best, choice = NONE, 0
    for number in range(nodes[node, FIRST], nodes[node, FIRST] + nodes[node, COUNT]):
        edge = edges[number]
        score = _value(edge, style.trust)
        if edge[PROOF] == NONE:
            score += (reach * edge[PRIOR] >> 24) // (edge[VISITS] + 1)
        if score > best:
            best, choice = score, number
    return choice


@kernel
def descend(
    nodes: np.ndarray, edges: np.ndarray, style: Style, simulations: int, cursors: np.ndarray,
    found: np.ndarray,
) -> None:  # fmt: skip
    """From each tree's cursor, find an edge with no child, or -1 once its search is over.

    Node i is the root of tree i. An edge whose value is known takes a simulation on the spot.
    """
    for root in range(len(cursors)):
        node, found[root] = cursors[root], -1
        while nodes[root, SEEN] < simulations and _proof(nodes, edges, root, style.won) == NONE:
            edge = _select(nodes, edges, node, style)
            while edges[edge, PROOF] == NONE and edges[edge, CHILD] >= 0:
                edge = _select(nodes, edges, edges[edge, CHILD], style)
            if edges[edge, PROOF] == NONE:
                found[root] = edge
                break
            sign = 1 - 2 * nodes[edges[edge, OWNER], SEAT]
            _back_up(nodes, edges, edge, sign * edges[edge, PROOF], False, style.won)


@kernel
def finish(
    nodes: np.ndarray, edges: np.ndarray, style: Style, exact: bool, taken: np.ndarray,
    values: np.ndarray,
) -> None:  # fmt: skip
    """Count the games that ended along `taken`. With `exact`, those edges always end them so."""
    for row in range(len(taken)):
        _back_up(nodes, edges, taken[row], values[row], exact, style.won)


@kernel
def grow(
    nodes: np.ndarray, edges: np.ndarray, style: Style, exact: bool, node: int, edge: int,
    rows: np.ndarray, taken: np.ndarray, seats: np.ndarray, starts: np.ndarray,
    actions: np.ndarray, logits: np.ndarray, values: np.ndarray,
) -> int:  # fmt: skip
    """Add these `rows` of a batch as nodes, from number `node` and `edge` on, and count them.

    Returns the number of edges there now are.
    """
    for row in rows:
        low, high, above = starts[row], starts[row + 1], taken[row]
        nodes[node, FIRST], nodes[node, COUNT], nodes[node, SEEN] = edge, high - low, 0
        nodes[node, SEAT], nodes[node, ABOVE] = seats[row], above
        best, whole, soft_whole, value = logits[low], 0, 0, 0
        for at in range(low, high):
            best = max(best, logits[at])
        for at in range(low, high):
            odds = _ODDS[min((best - logits[at]) >> 4, len(_ODDS) - 1)] >> 14
            whole, value = whole + odds, value + odds * values[at]
            soft = _ODDS[min((best - logits[at]) // style.softness, len(_ODDS) - 1)] >> 14
            soft_whole += soft
            new = edges[edge + at - low]
            new[OWNER], new[ACTION], new[PRIOR], new[GUESS] = node, actions[at], soft, values[at]
            new[TOTAL], new[VISITS], new[CHILD], new[PROOF] = 0, 0, -1, NONE
        for _ in range(low, high):
            edges[edge, PRIOR] = (edges[edge, PRIOR] << 16) // soft_whole
            edge += 1
        if exact and above >= 0:
            edges[above, CHILD] = node
        _back_up(nodes, edges, above, (1 - 2 * seats[row]) * (value // whole), False, style.won)
        node += 1
    return edge


@kernel
def merits(
    nodes: np.ndarray, edges: np.ndarray, style: Style, varies: bool, out: np.ndarray
) -> None:
    """The roots' edges as logits: 8 for all of the visits, and 1 for a value of 1.

    While it `varies`, those are the other way round. Visits pile up on one move, however little
    better it is, and so can't tell which others are nearly as good.
    """
    for_value, for_visits = (8, 4096) if varies else (1, 8 * 4096)
    for number in range(len(out)):
        edge = edges[number]
        root, out[number] = edge[OWNER], for_value * _value(edge, style.trust)
        if _proof(nodes, edges, root, style.won) != NONE:
            out[number] += 8 * 4096 * (edge[PROOF] == _proof(nodes, edges, root, style.won))
        elif edge[PROOF] == NONE or edge[PROOF] > -style.won:
            out[number] += for_visits * edge[VISITS] // nodes[root, SEEN]
        else:
            out[number] -= 8 * 4096
