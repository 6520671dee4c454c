"""Tree search for any game, guided by a dense network, and batched across games.

It is PUCT, in which the network also gives each move a first value. Without luck or secrets, a
node keeps its position, and wins and losses are proved where they can be. With them, each
simulation plays in a fresh `search_copy`, and a move leads to one node for each thing that the
next seat may then see. A game's result never depends on the rest of its batch.
"""

from collections.abc import Sequence

import numpy as np

from ...envs.core import Game, Position, draws
from ..core import Turns
from ..encoding.encoding import Encoded
from . import dense_tree as tree
from .dense import Dense
from .layers import OUTPUT_ONE
from .payoff import Payoff

_MAX_NODES, _MAX_EDGES = 1 << 15, 1 << 21
"""A batch is searched in parts, so that its trees stay small."""
_NEVER = 2**40


def is_exact(game: Game) -> bool:
    """Whether a move always leads to the same position."""
    return not (game.has_luck or game.hidden_information)


def search_style(exact: bool, payoff: Payoff) -> tree.Style:
    """With luck one future says little, so the network's own value is trusted for longer."""
    won = payoff.win * 3 // 4 or _NEVER
    return (
        tree.Style(OUTPUT_ONE * 3 // 4, 32, 1, won)
        if exact
        else tree.Style(OUTPUT_ONE // 2, 24, 8, won)
    )


def search_merits(
    turns: Turns, dense: Dense, payoff: Payoff, simulations: int, varies: bool = False
) -> np.ndarray:
    """A logit for each legal action, in parts of `OUTPUT_ONE`."""
    nodes = min(_MAX_NODES, _MAX_EDGES // max(map(len, turns.legal)))
    rows, step = range(len(turns.positions)), max(nodes // simulations, 1)
    parts = (turns.only(rows[start : start + step]) for start in rows[::step])
    return np.concatenate(
        [_Forest(part, dense, payoff).search(simulations, varies) for part in parts]
    )


class _Forest:
    """A tree for each game."""

    def __init__(self, turns: Turns, dense: Dense, payoff: Payoff) -> None:
        self.batch, self.dense, self.payoff = turns.batch, dense, payoff
        self.exact = is_exact(self.batch.game)
        self.style = search_style(self.exact, payoff)
        self.nodes = np.empty((0, len(tree.NODE_COLUMNS)), np.int64)
        self.edges = np.empty((0, len(tree.EDGE_COLUMNS)), np.int64)
        self.positions: list[Position] = []
        """By node. With luck, only a root's is the real one, and the others' are the latest."""
        self.children: dict[tuple[int, int, bytes], int] = {}
        self.used = 0
        """Edges."""
        count = len(turns.positions)
        self.streams, self.cursors = draws(np.array(turns.seeds), turns.ply), np.arange(count)
        seats = [turns.seat] * count
        seen = dense.encoding.look(self.batch, turns.positions, seats, turns.legal)
        self._grow(seen, range(count), np.full(count, -1), turns.positions, seats)
        self.root_edges = self.used

    def search(self, simulations: int, varies: bool) -> np.ndarray:
        found = np.empty_like(self.cursors)
        while True:
            tree.descend(self.nodes, self.edges, self.style, simulations, self.cursors, found)
            trees = np.flatnonzero(found >= 0)
            if not len(trees):
                break
            self._follow(trees, found[trees])
        merits = np.empty(self.root_edges, np.int64)
        tree.merits(self.nodes, self.edges, self.style, varies, merits)
        return merits

    def _follow(self, trees: np.ndarray, taken: np.ndarray) -> None:
        """Play one edge in each of these trees, and see where it leads."""
        batch, positions = self.batch, self._to_play_in(trees, self.edges[taken, tree.OWNER])
        batch.play(positions, self.edges[taken, tree.ACTION].tolist())
        self.cursors[trees] = trees
        movers = batch.movers(positions)
        if None in movers:
            over = np.array([seat is None for seat in movers])
            ends = batch.results([positions[row] for row in np.flatnonzero(over)])
            values = np.array([self.payoff.of(*end) for end in ends], np.int64)
            tree.finish(self.nodes, self.edges, self.style, self.exact, taken[over], values)
            positions = [positions[row] for row in np.flatnonzero(~over)]
            trees, taken = trees[~over], taken[~over]
        if positions:
            seats = [seat for seat in movers if seat is not None]
            seen = self.dense.encoding.look(batch, positions, seats, batch.legal(positions))
            new = (
                range(len(seats))
                if self.exact
                else self._meet(seen, trees, taken, positions, seats)
            )
            self._grow(seen, new, taken, positions, seats)

    def _to_play_in(self, trees: np.ndarray, nodes: np.ndarray) -> list[Position]:
        positions = [self.positions[node] for node in nodes.tolist()]
        seeds = draws(self.streams[trees], self.nodes[trees, tree.SEEN])
        if self.exact:
            return self.batch.copy(positions, seeds.tolist())
        if rows := np.flatnonzero(nodes == trees).tolist():
            copies = self.batch.copy([positions[row] for row in rows], seeds[rows].tolist())
            for row, copy in zip(rows, copies, strict=True):
                positions[row] = copy
        return positions

    def _meet(
        self, seen: Encoded, trees: np.ndarray, taken: np.ndarray, positions: Sequence[Position],
        seats: Sequence[int],
    ) -> list[int]:  # fmt: skip
        """The rows that are new. The other simulations go on from the node that they have met."""
        new, starts = [], seen.starts.tolist()
        for row, edge in enumerate(taken.tolist()):
            own = slice(starts[row], starts[row + 1])
            parts = seen.inputs[row], seen.actions[own], seen.rows[own], seen.action_inputs[own]
            looks = b"".join(part.tobytes() for part in parts)
            fresh = len(self.positions) + len(new)
            node = self.children.setdefault((edge, seats[row], looks), fresh)
            if node == fresh:
                new.append(row)
            else:
                self.cursors[trees[row]], self.positions[node] = node, positions[row]
        return new

    def _grow(
        self, seen: Encoded, rows: Sequence[int], taken: np.ndarray, positions: Sequence[Position],
        seats: Sequence[int],
    ) -> None:  # fmt: skip
        first = len(self.positions)
        self.positions += [positions[row] for row in rows]
        self.nodes = _with_room(self.nodes, len(self.positions))
        self.edges = _with_room(self.edges, self.used + len(seen.actions))
        self.used = tree.grow(
            self.nodes, self.edges, self.style, self.exact, first, self.used,
            np.array(rows, np.int64), taken, np.array(seats, np.int64), seen.starts, seen.actions,
            *self.dense.run(seen),
        )  # fmt: skip


def _with_room(table: np.ndarray, rows: int) -> np.ndarray:
    if rows <= len(table):
        return table
    larger = np.empty((4 * rows, table.shape[1]), np.int64)
    larger[: len(table)] = table
    return larger
