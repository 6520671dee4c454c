"""Cell Division's rules, on bitboards.

A set of cells is an int64 with bit `8 * row + column` per square, whatever the board's size.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from ..compiling import inlined

_NOT_FIRST_COLUMN = ~0x0101010101010101
_NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F


@intrinsic
def _count(_: Any, cells: Any) -> Any:
    return cells(cells), lambda _context, builder, _signature, args: builder.ctpop(args[0])


count: Any = _count
"""The number of cells in a set, for compiled code."""


@inlined
def lowest(cells: int) -> int:
    """The lowest square of a set that is not empty."""
    return count((cells & -cells) - 1)


@inlined
def _back(cells: int, squares: int) -> int:
    """Shift right without dragging the sign bit along."""
    return (cells >> squares) & ((1 << (64 - squares)) - 1)


@inlined
def squares(size: int) -> int:
    """Every square of the board."""
    cells = 0
    for row in range(size):
        cells |= ((1 << size) - 1) << (8 * row)
    return cells


@inlined
def square_of(action: int, size: int) -> int:
    return 8 * (action // size) + action % size


@inlined
def action_of(square: int, size: int) -> int:
    return size * (square >> 3) + (square & 7)


@inlined
def beside(cells: int) -> tuple[int, int, int, int]:
    """Per axis (row, column, both diagonals), the squares that have one of `cells` beside them."""
    right, left = (cells << 1) & _NOT_FIRST_COLUMN, _back(cells, 1) & _NOT_LAST_COLUMN
    return (
        right | left,
        (cells << 8) | _back(cells, 8),
        (right << 8) | _back(left, 8),
        (left << 8) | _back(right, 8),
    )


@inlined
def score(cells: int) -> int:
    """2 points per cell for each axis with a neighbour of its colour; 1 for a cell with none."""
    a, b, c, d = beside(cells)
    links = count(cells & a) + count(cells & b) + count(cells & c) + count(cells & d)
    return 2 * links + count(cells & ~(a | b | c | d))


@inlined
def plies(position: np.ndarray) -> int:
    """A position is the first player's cells and the second player's."""
    return count(position[0] | position[1])
