"""Finding a network's blunders on boards small enough to solve, by trying every opposing line.

A blunder is a move that loses a game which perfect play would have won or drawn.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...agents.networks import OUTPUT_ONE, Network, mover_lead, require_engine, search
from ...envs.core import Game
from .labelling import Samples, softmax

_LEAST_RISK = 1e-9
"""Every position gets this much weight, so that some can be drawn even if none has any risk."""


class _SolvedPly(NamedTuple):
    """All the positions in which a network may have to move at one ply."""

    samples: Samples
    """These are the positions, with their exact labels."""
    logits: np.ndarray
    """These are the network's, in parts of `OUTPUT_ONE`, by (position, action)."""
    is_blunder: np.ndarray
    """This mask is by (position, action)."""


def riskiest_positions(
    game: Game, network: Network, count: int, random: np.random.Generator
) -> Samples:
    """Draw `count` exactly labelled positions, favouring those where the network may blunder.

    They come from all the positions that any opponent can lead the network to. Sampled games would
    miss most of those.
    """
    samples, blunder_chances = [], []
    for ply in _reachable_positions(game, network):
        samples.append(ply.samples)
        policy = softmax(ply.logits / OUTPUT_ONE)
        blunder_chances.append((policy * ply.is_blunder).sum(axis=1, dtype=float))
    # The chances are squared, or thousands of slight risks would drown the few real mistakes.
    risks = np.concatenate(blunder_chances) ** 2 + _LEAST_RISK
    rows = random.choice(len(risks), count, p=risks / risks.sum())
    return Samples(*(array[rows] for array in Samples.join(samples)))


def can_blunder(game: Game, network: Network) -> bool:
    """Return whether some opponent can lead the network to a position where it blunders."""
    plies = _reachable_positions(game, network)
    return any((_is_top_move(ply.logits) & ply.is_blunder).any() for ply in plies)


def _reachable_positions(game: Game, network: Network) -> Iterator[_SolvedPly]:
    """Yield, for each seat and ply, every position that the network can be led to, solved.

    The network plays its top moves, and its opponent plays every legal move.
    """
    engine, length = require_engine(game)
    for seat in (0, 1):
        positions = engine.start(1)
        for ply in range(length):
            followed = legal = engine.legal(positions)
            if ply % 2 == seat:
                solved = search(game, positions, network.evaluate, 1, solved_plies=length)
                best_values = np.nanmax(solved.values, axis=1)
                yet_to_gain = (best_values - mover_lead(engine, positions)).astype(np.float32)
                logits, _ = network.evaluate(game, positions)
                logits = np.where(legal, logits, -np.inf)
                yield _SolvedPly(
                    samples=Samples(positions, softmax(solved.logits), yet_to_gain),
                    logits=logits,
                    is_blunder=(solved.values < 0) & (best_values >= 0)[:, None],
                )
                followed = _is_top_move(logits)
            rows, actions = np.nonzero(followed)
            positions = positions[rows]
            engine.play(positions, actions)
            positions = np.unique(positions, axis=0)


def _is_top_move(logits: np.ndarray) -> np.ndarray:
    """Return a mask of the moves that have, or tie for, the highest logit in their position."""
    return logits == logits.max(axis=1, keepdims=True)
