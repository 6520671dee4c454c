"""Solves Cell Division exactly, by null-window alpha-beta with a transposition table.

A value is the final score of the seat to move minus the other seat's, with perfect play from both.
`mine` is the bitboard of the seat to move, and `theirs` is the other's. Each search only tests
whether the value reaches a threshold, and `_solve_all` closes in on the value with such tests.
The table's entries hold the whole position, so a collision of hashes can't change a result.

The search keeps its own stack, `frames`. A *frame* is an int64 row with one node's position,
threshold, best value so far and untried moves. `table` is the transposition table, `work` is
scratch space for features, and `nodes` holds the count of nodes visited and then its limit. `size`
is the side of the board, and `board` is the bitboard of all its squares.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from ..compiling import inlined, kernel
from ..core.errors import InputError
from .features import (
    FRESH_AXES_AI,
    FRESH_AXES_OPP,
    GROWTH_AI,
    GROWTH_OPP,
    IMMEDIATE_AI,
    IMMEDIATE_OPP,
    count_features,
    new_work,
    slot,
)
from .rules import (
    SQUARES,
    WIDTH,
    count,
    lowest_square,
    mover_and_opponent,
    plies,
    score,
    whole_board,
)

DEFAULT_BUDGET = 2_000_000_000
"""A search may visit this many nodes. The empty 5×5 needs a small part; 6×6 is far out of reach."""
QUICK_PLIES = 16
"""A position with no more empty squares than this is solved in milliseconds."""

_INFINITY = 1000
"""No value is this far from zero."""
_NO_MOVE = -1
_SYMMETRIC_PLIES = 6
"""Mirror images meet often enough to be worth looking for only up to this ply."""

# These are the columns of the transposition table. An entry whose result is 0 is unused.
_ENTRY_MINE, _ENTRY_THEIRS, _ENTRY_RESULT, _ENTRY_COLUMNS = range(4)
# A result packs the lower bound, the upper bound (each plus _INFINITY) and the best move.
_BOUND_BITS = 12
_BOUND_MASK = (1 << _BOUND_BITS) - 1
_MAX_TABLE_BITS, _SPARE_TABLE_BITS = 23, 4
"""The table has 2^(empty squares + 4) entries of 24 bytes, but at most 2^23, which is 200 MB."""

# The search keeps its own stack, since numba can't cache a function that calls itself. These are
# the slots of a frame. From _MOVES on, each untried move is stored as priority * SQUARES + square.
_MINE, _THEIRS, _THRESHOLD, _BEST_VALUE, _CURRENT_MOVE, _MOVES_LEFT, _MOVES = range(7)
# These are the slots of the node counter, which another thread can reach to stop the search.
_VISITED, _LIMIT = range(2)

# Moves are tried in order of these weights on their features, after the table's own best move.
_POINTS_PRIORITY, _GROWTH_PRIORITY, _FRESH_AXES_PRIORITY, _TABLE_MOVE_PRIORITY = 4, 3, 4, 4096


def solve(positions: np.ndarray, size: int, budget: int | None) -> np.ndarray:
    """Return the first seat's final lead in points in each position, under perfect play.

    `positions` is shaped (games, seats), with a bitboard for each seat. Raise `InputError` if any
    one position needs more than `budget` nodes, which is `DEFAULT_BUDGET` if None.
    """
    budget = DEFAULT_BUDGET if budget is None else budget
    if not 1 <= budget < 2**63:
        raise InputError(f"the solver's budget must be from 1 to 2^63 - 1 positions, not {budget}")
    values = np.empty(len(positions), np.int64)
    if not len(positions):
        return values

    # Allocate all that the kernels need, sized for the emptiest position.
    empty = size**2 - int(np.bitwise_count(positions.view(np.uint64)).sum(axis=1).min())
    table_bits = min(empty + _SPARE_TABLE_BITS, _MAX_TABLE_BITS)
    table = np.zeros((1 << table_bits, _ENTRY_COLUMNS), np.int64)
    nodes = np.array([0, budget])
    frames = np.empty((SQUARES + 1, _MOVES + SQUARES), np.int64)
    arguments = new_work(size), _symmetries(size), table, frames, nodes, positions, size, values

    if empty < QUICK_PLIES:
        _solve_all(*arguments)
    else:
        # Compiled code is deaf to Ctrl-C, so a long search runs beside a thread that listens.
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(_solve_all, *arguments).result()
            finally:
                nodes[_LIMIT] = 0
    if nodes[_VISITED] > budget:
        raise InputError(
            f"a position with {empty} empty squares is not solved within the budget of "
            f"{budget:,} positions: play more moves first, or raise --budget"
        )
    return values


@cache
def _symmetries(size: int) -> np.ndarray:
    """Return where each of the board's 8 symmetries takes each square, shaped (8, `SQUARES`)."""
    grid = np.arange(SQUARES).reshape(WIDTH, WIDTH)[:size, :size]
    images = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    symmetries = np.zeros((len(images), SQUARES), np.int64)
    symmetries[:, grid] = images
    return symmetries


