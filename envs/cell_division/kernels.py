"""Compiled loops over arrays of Cell Division positions, which are shaped (games, seats).

A kernel allocates nothing, so the caller passes its output array and its scratch space: `work` from
`new_work`, and `scores`, with an int64 for each square. `tables` is shaped (tables, phases,
`TABLE_COLUMNS`), and `switches` holds each table's first ply of the endgame.

A *table* is a player that scores each move by a weighted sum of its features' counts. Its two
*phases* are its weights before the endgame and in it. `size` is the side of the board. `mine` is
the bitboard of the seat to move, and `theirs` is the other seat's.
"""

import numpy as np

from ..compiling import inlined, kernel
from ..core.engine import NO_ACTION
from ..core.picking.sampling_kernels import draw, pick
from ..core.seeding import OPENING
from .features import (
    CENTRALITY,
    CONTACT_AI,
    CONTACT_OPP,
    EDGE,
    EMPTY,
    FRESH_AXES_AI,
    FRESH_AXES_OPP,
    GROWTH_AI,
    GROWTH_OPP,
    IMMEDIATE_AI,
    IMMEDIATE_OPP,
    LATE_OPENNESS,
    MINE,
    NEIGHBOURS_AI,
    NEIGHBOURS_OPP,
    NUM_FEATURES,
    OPENNESS,
    OWNERS,
    THEIRS,
    count_features,
    slot,
)
from .rules import (
    FIRST,
    SECOND,
    SQUARES,
    WIDTH,
    action_of,
    count,
    lowest_square,
    mover_and_opponent,
    plies,
    score,
    square_of,
    whole_board,
)

TEMPERATURE_COLUMN = NUM_FEATURES
"""A packed table has a column for each feature's weight, and then this one."""
TABLE_COLUMNS = TEMPERATURE_COLUMN + 1

_MINE_PLANE, _THEIRS_PLANE, _EMPTY_PLANE, _FIRST_FEATURE_PLANE = range(4)
PLANES = _FIRST_FEATURE_PLANE + NUM_FEATURES
_PLANE_ON = 8
"""A plane of owners holds this where it is true, to be on the scale of the features' counts."""

_ILLEGAL_SCORE = -(2**62)


@inlined
def _nth_square(cells: int, number: int) -> int:
    """Return the square of set bit `number` in `cells`, counting from 0 and modulo their count."""
    for _ in range(number % count(cells)):
        cells &= cells - 1
    return lowest_square(cells)


@inlined
def _term(work: np.ndarray, weights: tuple[float, ...], feature: int, square: int) -> float:
    """Return a feature's weight times its count on a square."""
    return weights[feature] * np.int32(work[slot(feature, square)])


@inlined
def _square_score(work: np.ndarray, weights: tuple[float, ...], square: int) -> np.int64:
    """Return the score of a move on a square: its features' counts times `weights`, summed.

    `work` must hold this position's counts, and `weights` must come from `_weights_at`.
    """
    # The terms are written out, since the loop over the squares must have no loop inside it.
    total = (
        _term(work, weights, IMMEDIATE_AI, square)
        + _term(work, weights, IMMEDIATE_OPP, square)
        + _term(work, weights, OPENNESS, square)
    )
    total += (
        _term(work, weights, CENTRALITY, square)
        + _term(work, weights, NEIGHBOURS_AI, square)
        + _term(work, weights, NEIGHBOURS_OPP, square)
    )
    total += (
        _term(work, weights, GROWTH_AI, square)
        + _term(work, weights, GROWTH_OPP, square)
        + _term(work, weights, FRESH_AXES_AI, square)
    )
    total += (
        _term(work, weights, FRESH_AXES_OPP, square)
        + _term(work, weights, CONTACT_AI, square)
        + _term(work, weights, CONTACT_OPP, square)
    )
    return np.int64(total + _term(work, weights, EDGE, square))


@inlined
def _weights_at(table: np.ndarray, ply: int) -> tuple[float, ...]:
    """Return the features' weights at a ply as a tuple, which the compiler keeps in registers.

    `table` is one phase of one table. The feature "late openness" is the feature "openness" times
    the ply, so its weight times the ply is added to that of openness, and its own is set to 0.
    """
    return (
        table[IMMEDIATE_AI],
        table[IMMEDIATE_OPP],
        table[OPENNESS] + ply * table[LATE_OPENNESS],
        table[CENTRALITY],
        table[NEIGHBOURS_AI],
        table[NEIGHBOURS_OPP],
        table[GROWTH_AI],
        table[GROWTH_OPP],
        table[FRESH_AXES_AI],
        table[FRESH_AXES_OPP],
        0.0,
        table[CONTACT_AI],
        table[CONTACT_OPP],
        table[EDGE],
    )


