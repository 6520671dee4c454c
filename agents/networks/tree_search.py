"""Tree search batched across games: sequential halving at the root, and PUCT below it.

The root follows Gumbel AlphaZero (Danihelka et al., 2022), which improves on the network's
policy even with fewer simulations than there are moves. Values are score margins, and the end
of the game is solved, not guessed. A game's result never depends on the rest of its batch.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ...envs.core import ODDS, STEPS, Engine, Game
from .layers import OUTPUT_ONE, require_engine
from .tree_kernels import Trees, back_up, descend, sharpness

Evaluator = Callable[[Game, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""As `Network.evaluate`."""

SOLVED_PLIES = 10
"""With this many plies left, solving a position costs about as much as a forward pass."""
_EXACT_SHARPNESS = 3.0
_MAX_EDGES = 1 << 22
"""A batch is searched in parts, so that its trees stay near 50 MB."""
_ODDS = np.array(ODDS)


class Searched(NamedTuple):
    """What search made of each position, by (game, action)."""

    logits: np.ndarray
    """The improved policy; -inf for an illegal action."""
    values: np.ndarray
    """The final margin for the seat to move; NaN for a move that was not tried."""
    finalists: np.ndarray
    """The moves that were searched longest. The one to play has the best logit among them."""


def search(
    game: Game, positions: np.ndarray, evaluate: Evaluator, simulations: int,
    noise: np.ndarray | None = None, solved_plies: int = SOLVED_PLIES,
) -> Searched:  # fmt: skip
    """Search unfinished positions. Gumbel `noise` makes the root sample its moves."""
    engine, length = require_engine(game)
    solved_plies = min(solved_plies, engine.solvable_plies)
    legal = engine.legal(positions)
    noise = np.zeros(legal.shape) if noise is None else noise
    found = Searched(np.empty(legal.shape), np.empty(legal.shape), legal.copy())

    late = length - engine.plies(positions) <= solved_plies + 1
    if late.any():
        values = move_values(game, positions[late])
        logits = _EXACT_SHARPNESS * (values - np.nanmax(values, axis=1, keepdims=True))
        found.logits[late], found.values[late] = np.where(legal[late], logits, -np.inf), values

    judge = partial(appraise, game, evaluate=evaluate, solved_plies=solved_plies)
    rest, step = np.flatnonzero(~late), max(_MAX_EDGES // (legal.shape[1] * simulations), 1)
    for start in range(0, len(rest), step):
        rows = rest[start : start + step]
        part = _grow(engine, positions[rows], judge, simulations, noise[rows])
        for whole, array in zip(found, part, strict=True):
            whole[rows] = array
    return found


def appraise(
    game: Game, positions: np.ndarray, evaluate: Evaluator, solved_plies: int = SOLVED_PLIES
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With no search: logits, the final margin for the seat to move, and whether that is exact."""
    engine, length = require_engine(game)
    exact = length - engine.plies(positions) <= min(solved_plies, engine.solvable_plies)
    logits, values = np.zeros(engine.legal(positions).shape, np.int64), np.empty(len(positions))
    if not exact.all():
        logits[~exact], to_come = evaluate(game, positions[~exact])
        values[~exact] = lead(engine, positions[~exact]) + to_come / OUTPUT_ONE
    if exact.any():
        values[exact] = _exact_values(engine, positions[exact])
    return logits, values, exact


def lead(engine: Engine, positions: np.ndarray) -> np.ndarray:
    """The score of the seat to move minus the other's."""
    scores = engine.scores(positions)
    return (scores[:, 0] - scores[:, 1]) * (1 - engine.plies(positions) % 2 * 2)


def move_values(game: Game, positions: np.ndarray) -> np.ndarray:
    """Each move's final margin for its maker with perfect play; NaN if it is illegal."""
    engine = require_engine(game)[0]
    legal = engine.legal(positions)
    rows, actions = np.nonzero(legal)
    children = positions[rows]
    engine.play(children, actions)
    values = np.full(legal.shape, np.nan)
    values[legal] = -_exact_values(engine, children)
    return values


def _exact_values(engine: Engine, positions: np.ndarray) -> np.ndarray:
    if not engine.solvable_plies:  # Then only finished games come here.
        return lead(engine, positions)
    return engine.solve(positions) * (1 - engine.plies(positions) % 2 * 2)


def _grow(
    engine: Engine, roots: np.ndarray, judge: Callable[[np.ndarray], tuple[np.ndarray, ...]],
    simulations: int, noise: np.ndarray,
) -> Searched:  # fmt: skip
    games, legal = np.arange(len(roots)), engine.legal(roots)
    shape = len(roots), simulations + 1
    trees = Trees(
        priors=np.empty((*shape, legal.shape[1])),
        children=np.zeros((*shape, legal.shape[1]), np.int32),
        parents=np.full(shape, -1),
        visits=np.zeros(shape, np.int64),
        totals=np.zeros(shape),
        exact=np.zeros(shape, bool),
    )
    positions = np.repeat(roots[:, None], simulations + 1, axis=1)
    logits, trees.totals[:, 0], _ = judge(roots)
    trees.priors[:, 0], trees.visits[:, 0] = _priors(logits, legal), 1
    logits = np.where(legal, logits / OUTPUT_ONE, -np.inf)

    noisy, nodes, actions = logits + noise, games.copy(), games.copy()
    turns = np.array([_halving(moves, simulations) for moves in legal.sum(axis=1).tolist()])
    for new, turn in enumerate(turns.T.copy(), 1):
        descend(trees, noisy, turn, nodes, actions)
        leaves = positions[games, nodes]
        engine.play(leaves, actions)
        positions[:, new] = leaves
        values, grown = np.zeros(len(roots)), actions >= 0
        leaf_logits, values[grown], trees.exact[grown, new] = judge(leaves[grown])
        trees.priors[grown, new] = _priors(leaf_logits, engine.legal(leaves[grown]))
        back_up(trees, nodes, actions, new, values)

    children = trees.children[:, 0]
    visits = np.where(children, trees.visits[games[:, None], children], 0)
    values = -trees.totals[games[:, None], children] / np.where(children, visits, np.nan)
    # A move that was not tried is taken to be as good as the policy's average among those tried.
    weights = np.where(children, trees.priors[:, 0], 0)
    usual = _in_order(weights * np.nan_to_num(values)) / _in_order(weights)
    most = visits.max(axis=1, keepdims=True)
    logits += sharpness(most) * np.nan_to_num(values - usual)
    return Searched(logits, values, (visits >= most - 1) & (visits > 0))


def _in_order(terms: np.ndarray) -> np.ndarray:
    """Row sums from left to right, where `sum` may group the terms as suits the processor."""
    return terms.cumsum(axis=1)[:, -1:]


def _priors(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """A softmax from the table of odds, since `exp` differs between processors."""
    logits = np.where(legal, logits, -(2**40))
    steps = (logits.max(axis=1, keepdims=True) - logits) // (OUTPUT_ONE // STEPS)
    odds = _ODDS[np.minimum(steps, len(_ODDS) - 1)] + 1
    return np.where(legal, odds / odds.sum(axis=1, keepdims=True), -1.0)


@cache
def _halving(moves: int, simulations: int) -> tuple[int, ...]:
    """For each simulation, how many visits its root move has had. Each round halves the field."""
    field = min(moves, max(simulations // 4, 2), 16)
    share = simulations // max((field - 1).bit_length(), 1)
    turns: list[int] = []
    while len(turns) < simulations:
        done = turns[-1] + 1 if turns else 0
        for visits in range(done, done + max(share // field, 1)):
            turns += [visits] * field
        field = max((field + 1) // 2, min(field, 2))
    return tuple(turns[:simulations])
