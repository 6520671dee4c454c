"""Tree search batched across games: sequential halving at the root, and PUCT below it.

The root follows Gumbel AlphaZero (Danihelka et al., 2022), which improves on the network's policy
even with fewer simulations than there are moves. Values are score margins, and the end of the game
is solved, not guessed. A game's result never depends on the rest of its batch.

An engine is a game's rules in compiled code, and its `positions` are an array with a row for each
game. A margin is one seat's score minus the other's.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from ...envs.core import ODDS, SOFTMAX_STEPS, Engine, Game
from .layers import OUTPUT_ONE, require_engine
from .tree_kernels import NO_PARENT, ROOT, Trees, back_up, descend, sharpness

Evaluator = Callable[[Game, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""An evaluator gives logits, and the margin that each mover has yet to gain, × `OUTPUT_ONE`."""

SOLVED_PLIES = 10
"""With this many plies left, solving a position costs about as much as a forward pass."""
_SOLVED_SHARPNESS = 3.0
"""In a solved position, each point of a move's margin is worth this many logits."""
_MAX_EDGES = 1 << 22
"""A batch is searched in parts, so that its trees stay near 50 MB."""
_MAX_CANDIDATES = 16
"""Sequential halving starts with at most this many of the root's moves."""
_ILLEGAL_LOGIT = -(2**40)
_ODDS = np.array(ODDS)


class SearchResult(NamedTuple):
    """The result of searching a batch of positions. Each array has the shape (games, actions)."""

    logits: np.ndarray
    """These give the improved policy, with -inf for an illegal action."""
    values: np.ndarray
    """Each is the move's final margin in points for the seat to move, or NaN if it was not
    tried."""
    finalists: np.ndarray
    """These moves were searched longest. The one to play has the best logit among them."""


