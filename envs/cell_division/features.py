"""Cell Division's 14 features, counted for all 64 squares at once.

A feature is a whole count over a fixed divisor. Each count is a plane of 64 bytes in one work
buffer, at a constant offset. The loops over a plane have no branches, so they compile to a few
vector instructions on any processor. That is so cheap that nothing is carried from move to move.

A square is the number `8 * row + column`, and `size` is the side of the board. The four *axes* are
the row, the column and the two diagonals. A cell is *linked* on an axis if it has a neighbour of
its own colour there.
"""

import math

import numpy as np

from ..compiling import inlined, kernel
from .rules import SQUARES, WIDTH, whole_board

NOTES = {
    "immediate_ai": "points this move scores for me",
    "immediate_opp": "points the opponent would score here",
    "openness": "empty neighbours",
    "centrality": "distance to the nearest edge",
    "neighbours_ai": "neighbours that are mine",
    "neighbours_opp": "neighbours that are the opponent's",
    "growth_ai": "empty neighbours that gain a new axis to me",
    "growth_opp": "empty neighbours that would gain a new axis to the opponent",
    "fresh_axes_ai": "axes here that I have not linked yet and still can",
    "fresh_axes_opp": "axes here that the opponent has not linked yet and still can",
    "late_openness": "openness, counting for more as the board fills",
    "contact_ai": "empty neighbours that already touch my cells",
    "contact_opp": "empty neighbours that already touch the opponent's cells",
    "edge": "neighbours off the board",
}
NAMES = tuple(NOTES)
NUM_FEATURES = len(NAMES)

# A feature's index is also the number of its plane. The opponent's plane follows the mover's.
IMMEDIATE_AI, IMMEDIATE_OPP = 0, 1
OPENNESS, CENTRALITY = 2, 3
NEIGHBOURS_AI, NEIGHBOURS_OPP = 4, 5
GROWTH_AI, GROWTH_OPP = 6, 7
FRESH_AXES_AI, FRESH_AXES_OPP = 8, 9
LATE_OPENNESS = 10
CONTACT_AI, CONTACT_OPP = 11, 12
EDGE = 13
_MOVER, _OPPONENT = 0, 1
"""Adding one of these to the index of a feature named _AI gives that side's plane."""

# Three planes of working data follow, with a plane of zeros before and after each. The zeros stand
# for the neighbours above and below the board.
OWNERS, _MY_LINKS, _THEIR_LINKS = (SQUARES * (NUM_FEATURES + plane) for plane in (1, 3, 5))
_WORK_BYTES = _THEIR_LINKS + 2 * SQUARES

MINE, THEIRS, EMPTY = 1, 2, 4
"""A byte of the plane at `OWNERS` is one of these, or 0 off the board."""
_ROW, _COLUMN, _FALLING, _RISING = 1, 2, 4, 8
"""A byte of a side's links has the bit of each axis on which a neighbour is that side's."""
_AXES = _ROW | _COLUMN | _FALLING | _RISING
_OWN, _FREE = 16, 32
"""It also has one of these bits if the square itself is that side's, or is empty."""

_Neighbours = tuple[np.uint8, ...]
"""These are the bytes of a square's eight neighbours, in the order that `_neighbours` gives."""

_HAS_LEFT = np.array([0xFF * (square % WIDTH > 0) for square in range(SQUARES)], np.uint8)
_HAS_RIGHT = np.array([0xFF * (square % WIDTH < WIDTH - 1) for square in range(SQUARES)], np.uint8)
_ROW_BITS = (1 << WIDTH) - 1
_BITS_TO_BYTES = (
    np.array([[row >> bit & 1 for bit in range(WIDTH)] for row in range(1 << WIDTH)], np.uint8)
    .view(np.int64)
    .ravel()
)
"""This spreads the 8 bits of a bitboard's row into the 8 bytes of an int64."""


