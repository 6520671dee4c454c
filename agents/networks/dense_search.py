"""Tree search for any game, guided by a dense network, and batched across games.

It is PUCT, in which the network also gives each move a first value. In an exact game, which has no
luck or secrets, a node keeps its position, and wins and losses are proved where they can be. In any
other, each simulation plays in a fresh `search_copy`, and a move leads to one node for each thing
that the next seat may then see. A game's result never depends on the rest of its batch.

The network values a position only for the side that is to move. With two sides, the other's value
is its negative. With more, the tree holds only the searching side's choices, and between those the
other seats play the network's best moves, as if they were luck. So every value is that side's own.

An edge is one legal action of a node. A `Payoff` says what a finished game is worth.

This is apart from the teacher's search, which assumes alternating seats and a fixed length, and
whose moves may never change.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...envs.core import Game, Position, draws
from ..core import Turns, is_exact
from ..encoding.encoding import Encoded
from . import dense_tree as tree
from .dense import Dense
from .layers import OUTPUT_ONE, Outputs
from .payoff import Payoff

_MAX_NODES, _MAX_EDGES = 1 << 15, 1 << 21
"""A batch is searched in parts, so that its trees stay within these sizes."""
_UNREACHABLE_VALUE = 2**40
"""No value counts as a win in a game that is played for its score."""
MOST_REPLIES = 64
"""With more than two sides, a simulation gives up after so many moves in a row by the others."""
_GROWTH = 4
"""A full table is replaced by one with this many times the rows that are needed."""


def searches_exactly(game: Game) -> bool:
    """Return whether nodes keep their positions in `game`, and results can be proved."""
    return is_exact(game) and game.seating.side_count <= 2


def search_settings(game: Game, payoff: Payoff) -> tree.SearchSettings:
    """Return the constants of search for `game`.

    With luck one simulation says little, so the network's own value is trusted for longer.
    """
    has_no_ceiling = not payoff.win or (payoff.margin and game.seating.side_count == 1)
    won = _UNREACHABLE_VALUE if has_no_ceiling else payoff.win * 3 // 4
    if searches_exactly(game):
        return tree.SearchSettings(exploration=OUTPUT_ONE * 3 // 4, softness=32, trust=1, won=won)
    return tree.SearchSettings(exploration=OUTPUT_ONE // 2, softness=24, trust=8, won=won)


class Effort(NamedTuple):
    """How much a search looks."""

    simulations: int
    shared_evenly: int = 0
    """Up to this many of them come first, and give each of the root's moves the same number."""