def search(
    game: Game,
    positions: np.ndarray,
    evaluate: Evaluator,
    simulations: int,
    noise: np.ndarray | None = None,
    solved_plies: int = SOLVED_PLIES,
) -> SearchResult:
    """Search an engine's unfinished `positions`, with `simulations` evaluations for each.

    Gumbel `noise`, of shape (games, actions), makes the root sample its moves. Positions with at
    most `solved_plies` plies left are solved and not evaluated.
    """
    engine, length = require_engine(game)
    solved_plies = min(solved_plies, engine.solvable_plies)
    legal = engine.legal(positions)
    noise = np.zeros(legal.shape) if noise is None else noise
    found = SearchResult(np.empty(legal.shape), np.empty(legal.shape), legal.copy())

    # Solve the positions that are near the end.
    is_endgame = length - engine.plies(positions) <= solved_plies + 1
    if is_endgame.any():
        values = move_values(game, positions[is_endgame])
        logits = _SOLVED_SHARPNESS * (values - np.nanmax(values, axis=1, keepdims=True))
        found.logits[is_endgame], found.values[is_endgame] = (
            np.where(legal[is_endgame], logits, -np.inf),
            values,
        )

    # Search the others, a part of the batch at a time.
    evaluate_leaves = partial(
        evaluate_without_search, game, evaluate=evaluate, solved_plies=solved_plies
    )
    rest, step = np.flatnonzero(~is_endgame), max(_MAX_EDGES // (legal.shape[1] * simulations), 1)
    for start in range(0, len(rest), step):
        rows = rest[start : start + step]
        part = _search_trees(engine, positions[rows], evaluate_leaves, simulations, noise[rows])
        for whole, array in zip(found, part, strict=True):
            whole[rows] = array
    return found


def evaluate_without_search(
    game: Game, positions: np.ndarray, evaluate: Evaluator, solved_plies: int = SOLVED_PLIES
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Evaluate `positions` by `evaluate`, or with at most `solved_plies` left, by the solver.

    Return the logits × `OUTPUT_ONE` (all 0 where solved), the final margin in points for the seat
    to move, and whether that margin is exact.
    """
    engine, length = require_engine(game)
    exact = length - engine.plies(positions) <= min(solved_plies, engine.solvable_plies)
    logits, values = np.zeros(engine.legal(positions).shape, np.int64), np.empty(len(positions))
    if not exact.all():
        logits[~exact], to_come = evaluate(game, positions[~exact])
        values[~exact] = mover_lead(engine, positions[~exact]) + to_come / OUTPUT_ONE
    if exact.any():
        values[exact] = _exact_values(engine, positions[exact])
    return logits, values, exact


def mover_lead(engine: Engine, positions: np.ndarray) -> np.ndarray:
    """Return the score of the seat to move minus the other's, in each position."""
    first, second = engine.scores(positions).T
    return (first - second) * _mover_sign(engine, positions)


def _mover_sign(engine: Engine, positions: np.ndarray) -> np.ndarray:
    """Return 1 where the first seat is to move, and -1 where the second is."""
    return 1 - engine.plies(positions) % 2 * 2


def move_values(game: Game, positions: np.ndarray) -> np.ndarray:
    """Return each move's final margin for its maker with perfect play, or NaN if it is illegal.

    The shape is (games, actions). The positions must be near enough to the end to be solved.
    """
    engine, _ = require_engine(game)
    legal = engine.legal(positions)
    rows, actions = np.nonzero(legal)
    children = positions[rows]
    engine.play(children, actions)
    values = np.full(legal.shape, np.nan)
    values[legal] = -_exact_values(engine, children)
    return values


def _exact_values(engine: Engine, positions: np.ndarray) -> np.ndarray:
    """Return the final margin with perfect play, in points for the seat to move."""
    if not engine.solvable_plies:  # Then only finished games come here.
        return mover_lead(engine, positions)
    return engine.solve(positions) * _mover_sign(engine, positions)


def _search_trees(
    engine: Engine,
    roots: np.ndarray,
    evaluate_leaves: Callable[[np.ndarray], tuple[np.ndarray, ...]],
    simulations: int,
    noise: np.ndarray,
) -> SearchResult:
    """Grow a tree of `simulations` nodes from each of `roots`, and return the improved policies.

    `evaluate_leaves` answers as `evaluate_without_search` does, and `noise` is as in `search`.
    """
    games, legal = np.arange(len(roots)), engine.legal(roots)
    shape = len(roots), simulations + 1
    trees = Trees(
        priors=np.empty((*shape, legal.shape[1])),
        children=np.zeros((*shape, legal.shape[1]), np.int32),
        parents=np.full(shape, NO_PARENT),
        visits=np.zeros(shape, np.int64),
        value_sums=np.zeros(shape),
        solved=np.zeros(shape, bool),
    )
    positions = np.repeat(roots[:, None], simulations + 1, axis=1)

    # Evaluate the roots.
    logits, trees.value_sums[:, ROOT], _ = evaluate_leaves(roots)
    trees.priors[:, ROOT], trees.visits[:, ROOT] = _priors(logits, legal), 1
    logits = np.where(legal, logits / OUTPUT_ONE, -np.inf)

    # Each simulation selects a leaf in every tree, evaluates them together, and backs them up.
    noisy, nodes, actions = logits + noise, games.copy(), games.copy()
    schedule = np.array(
        [_halving_schedule(moves, simulations) for moves in legal.sum(axis=1).tolist()]
    )
    for new_node, root_visits in enumerate(schedule.T.copy(), 1):
        descend(trees, noisy, root_visits, nodes, actions)
        leaves = positions[games, nodes]
        engine.play(leaves, actions)
        positions[:, new_node] = leaves
        values, is_new = np.zeros(len(roots)), actions >= 0
        leaf_logits, values[is_new], trees.solved[is_new, new_node] = evaluate_leaves(
            leaves[is_new]
        )
        trees.priors[is_new, new_node] = _priors(leaf_logits, engine.legal(leaves[is_new]))
        back_up(trees, nodes, actions, new_node, values)

    # Improve the roots' logits by their children's values, negated for the seat at the root.
    children = trees.children[:, ROOT]
    visits = np.where(children, trees.visits[games[:, None], children], 0)
    values = -trees.value_sums[games[:, None], children] / np.where(children, visits, np.nan)
    # A move that was not tried is taken to be as good as the policy's average among those tried.
    weights = np.where(children, trees.priors[:, ROOT], 0)
    mean_value = _sum_in_order(weights * np.nan_to_num(values)) / _sum_in_order(weights)
    most_visits = visits.max(axis=1, keepdims=True)
    logits += sharpness(most_visits) * np.nan_to_num(values - mean_value)
    return SearchResult(logits, values, (visits >= most_visits - 1) & (visits > 0))


def _sum_in_order(terms: np.ndarray) -> np.ndarray:
    """Return row sums taken from left to right, since `sum` groups terms as suits the processor."""
    return terms.cumsum(axis=1)[:, -1:]


def _priors(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """Return each row's softmax over the `legal` actions, and -1 for the others.

    `logits` have `OUTPUT_ONE` for 1.0. A table replaces `exp`, which differs between processors.
    """
    logits = np.where(legal, logits, _ILLEGAL_LOGIT)
    steps = (logits.max(axis=1, keepdims=True) - logits) // (OUTPUT_ONE // SOFTMAX_STEPS)
    odds = _ODDS[np.minimum(steps, len(_ODDS) - 1)] + 1
    return np.where(legal, odds / odds.sum(axis=1, keepdims=True), -1.0)


@cache
def _halving_schedule(moves: int, simulations: int) -> tuple[int, ...]:
    """Return a number for each simulation: it must take a root move with that many visits so far.

    This is sequential halving over `moves` legal moves: each round halves the candidates.
    """
    candidates = min(moves, max(simulations // 4, 2), _MAX_CANDIDATES)
    per_round = simulations // max((candidates - 1).bit_length(), 1)
    schedule: list[int] = []
    while len(schedule) < simulations:
        done = schedule[-1] + 1 if schedule else 0
        for visits in range(done, done + max(per_round // candidates, 1)):
            schedule += [visits] * candidates
        candidates = max((candidates + 1) // 2, min(candidates, 2))
    return tuple(schedule[:simulations])
