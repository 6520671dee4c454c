"""Cell Division's rules, on bitboards.

A "square" is the number `8 * row + column`, whatever the board's size, and an "action" is
`size * row + column`. A set of cells is a bitboard: an int64 with one bit for each square. A
position is an array of two bitboards, indexed by seat.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from ..compiling import inlined

WIDTH = 8
"""A bitboard has this many rows and columns. A smaller board lies in its top left corner."""
SQUARES = WIDTH * WIDTH
FIRST, SECOND = SEATS = (0, 1)
"""These index the two bitboards of a position."""

_NOT_FIRST_COLUMN = ~0x0101010101010101
_NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F


@intrinsic
def _population_count(_: Any, cells: Any) -> Any:
    """Tell numba to count an integer's set bits with the processor's own instruction."""
    return cells(cells), lambda _context, builder, _signature, args: builder.ctpop(args[0])


count: Any = _population_count
"""In compiled code, this returns the number of cells in a bitboard."""


@inlined
def lowest_square(cells: int) -> int:
    """Return the square of the lowest set bit in `cells`, which must not be 0."""
    return count((cells & -cells) - 1)


@inlined
def _shift_right(cells: int, bits: int) -> int:
    """Shift a bitboard right without dragging the sign bit along."""
    return (cells >> bits) & ((1 << (SQUARES - bits)) - 1)


@inlined
def whole_board(size: int) -> int:
    """Return the bitboard of every square on a board of this size."""
    cells = 0
    for row in range(size):
        cells |= ((1 << size) - 1) << (WIDTH * row)
    return cells


@inlined
def square_of(action: int, size: int) -> int:
    """Return the square on which an action plays."""
    return WIDTH * (action // size) + action % size


@inlined
def action_of(square: int, size: int) -> int:
    """Return the action that plays on a square."""
    return size * (square // WIDTH) + square % WIDTH


@inlined
def neighbours_by_axis(cells: int) -> tuple[int, int, int, int]:
    """Return the squares beside `cells` along a row, a column, a falling and a rising diagonal."""
    right = (cells << 1) & _NOT_FIRST_COLUMN
    left = _shift_right(cells, 1) & _NOT_LAST_COLUMN
    return (
        right | left,
        (cells << WIDTH) | _shift_right(cells, WIDTH),
        (right << WIDTH) | _shift_right(left, WIDTH),
        (left << WIDTH) | _shift_right(right, WIDTH),
    )


@inlined
def score(cells: int) -> int:
    """Return the points of one player's cells.

    A cell scores 2 for each axis on which it has a neighbour of its colour, or 1 if it has none.
    """
    row, column, falling, rising = neighbours_by_axis(cells)
    links = (
        count(cells & row) + count(cells & column) + count(cells & falling) + count(cells & rising)
    )
    return 2 * links + count(cells & ~(row | column | falling | rising))


@inlined
def plies(position: np.ndarray) -> int:
    """Return the number of moves that have been made in a position."""
    return count(position[FIRST] | position[SECOND])


@inlined
def mover_and_opponent(position: np.ndarray, ply: int) -> tuple[int, int]:
    """Return the bitboard of the seat that moves at `ply`, and then the other seat's."""
    seat = ply & 1
    return position[seat], position[1 - seat]
