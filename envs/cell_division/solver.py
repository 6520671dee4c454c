"""Cell Division solved exactly: null-window alpha-beta with a table, and a bracketing driver.

A value is the final score of the seat to move minus the other's, with perfect play from both.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from ..compiling import inlined, kernel
from ..core.errors import InputError
from .features import NAMES, count_features, new_work
from .rules import count, lowest, plies, score, squares

DEFAULT_BUDGET = 2_000_000_000
"""Positions to look at. The empty 5×5 needs a small part of it; 6×6 is far out of reach."""

_FAR = 1000
_TABLE_BITS = 23
"""At most 2^23 entries of 24 bytes: 200 MB."""
_SYMMETRIC_PLIES = 6
"""Mirror images meet often enough to be worth looking for only this early."""
_GAIN, _GROWTH, _FRESH = (
    64 * NAMES.index(name) for name in ("immediate_ai", "growth_ai", "fresh_axes_ai")
)
# The search keeps its own stack, since numba can't cache a function that calls itself. A frame
# holds these, and then its moves as priority * 64 + square.
_MINE, _THEIRS, _TEST, _BEST, _MOVE, _LEFT, _MOVES = range(7)
_SPENT, _LIMIT = range(2)


def solve(positions: np.ndarray, size: int, budget: int | None) -> np.ndarray:
    """The final score difference of each position, first player minus second."""
    budget = DEFAULT_BUDGET if budget is None else budget
    if not 1 <= budget < 2**63:
        raise InputError(f"the solver's budget must be from 1 to 2^63 - 1 positions, not {budget}")
    values = np.empty(len(positions), np.int64)
    if not len(positions):
        return values
    empty = size**2 - int(np.bitwise_count(positions.view(np.uint64)).sum(axis=1).min())
    table = np.zeros((1 << min(empty + 4, _TABLE_BITS), 3), np.int64)
    meter = np.array([0, budget])
    frames = np.empty((65, _MOVES + 64), np.int64)
    arguments = new_work(size), _images(size), table, frames, meter, positions, size, values
    if empty < 16:
        _solve_all(*arguments)
    else:
        # Compiled code is deaf to Ctrl-C, so a long search runs beside a thread that listens.
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(_solve_all, *arguments).result()
            finally:
                meter[_LIMIT] = 0
    if meter[_SPENT] > budget:
        raise InputError(
            f"a position with {empty} empty squares is not solved within the budget of "
            f"{budget:,} positions: play more moves first, or raise --budget"
        )
    return values


@cache
def _images(size: int) -> np.ndarray:
    """Where each of the 8 symmetries takes each square."""
    grid = np.arange(64).reshape(8, 8)[:size, :size]
    images = np.zeros((8, 64), np.int64)
    images[:, grid] = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    return images


@inlined
def _image(cells: int, image: np.ndarray) -> int:
    moved = 0
    while cells:
        moved |= 1 << int(image[lowest(cells)])
        cells &= cells - 1
    return moved


@inlined
def _canonical(mine: int, theirs: int, images: np.ndarray) -> tuple[int, int]:
    best = mine, theirs
    for image in images:
        other = _image(mine, image), _image(theirs, image)
        if other < best:
            best = other
    return best


@inlined
def _outcome(mine: int, board: int) -> int:
    return score(mine) - score(board & ~mine)


@inlined
def _median(a: int, b: int, c: int) -> int:
    return max(min(a, b), min(max(a, b), c))


@inlined
def _last_four(mine: int, empty: int, board: int) -> int:
    """I take one square, lose the best of its three partners, and get the second best."""
    a = empty & -empty
    b = (empty ^ a) & -(empty ^ a)
    c = (empty ^ a ^ b) & -(empty ^ a ^ b)
    d = empty ^ a ^ b ^ c
    ab, ac = _outcome(mine | a | b, board), _outcome(mine | a | c, board)
    ad, bc = _outcome(mine | a | d, board), _outcome(mine | b | c, board)
    bd, cd = _outcome(mine | b | d, board), _outcome(mine | c | d, board)
    return max(_median(ab, ac, ad), _median(ab, bc, bd), _median(ac, bc, cd), _median(ad, bd, cd))


@inlined
def _slot(table: np.ndarray, mine: int, theirs: int) -> int:
    """Entries come in twos: the first keeps the bigger search, and the second the latest."""
    mixed = (mine ^ mine >> 29) * 0x2545F4914F6CDD1D + (theirs ^ theirs >> 31) * 0x5851F42D4C957F2D
    slot = mixed >> 40 & (len(table) - 2)
    if table[slot + 1, 0] == mine and table[slot + 1, 1] == theirs and table[slot + 1, 2]:
        return slot + 1
    kept = table[slot, 0] | table[slot, 1]
    if table[slot, 0] == mine and table[slot, 1] == theirs:
        return slot
    return slot + (table[slot, 2] != 0 and count(kept) < count(mine | theirs))


@inlined
def _recall(entry: np.ndarray, mine: int, theirs: int) -> tuple[int, int, int]:
    """The known lower and upper bounds, and the best move so far or -1."""
    if entry[0] != mine or entry[1] != theirs or not entry[2]:
        return -_FAR, _FAR, -1
    return (entry[2] & 4095) - _FAR, (entry[2] >> 12 & 4095) - _FAR, entry[2] >> 24


@inlined
def _remember(table: np.ndarray, frame: np.ndarray) -> None:
    mine, theirs = frame[_MINE], frame[_THEIRS]
    entry = table[_slot(table, mine, theirs)]
    lower, upper, move = _recall(entry, mine, theirs)
    if frame[_BEST] >= frame[_TEST]:
        lower, move = frame[_BEST], frame[_MOVE]
    else:
        upper = frame[_BEST]
    entry[0], entry[1], entry[2] = mine, theirs, lower + _FAR | upper + _FAR << 12 | move << 24


@inlined
def _list_moves(work: np.ndarray, frame: np.ndarray, size: int, empty: int, first: int) -> None:
    """A square is urgent for what either player scores there, now and by growing from it."""
    count_features(work, frame[_MINE], frame[_THEIRS], size)
    frame[_LEFT] = count(empty)
    for i in range(count(empty)):
        square = lowest(empty)
        empty &= empty - 1
        priority = 4096 * (square == first)
        for at in (square, square + 64):
            priority += 4 * work[_GAIN + at] + 3 * work[_GROWTH + at] + 4 * work[_FRESH + at]
        frame[_MOVES + i] = 64 * np.int64(priority) + square


@inlined
def _next_move(frame: np.ndarray) -> int:
    """Take out the most urgent. Most frames need only one, so sorting them would be wasted."""
    frame[_LEFT] -= 1
    last = _MOVES + frame[_LEFT]
    best = frame[last]
    for i in range(_MOVES, last):
        frame[i], best = min(frame[i], best), max(frame[i], best)
    return int(best & 63)


@kernel
def _bound(
    work: np.ndarray, images: np.ndarray, table: np.ndarray, frames: np.ndarray,
    meter: np.ndarray, mine: int, theirs: int, size: int, test: int,
) -> int:  # fmt: skip
    """A lower bound on the value that is at least `test`, or else an upper bound below it."""
    board, depth = squares(size), 0
    while meter[_SPENT] <= meter[_LIMIT]:
        meter[_SPENT] += 1
        empty, value, settled = board & ~(mine | theirs), 0, True
        if not empty:
            value = _outcome(mine, board)
        elif count(empty) == 4:
            value = _last_four(mine, empty, board)
        else:
            if count(mine | theirs) <= _SYMMETRIC_PLIES:
                mine, theirs = _canonical(mine, theirs, images)
            lower, upper, move = _recall(table[_slot(table, mine, theirs)], mine, theirs)
            value, settled = lower if lower >= test else upper, lower >= test or upper < test
            if not settled:
                frame = frames[depth]
                frame[_MINE], frame[_THEIRS], frame[_TEST], frame[_BEST] = mine, theirs, test, -_FAR
                _list_moves(work, frame, size, board & ~(mine | theirs), move)
        while settled:
            if not depth:
                return value
            depth -= 1
            frame = frames[depth]
            value = frame[_BEST] = max(frame[_BEST], -value)
            settled = value >= frame[_TEST] or not frame[_LEFT]
            if settled:
                _remember(table, frame)
        frame = frames[depth]
        frame[_MOVE] = _next_move(frame)
        mine, theirs, test = frame[_THEIRS], frame[_MINE] | 1 << frame[_MOVE], 1 - frame[_TEST]
        depth += 1
    return 0


@kernel
def _solve_all(
    work: np.ndarray, images: np.ndarray, table: np.ndarray, frames: np.ndarray,
    meter: np.ndarray, positions: np.ndarray, size: int, values: np.ndarray,
) -> None:  # fmt: skip
    """Bracket each value in doubling steps from the last one, which is often a sibling's."""
    test = np.int64(0)
    for game in range(len(positions)):
        seat = plies(positions[game]) & 1
        mine, theirs = positions[game, seat], positions[game, 1 - seat]
        lower, upper, step, meter[_SPENT] = -_FAR, _FAR, 1, 0
        while lower < upper:
            value = _bound(work, images, table, frames, meter, mine, theirs, size, test)
            if meter[_SPENT] > meter[_LIMIT]:
                return
            if value >= test:
                lower, test = value, value + step
            else:
                upper, test = value, value + 1 - step
            step = min(2 * step, _FAR)
            if lower > -_FAR and upper < _FAR:
                test = (lower + upper + 1) // 2
        values[game], test = -lower if seat else lower, lower