def divisors(size: int) -> np.ndarray:
    """Return the number by which each feature's count is divided, on a board of this size.

    The count of late openness is first multiplied by the number of plies played.
    """
    result = np.full(NUM_FEATURES, 8)  # Most features count neighbours.
    result[[IMMEDIATE_AI, IMMEDIATE_OPP]] = 24  # No move scores more points.
    result[[FRESH_AXES_AI, FRESH_AXES_OPP]] = 4  # There are four axes.
    result[CENTRALITY] = 3  # No square is further from the edge.
    result[LATE_OPENNESS] *= size * size
    return result


def common_divisor(size: int) -> int:
    """Return the least common multiple of the divisors, which makes every feature whole."""
    return math.lcm(*divisors(size).tolist())


def new_work(size: int) -> np.ndarray:
    """Return a work buffer in which the planes that depend only on the board are filled in."""
    work = np.zeros(_WORK_BYTES, np.uint8)
    _fill_constant_planes(work, size)
    return work


@inlined
def slot(feature: int, square: int) -> int:
    """Return the index in a work buffer of a feature's count on a square."""
    return SQUARES * feature + square


@kernel
def _fill_constant_planes(work: np.ndarray, size: int) -> None:
    """Fill in the counts of centrality and edge, which no move changes."""
    for row in range(size):
        for column in range(size):
            square = WIDTH * row + column
            down, across = min(row, size - 1 - row), min(column, size - 1 - column)
            work[slot(CENTRALITY, square)] = min(down, across)
            # Of the 3×3 block around the square, count the part that is off the board.
            work[slot(EDGE, square)] = 3 * 3 - (2 + (down > 0)) * (2 + (across > 0))


@inlined
def _neighbours(work: np.ndarray, plane: int, square: int) -> _Neighbours:
    """Return the eight bytes around a square in the plane at offset `plane`, 0 off the board.

    They come in opposite pairs: along the row, the column, the falling and the rising diagonal.
    """
    at, has_left, has_right = plane + square, _HAS_LEFT[square], _HAS_RIGHT[square]
    return (
        np.uint8(work[at - 1] & has_left),
        np.uint8(work[at + 1] & has_right),
        work[at - WIDTH],
        work[at + WIDTH],
        np.uint8(work[at - WIDTH - 1] & has_left),
        np.uint8(work[at + WIDTH + 1] & has_right),
        np.uint8(work[at - WIDTH + 1] & has_right),
        np.uint8(work[at + WIDTH - 1] & has_left),
    )


@inlined
def _bit_if(condition: int | np.integer, bit: int) -> np.uint8:
    """Return `bit` if the condition's low byte is not zero, and otherwise 0."""
    return np.uint8(bit) if np.uint8(condition) else np.uint8(0)


@inlined
def _axes_with(around: _Neighbours, flag: int) -> np.uint8:
    """Return the bits of the axes on which either neighbour has `flag` set."""
    left, right, up, down, up_left, down_right, up_right, down_left = around
    return (
        _bit_if((left | right) & flag, _ROW)
        | _bit_if((up | down) & flag, _COLUMN)
        | _bit_if((up_left | down_right) & flag, _FALLING)
        | _bit_if((up_right | down_left) & flag, _RISING)
    )


@inlined
def _matches(byte: np.uint8, mask: int, value: int) -> np.uint8:
    """Return 1 if the bits of `byte` under `mask` equal `value`, and otherwise 0."""
    # numba widens all arithmetic to 64 bits. The casts let the compiler keep 64 lanes of 8.
    return np.uint8(np.uint8(byte & np.uint8(mask)) == np.uint8(value))


@inlined
def _count_with(around: _Neighbours, flag: int, unlinked_on: int) -> np.uint8:
    """Count the neighbours that have `flag` set and none of the axis bits in `unlinked_on`."""
    left, right, up, down, up_left, down_right, up_right, down_left = around
    mask = flag | unlinked_on
    return np.uint8(
        _matches(left, mask, flag)
        + _matches(right, mask, flag)
        + _matches(up, mask, flag)
        + _matches(down, mask, flag)
        + _matches(up_left, mask, flag)
        + _matches(down_right, mask, flag)
        + _matches(up_right, mask, flag)
        + _matches(down_left, mask, flag)
    )


