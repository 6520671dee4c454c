"""On boards that can be solved whole: every line of play that a network can be led down."""

from collections.abc import Iterator

import numpy as np

from ...agents.networks import OUTPUT_ONE, Network, lead, require_engine, search
from ...envs.core import Game
from .labelling import Examples, softmax


def riskiest(game: Game, network: Network, count: int, random: np.random.Generator) -> Examples:
    """On a board that can be solved whole, the positions where `network` is likeliest to throw
    a game away, among all that any opponent can lead it to. Sampled games would miss most.
    """
    examples, risks = [], []
    for solved, logits, losing in _every_line(game, network):
        examples.append(solved)
        risks.append((softmax(logits / OUTPUT_ONE) * losing).sum(axis=1, dtype=float))
    # Squared, or thousands of slight risks would drown the few real mistakes.
    risk = np.concatenate(risks) ** 2 + 1e-9
    rows = random.choice(len(risk), count, p=risk / risk.sum())
    return Examples(*(array[rows] for array in Examples.join(examples)))


def can_throw(game: Game, network: Network) -> bool:
    """Whether some opponent can lead `network` to lose a game that it need not."""
    return any((_best(logits) & losing).any() for _, logits, losing in _every_line(game, network))


def _every_line(game: Game, network: Network) -> Iterator[tuple[Examples, np.ndarray, np.ndarray]]:
    """By ply, all that `network` can face: exact labels, its logits, and the needless losses."""
    engine, length = require_engine(game)
    for seat in (0, 1):
        positions = engine.start(1)
        for ply in range(length):
            open_moves = engine.legal(positions)
            if ply % 2 == seat:
                found = search(game, positions, network.evaluate, 1, solved_plies=length)
                best = np.nanmax(found.values, axis=1)
                to_come = (best - lead(engine, positions)).astype(np.float32)
                logits = np.where(open_moves, network.evaluate(game, positions)[0], -np.inf)
                losing = (found.values < 0) & (best >= 0)[:, None]
                yield Examples(positions, softmax(found.logits), to_come), logits, losing
                open_moves = _best(logits)
            rows, actions = np.nonzero(open_moves)
            positions = positions[rows]
            engine.play(positions, actions)
            positions = np.unique(positions, axis=0)


def _best(logits: np.ndarray) -> np.ndarray:
    return logits == logits.max(axis=1, keepdims=True)