@kernel
def _table_move(
    work: np.ndarray,
    scores: np.ndarray,
    mine: int,
    theirs: int,
    size: int,
    table: np.ndarray,
    drawn: int,
) -> int:
    """Return the square that one phase of a packed table picks, given the random number `drawn`.

    The weights are whole numbers and every sum stays under 2^53. So float64, which vectorises
    where int64 does not, is exact.
    """
    # Score every square.
    count_features(work, mine, theirs, size)
    empty = whole_board(size) & ~(mine | theirs)
    weights = _weights_at(table, count(mine | theirs))
    best = _ILLEGAL_SCORE
    for square in range(SQUARES):
        value = _square_score(work, weights, square)
        scores[square] = value = value if work[OWNERS + square] == EMPTY else _ILLEGAL_SCORE
        best = max(best, value)

    # With no temperature, pick one of the best squares at random.
    temperature = np.int64(table[TEMPERATURE_COLUMN])
    if not temperature:
        tied = 0
        for square in range(SQUARES):
            tied |= np.int64(scores[square] == best) << square
        is_tie = tied & (tied - 1)
        return _nth_square(tied, drawn) if is_tie else lowest_square(tied)

    # Otherwise move the empty squares' scores to the front, and sample their softmax.
    rest = empty
    for i in range(count(empty)):
        scores[i] = scores[lowest_square(rest)]
        rest &= rest - 1
    return _nth_square(empty, pick(scores, count(empty), temperature, drawn))


@kernel
def choose(
    work: np.ndarray,
    scores: np.ndarray,
    positions: np.ndarray,
    size: int,
    tables: np.ndarray,
    switches: np.ndarray,
    which: np.ndarray,
    seeds: np.ndarray,
    actions: np.ndarray,
) -> None:
    """Fill `actions` with the move of table `which[game]` in each game, or `NO_ACTION` if over.

    `seeds` holds the random seed of the seat to move in each game.
    """
    for game in range(len(positions)):
        ply = plies(positions[game])
        if ply == size * size:
            actions[game] = NO_ACTION
            continue
        mine, theirs = mover_and_opponent(positions[game], ply)
        phase = np.int64(ply >= switches[which[game]])
        table = tables[which[game], phase]
        square = _table_move(work, scores, mine, theirs, size, table, draw(seeds[game], ply))
        actions[game] = action_of(square, size)


@kernel
def play_out(
    work: np.ndarray,
    scores: np.ndarray,
    positions: np.ndarray,
    size: int,
    tables: np.ndarray,
    switches: np.ndarray,
    seeds: np.ndarray,
    opening_plies: int,
    moves: np.ndarray,
) -> None:
    """Finish every game in place with a table for each seat, and fill in `moves[game, ply]`.

    `seeds` comes from `game_seeds`. Plies below `opening_plies` are played at random.
    """
    for game in range(len(positions)):
        for ply in range(plies(positions[game]), size * size):
            seat = ply & 1
            mine, theirs = mover_and_opponent(positions[game], ply)
            if ply < opening_plies:
                empty = whole_board(size) & ~(mine | theirs)
                square = _nth_square(empty, draw(seeds[game, OPENING], ply))
            else:
                phase = np.int64(ply >= switches[seat])
                drawn = draw(seeds[game, seat], ply)
                square = _table_move(work, scores, mine, theirs, size, tables[seat, phase], drawn)
            positions[game, seat] = mine | 1 << square
            moves[game, ply] = action_of(square, size)


@kernel
def play(positions: np.ndarray, size: int, actions: np.ndarray) -> None:
    """Play one action in each position, in place, and skip any game whose action is negative."""
    for game in range(len(positions)):
        if actions[game] >= 0:
            seat = plies(positions[game]) & 1
            positions[game, seat] |= 1 << square_of(actions[game], size)


@kernel
def fill_scores(positions: np.ndarray, out: np.ndarray) -> None:
    """Fill `out`, shaped (games, seats), with each seat's points."""
    for game in range(len(positions)):
        out[game, FIRST] = score(positions[game, FIRST])
        out[game, SECOND] = score(positions[game, SECOND])


@kernel
def fill_features(
    work: np.ndarray, positions: np.ndarray, size: int, divisors: np.ndarray, out: np.ndarray
) -> None:
    """Write each legal action's features, as counts over `divisors`, into `out`.

    `out` is shaped (games, features, actions) and must begin as zeros, which illegal actions keep.
    """
    for game in range(len(positions)):
        ply = plies(positions[game])
        mine, theirs = mover_and_opponent(positions[game], ply)
        count_features(work, mine, theirs, size)
        empty = whole_board(size) & ~(mine | theirs)
        while empty:
            square = lowest_square(empty)
            empty &= empty - 1
            action = action_of(square, size)
            for feature in range(NUM_FEATURES):
                times = ply if feature == LATE_OPENNESS else 1
                out[game, feature, action] = work[slot(feature, square)] * times / divisors[feature]


@kernel
def fill_planes(work: np.ndarray, positions: np.ndarray, size: int, out: np.ndarray) -> None:
    """Fill `out`, shaped (games, rows, columns, `PLANES`), with a network's input for the mover.

    Three planes mark the mover's, the opponent's and the empty squares. The others hold the
    features' counts on the empty squares.
    """
    late_openness = _FIRST_FEATURE_PLANE + LATE_OPENNESS
    for game in range(len(positions)):
        ply = plies(positions[game])
        mine, theirs = mover_and_opponent(positions[game], ply)
        count_features(work, mine, theirs, size)
        for row in range(size):
            for column in range(size):
                square, planes = WIDTH * row + column, out[game, row, column]
                owner = work[OWNERS + square]
                is_empty = owner == EMPTY
                planes[_MINE_PLANE] = _PLANE_ON * (owner == MINE)
                planes[_THEIRS_PLANE] = _PLANE_ON * (owner == THEIRS)
                planes[_EMPTY_PLANE] = _PLANE_ON * is_empty
                for feature in range(NUM_FEATURES):
                    planes[_FIRST_FEATURE_PLANE + feature] = work[slot(feature, square)] * is_empty
                planes[late_openness] = planes[late_openness] * ply // (size * size)