@inlined
def _transformed(cells: int, symmetry: np.ndarray) -> int:
    """Return a bitboard's image under one symmetry."""
    moved = 0
    while cells:
        moved |= 1 << int(symmetry[lowest_square(cells)])
        cells &= cells - 1
    return moved


@inlined
def _canonical(mine: int, theirs: int, symmetries: np.ndarray) -> tuple[int, int]:
    """Return the least of a position's mirror images, so that they all share one table entry."""
    best = mine, theirs
    for symmetry in symmetries:
        image = _transformed(mine, symmetry), _transformed(theirs, symmetry)
        if image < best:
            best = image
    return best


@inlined
def _final_value(mine: int, board: int) -> int:
    """Return the lead of the cells in `mine`, if the opponent has all the rest of the board."""
    return score(mine) - score(board & ~mine)


@inlined
def _median(a: int, b: int, c: int) -> int:
    """Return the middle one of three numbers."""
    return max(min(a, b), min(max(a, b), c))


@inlined
def _value_of_last_four(mine: int, empty: int, board: int) -> int:
    """Return the value of a position with exactly four `empty` squares, without searching.

    The mover ends up with two of them. Whichever it takes first, the opponent takes the one that
    would have gone best with it, and the mover takes the better of the other two. So each first
    move is worth the median of its three possible pairs.
    """
    a = empty & -empty
    b = (empty ^ a) & -(empty ^ a)
    c = (empty ^ a ^ b) & -(empty ^ a ^ b)
    d = empty ^ a ^ b ^ c
    ab, ac = _final_value(mine | a | b, board), _final_value(mine | a | c, board)
    ad, bc = _final_value(mine | a | d, board), _final_value(mine | b | c, board)
    bd, cd = _final_value(mine | b | d, board), _final_value(mine | c | d, board)
    return max(_median(ab, ac, ad), _median(ab, bc, bd), _median(ac, bc, cd), _median(ad, bd, cd))


@inlined
def _is_entry_for(entry: np.ndarray, mine: int, theirs: int) -> bool:
    """Return whether an entry of the table is keyed by this position."""
    return entry[_ENTRY_MINE] == mine and entry[_ENTRY_THEIRS] == theirs


@inlined
def _entry_index(table: np.ndarray, mine: int, theirs: int) -> int:
    """Return the index of the entry that holds a position, or else of the one it should replace.

    A position hashes to two entries. The first keeps the position with the most empty squares,
    whose search cost the most, and the second keeps the latest of the others.
    """
    hashed = (mine ^ mine >> 29) * 0x2545F4914F6CDD1D + (theirs ^ theirs >> 31) * 0x5851F42D4C957F2D
    first = hashed >> 40 & (len(table) - 2)
    biggest, latest = table[first], table[first + 1]
    if _is_entry_for(latest, mine, theirs) and latest[_ENTRY_RESULT]:
        return first + 1
    if _is_entry_for(biggest, mine, theirs):
        return first
    its_plies = count(biggest[_ENTRY_MINE] | biggest[_ENTRY_THEIRS])
    return first + (biggest[_ENTRY_RESULT] != 0 and its_plies < count(mine | theirs))


@inlined
def _read_entry(entry: np.ndarray, mine: int, theirs: int) -> tuple[int, int, int]:
    """Return what an entry knows of a position: a lower and an upper bound, and the best move."""
    result = entry[_ENTRY_RESULT]
    if not _is_entry_for(entry, mine, theirs) or not result:
        return -_INFINITY, _INFINITY, _NO_MOVE
    lower = (result & _BOUND_MASK) - _INFINITY
    upper = (result >> _BOUND_BITS & _BOUND_MASK) - _INFINITY
    return lower, upper, result >> 2 * _BOUND_BITS


@inlined
def _store_result(table: np.ndarray, frame: np.ndarray) -> None:
    """Record in the table the bound that a finished frame has proved."""
    mine, theirs = frame[_MINE], frame[_THEIRS]
    entry = table[_entry_index(table, mine, theirs)]
    lower, upper, move = _read_entry(entry, mine, theirs)
    if frame[_BEST_VALUE] >= frame[_THRESHOLD]:
        lower, move = frame[_BEST_VALUE], frame[_CURRENT_MOVE]
    else:
        upper = frame[_BEST_VALUE]
    entry[_ENTRY_MINE], entry[_ENTRY_THEIRS] = mine, theirs
    entry[_ENTRY_RESULT] = (
        (lower + _INFINITY) | (upper + _INFINITY) << _BOUND_BITS | move << 2 * _BOUND_BITS
    )


