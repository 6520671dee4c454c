"""What a network thinks of a position, in terms that a person can read.

A network gives each move a logit, which its search may improve, and its value head estimates how
the game will end. Nothing here affects play.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...envs.core import Game, State
from ..core import Player, Turns
from .dense_network import DenseAgent, DenseNetwork
from .layers import OUTPUT_ONE, require_engine
from .network import Network
from .teacher import Teacher
from .tree_search import mover_lead, search

ValueKind = Literal["win", "win and lead", "lead"]
"""What a network learned to predict: who wins, who wins and by how much, or only the final lead."""


class Opinion(NamedTuple):
    """A network's view of one position, from the point of view of the seat to move."""

    preferences: np.ndarray
    """Each legal action, in order, has the softmax of its logit after any search."""
    estimate: float
    """This is the value head's answer, with no search. If the `ValueKind` is "lead", it is the
    final lead in points. Otherwise it is the chance of winning from 0 to 1, with draws shared."""


class DenseReader:
    """A reader of a dense network's opinions, on one board."""

    simulation_cost = 1
    """A simulation takes about this many times as long as a dense network's."""

    def __init__(self, network: DenseNetwork, game: Game) -> None:
        """Prepare to read `network` on the board of `game`, which it has played."""
        self.simulations, self._payoff = network.simulations, network.payoff
        self._dense, self._batch = network.boards[str(game.board)], game.batch()
        self._agent = DenseAgent(network, self._dense, game)
        self.value_kind: ValueKind = "lead"
        if self._payoff.win:
            self.value_kind = "win and lead" if self._payoff.margin else "win"

    def opinions(
        self, states: Sequence[State], seeds: Sequence[int], ply: int, searches: bool
    ) -> list[Opinion]:
        """Return an opinion of each of `states`, which all have one seat to move after `ply` moves.

        `seeds` are the movers'. Unless `searches`, the player's search is left out.
        """
        batch, seat = self._batch, states[0].to_move() or 0
        positions = [batch.position(state) for state in states]
        turns = Turns(batch, positions, seat, batch.legal(positions), seeds, ply)
        encoded = self._dense.encoding.encode_positions(
            batch, positions, [seat] * len(states), turns.legal
        )
        first_logits, values = self._dense.run(encoded)
        logits = self._agent.logits(turns) if searches else first_logits
        opinions = []
        for own in map(slice, encoded.starts[:-1], encoded.starts[1:]):
            # As in search, a position is worth the mean of its moves' values under the policy.
            value = float(_softmax(first_logits[own] / OUTPUT_ONE) @ values[own])
            opinions.append(Opinion(_softmax(logits[own] / OUTPUT_ONE), self._estimate(value)))
        return opinions

    def _estimate(self, value: float) -> float:
        """Turn a value, with `OUTPUT_ONE` for 1.0, into the units of `Opinion.estimate`."""
        if self.value_kind == "lead":
            return value / (self._payoff.margin or OUTPUT_ONE) * self._payoff.usual / 1000
        rivals = max(self._batch.seating.side_count - 1, 1)
        return min(max((1 + rivals * value / OUTPUT_ONE) / (rivals + 1), 0), 1)


class EngineReader:
    """A reader of a convolutional network's opinions, on one board of a game with an engine."""

    simulation_cost = 20
    value_kind: ValueKind = "lead"

    def __init__(self, network: Network, simulations: int, game: Game) -> None:
        """Prepare to read `network`, whose player searches with this many `simulations`."""
        self.simulations, self._network, self._game = simulations, network, game

    def opinions(
        self, states: Sequence[State], seeds: Sequence[int], ply: int, searches: bool
    ) -> list[Opinion]:
        """Return opinions as `DenseReader.opinions` does. This search needs no seed or ply."""
        game, (engine, _) = self._game, require_engine(self._game)
        positions = np.concatenate([engine.position(state) for state in states])
        first_logits, lead_to_come = self._network.evaluate(game, positions)
        leads = mover_lead(engine, positions) + lead_to_come / OUTPUT_ONE
        logits = first_logits / OUTPUT_ONE
        if searches:
            logits = search(game, positions, self._network.evaluate, self.simulations).logits
        return [
            Opinion(_softmax(own[list(state.legal_actions())]), float(lead))
            for state, own, lead in zip(states, logits, leads, strict=True)
        ]


OpinionReader = DenseReader | EngineReader


def opinion_reader(player: Player, game: Game) -> OpinionReader | None:
    """Return a reader of the opinions of `player` in `game`, or None if it is no network."""
    match player:
        case DenseNetwork():
            return DenseReader(player, game)
        case Network():
            return EngineReader(player, 0, game)
        case Teacher():
            return EngineReader(player.network, player.simulations, game)
    return None


def _softmax(logits: np.ndarray) -> np.ndarray:
    """Return the probabilities that one position's `logits` stand for."""
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