@inlined
def _count_new_links(around: _Neighbours, flag: int) -> np.uint8:
    """Count the neighbours that have `flag` set, and no link yet on the axis towards this square.

    `around` comes from a plane of links, and `flag` is `_OWN` or `_FREE`.
    """
    left, right, up, down, up_left, down_right, up_right, down_left = around
    return np.uint8(
        _matches(left, flag | _ROW, flag)
        + _matches(right, flag | _ROW, flag)
        + _matches(up, flag | _COLUMN, flag)
        + _matches(down, flag | _COLUMN, flag)
        + _matches(up_left, flag | _FALLING, flag)
        + _matches(down_right, flag | _FALLING, flag)
        + _matches(up_right, flag | _RISING, flag)
        + _matches(down_left, flag | _RISING, flag)
    )


@inlined
def _count_axes(links: int) -> int:
    """Count the axis bits that are set in a byte of links."""
    return (links & 1) + (links >> 1 & 1) + (links >> 2 & 1) + (links >> 3 & 1)


@inlined
def _fill_links(work: np.ndarray, colour: int, links: int) -> None:
    """Record, for every square, the axes on which it has a neighbour of `colour`.

    `colour` is `MINE` or `THEIRS`. The bytes go in the plane at offset `links`, and also get the
    `_OWN` or `_FREE` bit of the square itself.
    """
    for square in range(SQUARES):
        owner = work[OWNERS + square]
        work[links + square] = (
            _axes_with(_neighbours(work, OWNERS, square), colour)
            | _bit_if(owner & colour, _OWN)
            | _bit_if(owner & EMPTY, _FREE)
        )


@inlined
def _fill_counts(work: np.ndarray, links: int, side: int) -> None:
    """Fill in one side's feature planes from its plane of links, which is at offset `links`.

    `side` is `_MOVER` or `_OPPONENT`. The planes of openness, which both share, are filled too.
    """
    for square in range(SQUARES):
        here, around = work[links + square], _neighbours(work, links, square)
        # A neighbour newly linked gains 2, or only 1 if it was scoring 1 for standing alone.
        neighbours_gain = 2 * _count_new_links(around, _OWN) - _count_with(around, _OWN, _AXES)
        own_points = 2 * _count_axes(here) + _matches(here, _AXES, 0)
        empty, open_axes = _count_with(around, _FREE, 0), _axes_with(around, _FREE)
        work[slot(IMMEDIATE_AI + side, square)] = own_points + neighbours_gain
        work[slot(NEIGHBOURS_AI + side, square)] = _count_with(around, _OWN, 0)
        work[slot(GROWTH_AI + side, square)] = _count_new_links(around, _FREE)
        work[slot(FRESH_AXES_AI + side, square)] = _count_axes(open_axes & ~here)
        work[slot(CONTACT_AI + side, square)] = empty - _count_with(around, _FREE, _AXES)
        work[slot(OPENNESS, square)] = work[slot(LATE_OPENNESS, square)] = empty


@kernel
def count_features(work: np.ndarray, mine: int, theirs: int, size: int) -> None:
    """Leave each feature's count on every empty square in `work[slot(feature, square)]`.

    `work` comes from `new_work`. `mine` is the bitboard of the seat to move, and `theirs` is the
    other seat's. Counts on other squares mean nothing.
    """
    # Turn the bitboards into a byte for each square, a row of eight at a time.
    empty = whole_board(size) & ~(mine | theirs)
    rows = work.view(np.int64)
    for row in range(WIDTH):
        shift = WIDTH * row
        rows[OWNERS // WIDTH + row] = (
            MINE * _BITS_TO_BYTES[mine >> shift & _ROW_BITS]
            + THEIRS * _BITS_TO_BYTES[theirs >> shift & _ROW_BITS]
            + EMPTY * _BITS_TO_BYTES[empty >> shift & _ROW_BITS]
        )

    # Find each side's links, and count the features from those.
    _fill_links(work, MINE, _MY_LINKS)
    _fill_links(work, THEIRS, _THEIR_LINKS)
    _fill_counts(work, _MY_LINKS, _MOVER)
    _fill_counts(work, _THEIR_LINKS, _OPPONENT)