@inlined
def _list_moves(
    work: np.ndarray, frame: np.ndarray, size: int, empty: int, table_move: int
) -> None:
    """Fill a frame with a move for each square in the bitboard `empty`, each with a priority.

    `table_move`, the best move that the transposition table knows, ranks first. The others rank by
    what either player would score there, now and by growing from it.
    """
    count_features(work, frame[_MINE], frame[_THEIRS], size)
    frame[_MOVES_LEFT] = count(empty)
    for i in range(count(empty)):
        square = lowest_square(empty)
        empty &= empty - 1
        points = work[slot(IMMEDIATE_AI, square)] + work[slot(IMMEDIATE_OPP, square)]
        growth = work[slot(GROWTH_AI, square)] + work[slot(GROWTH_OPP, square)]
        fresh_axes = work[slot(FRESH_AXES_AI, square)] + work[slot(FRESH_AXES_OPP, square)]
        priority = (
            _TABLE_MOVE_PRIORITY * (square == table_move)
            + _POINTS_PRIORITY * np.int64(points)
            + _GROWTH_PRIORITY * np.int64(growth)
            + _FRESH_AXES_PRIORITY * np.int64(fresh_axes)
        )
        frame[_MOVES + i] = SQUARES * priority + square


@inlined
def _pop_move(frame: np.ndarray) -> int:
    """Remove the untried move with the highest priority from a frame, and return its square.

    Most frames need only one move, so sorting them all would be wasted.
    """
    frame[_MOVES_LEFT] -= 1
    last = _MOVES + frame[_MOVES_LEFT]
    best = frame[last]
    for i in range(_MOVES, last):
        frame[i], best = min(frame[i], best), max(frame[i], best)
    return int(best % SQUARES)


@kernel
def _null_window_search(
    work: np.ndarray,
    symmetries: np.ndarray,
    table: np.ndarray,
    frames: np.ndarray,
    nodes: np.ndarray,
    mine: int,
    theirs: int,
    size: int,
    threshold: int,
) -> int:
    """Test whether a position's value is at least `threshold`, and return a bound on the value.

    A result of `threshold` or more is a lower bound, and a smaller one is an upper bound. This
    updates `table` and the count in `nodes`. The result means nothing if that count has passed its
    limit.
    """
    board, depth = whole_board(size), 0
    while nodes[_VISITED] <= nodes[_LIMIT]:
        # Visit a node. Settle it at once if that is possible, and otherwise open a frame for it.
        nodes[_VISITED] += 1
        empty, value, settled = board & ~(mine | theirs), 0, True
        if not empty:
            value = _final_value(mine, board)
        elif count(empty) == 4:
            value = _value_of_last_four(mine, empty, board)
        else:
            if count(mine | theirs) <= _SYMMETRIC_PLIES:
                mine, theirs = _canonical(mine, theirs, symmetries)
            lower, upper, move = _read_entry(table[_entry_index(table, mine, theirs)], mine, theirs)
            value = lower if lower >= threshold else upper
            settled = lower >= threshold or upper < threshold
            if not settled:
                frame = frames[depth]
                frame[_MINE], frame[_THEIRS] = mine, theirs
                frame[_THRESHOLD], frame[_BEST_VALUE] = threshold, -_INFINITY
                _list_moves(work, frame, size, board & ~(mine | theirs), move)

        # Pass a settled value up, through each frame that it cuts off or whose last move it was.
        while settled:
            if not depth:
                return value
            depth -= 1
            frame = frames[depth]
            value = frame[_BEST_VALUE] = max(frame[_BEST_VALUE], -value)
            settled = value >= frame[_THRESHOLD] or not frame[_MOVES_LEFT]
            if settled:
                _store_result(table, frame)

        # Descend by the open frame's next move, and take the opponent's point of view.
        frame = frames[depth]
        frame[_CURRENT_MOVE] = _pop_move(frame)
        mine, theirs = frame[_THEIRS], frame[_MINE] | 1 << frame[_CURRENT_MOVE]
        threshold = 1 - frame[_THRESHOLD]
        depth += 1
    return 0


@kernel
def _solve_all(
    work: np.ndarray,
    symmetries: np.ndarray,
    table: np.ndarray,
    frames: np.ndarray,
    nodes: np.ndarray,
    positions: np.ndarray,
    size: int,
    values: np.ndarray,
) -> None:
    """Fill `values` with the first seat's final lead in each position, or stop at the node limit.

    Each value is bracketed in doubling steps and then bisected. The first guess is the previous
    position's value, since that position is often a sibling.
    """
    threshold = np.int64(0)
    for game in range(len(positions)):
        ply = plies(positions[game])
        mine, theirs = mover_and_opponent(positions[game], ply)
        lower, upper, step = -_INFINITY, _INFINITY, 1
        nodes[_VISITED] = 0
        while lower < upper:
            value = _null_window_search(
                work, symmetries, table, frames, nodes, mine, theirs, size, threshold
            )
            if nodes[_VISITED] > nodes[_LIMIT]:
                return
            if value >= threshold:
                lower, threshold = value, value + step
            else:
                upper, threshold = value, value + 1 - step
            step = min(2 * step, _INFINITY)
            if lower > -_INFINITY and upper < _INFINITY:
                threshold = (lower + upper + 1) // 2
        second_seat_moves = ply & 1
        values[game] = -lower if second_seat_moves else lower
        threshold = lower