def search_outputs(
    turns: Turns, dense: Dense, payoff: Payoff, effort: Effort, varies: bool = False
) -> Outputs:
    """Search each game of `turns`, and return each legal action's logit and value, game after game.

    The logits follow the moves' visits, or with `varies` their values, which better show the
    near-best moves (see `dense_tree.root_outputs`).
    """
    nodes = min(_MAX_NODES, _MAX_EDGES // max(map(len, turns.legal)))
    rows, step = range(len(turns.positions)), max(nodes // effort.simulations, 1)
    parts = (turns.subset(rows[start : start + step]) for start in rows[::step])
    found = [_Forest(part, dense, payoff).search(effort, varies) for part in parts]
    return Outputs(*map(np.concatenate, zip(*found, strict=True)))


class _Forest:
    """A search tree for each game of a batch, in the tables that `dense_tree` describes."""

    def __init__(self, turns: Turns, dense: Dense, payoff: Payoff) -> None:
        """Make a root for each game of `turns`, and evaluate it with the network."""
        self.batch, self.dense, self.payoff = turns.batch, dense, payoff
        self.exact = searches_exactly(self.batch.game)
        self.settings = search_settings(self.batch.game, payoff)
        seating = self.batch.seating
        self.viewpoint = 0 if seating.side_count == 2 else turns.seat
        """Values are backed up for the side of this seat."""
        own_side = seating.side_of[self.viewpoint]
        self.is_rival = np.array([side != own_side for side in seating.side_of], np.int64)
        """This is 1 for each seat of another side than that, and otherwise 0."""
        self.nodes = np.empty((0, tree.NODE_COLUMNS), np.int64)
        self.edges = np.empty((0, tree.EDGE_COLUMNS), np.int64)
        self.edge_count = 0
        self.positions: list[Position] = []
        """Each node has a position. With luck only a root's is real, and others hold the latest."""
        self.children: dict[tuple[int, int, bytes], int] = {}
        """With luck, a node is found by its parent edge, its mover and what that mover sees."""

        count = len(turns.positions)
        self.seeds = draws(np.array(turns.seeds), turns.ply)
        self.cursors = np.arange(count)
        """Each tree's current simulation goes on from this node."""
        seats = [turns.seat] * count
        encoded = dense.encoding.encode_turns(turns)
        self._expand(encoded, range(count), np.full(count, tree.MISSING), turns.positions, seats)
        self.root_edge_count = self.edge_count

    def search(self, effort: Effort, varies: bool) -> Outputs:
        """Search every tree with this `effort`, and return what `search_outputs` does."""
        leaf_edges = np.empty_like(self.cursors)
        while True:
            tree.select_leaves(
                self.nodes, self.edges, self.settings, *effort, self.cursors, leaf_edges
            )
            trees = np.flatnonzero(leaf_edges >= 0)
            if not len(trees):
                break
            self._play_edges(trees, leaf_edges[trees])
        outputs = Outputs(*np.empty((2, self.root_edge_count), np.int64))
        tree.root_outputs(self.nodes, self.edges, self.settings, varies, *outputs)
        return outputs

    def _play_edges(self, trees: np.ndarray, edges: np.ndarray) -> None:
        """Play the action `edges[i]` in the tree `trees[i]`, for each i.

        A finished game's value is backed up, and a position that is new to its tree becomes a node.
        """
        batch = self.batch
        positions = self._positions_to_play(trees, self.edges[edges, tree.PARENT_NODE])
        batch.play(positions, self.edges[edges, tree.ACTION].tolist())
        self.cursors[trees] = trees

        # Back up the games that have ended. One that was given up keeps the network's value.
        movers = batch.movers(positions)
        given_up = self._play_replies(positions, movers) if batch.seating.side_count > 2 else []
        if None in movers or given_up:
            is_over = np.array([seat is None for seat in movers])
            values = self.edges[edges, tree.NETWORK_VALUE]
            ended = [positions[row] for row in np.flatnonzero(is_over)]
            values[is_over] = self.payoff.values(batch, ended, self.viewpoint)
            is_over[given_up] = True
            tree.back_up_endings(
                self.nodes, self.edges, self.settings, self.exact, edges[is_over], values[is_over]
            )
            going_on = np.flatnonzero(~is_over).tolist()
            positions, movers = [positions[row] for row in going_on], [movers[r] for r in going_on]
            trees, edges = trees[~is_over], edges[~is_over]

        # Evaluate the others, and add those that are new to their trees.
        if positions:
            seats = [seat for seat in movers if seat is not None]
            encoded = self.dense.encoding.encode_positions(
                batch, positions, seats, batch.legal(positions)
            )
            if self.exact:
                new_rows: Sequence[int] = range(len(seats))
            else:
                new_rows = self._match_children(encoded, trees, edges, positions, seats)
            self._expand(encoded, new_rows, edges, positions, seats)

    def _play_replies(self, positions: list[Position], movers: list[int | None]) -> list[int]:
        """Play the other sides' best moves in place, until the searching side is to move again.

        `movers` is kept up to date. Return the indices of the positions in which that side's turn
        has still not come after `MOST_REPLIES` moves.
        """

        def rivals_to_move() -> dict[int, int]:
            """Return the mover of each position in which it is another side's, by its index."""
            return {row: s for row, s in enumerate(movers) if s is not None and self.is_rival[s]}

        batch = self.batch
        for _ in range(MOST_REPLIES):
            if not (seats := rivals_to_move()):
                return []
            waiting = [positions[row] for row in seats]
            legal = batch.legal(waiting)
            batch.play(waiting, self.dense.best_moves(batch, waiting, [*seats.values()], legal))
            for row, mover in zip(seats, batch.movers(waiting), strict=True):
                movers[row] = mover
        return [*rivals_to_move()]

    def _positions_to_play(self, trees: np.ndarray, nodes: np.ndarray) -> list[Position]:
        """Return a position for each of `nodes` that may be played on in place.

        An exact game copies the node's position. With luck only a root is copied, with its hidden
        parts drawn anew, and the simulation keeps that copy on its way down.
        """
        positions = [self.positions[node] for node in nodes.tolist()]
        seeds = draws(self.seeds[trees], self.nodes[trees, tree.NODE_VISITS])
        if self.exact:
            return self.batch.copy(positions, seeds.tolist())
        if at_root := np.flatnonzero(nodes == trees).tolist():
            copies = self.batch.copy([positions[row] for row in at_root], seeds[at_root].tolist())
            for row, copy in zip(at_root, copies, strict=True):
                positions[row] = copy
        return positions

    def _match_children(
        self,
        encoded: Encoded,
        trees: np.ndarray,
        edges: np.ndarray,
        positions: Sequence[Position],
        seats: Sequence[int],
    ) -> list[int]:
        """Return the indices of the `positions` that need a new node, in a game that is not exact.

        Position i came from `edges[i]` in `trees[i]`. It is new unless that edge has led before to
        the same mover and the same `encoded` inputs. A new one is noted as a child of the edge. For
        a known one, the tree's simulation is set to go on from the known node.
        """
        new_rows, starts = [], encoded.starts.tolist()
        for row, edge in enumerate(edges.tolist()):
            own = slice(starts[row], starts[row + 1])
            of_actions = encoded.actions[own], encoded.rows[own], encoded.action_inputs[own]
            view = b"".join(part.tobytes() for part in (encoded.inputs[row], *of_actions))
            next_node = len(self.positions) + len(new_rows)
            node = self.children.setdefault((edge, seats[row], view), next_node)
            if node == next_node:
                new_rows.append(row)
            else:
                self.cursors[trees[row]], self.positions[node] = node, positions[row]
        return new_rows

    def _expand(
        self,
        encoded: Encoded,
        rows: Sequence[int],
        parent_edges: np.ndarray,
        positions: Sequence[Position],
        seats: list[int],
    ) -> None:
        """Add the `positions` at the indices `rows` as nodes, and back up the network's values.

        `encoded`, `parent_edges` and the movers `seats` cover all of `positions`.
        """
        first_node = len(self.positions)
        self.positions += [positions[row] for row in rows]
        self.nodes = _with_room(self.nodes, len(self.positions))
        self.edges = _with_room(self.edges, self.edge_count + len(encoded.actions))
        logits, values = self.dense.run(encoded)
        self.edge_count = tree.expand(
            self.nodes,
            self.edges,
            self.settings,
            self.exact,
            first_node,
            self.edge_count,
            np.array(rows, np.int64),
            parent_edges,
            self.is_rival[seats],
            encoded.starts,
            encoded.actions,
            logits,
            values,
        )


def _with_room(table: np.ndarray, rows: int) -> np.ndarray:
    """Return `table`, or a larger copy if it has fewer than `rows` rows."""
    if rows <= len(table):
        return table
    larger = np.empty((_GROWTH * rows, table.shape[1]), np.int64)
    larger[: len(table)] = table
    return larger
