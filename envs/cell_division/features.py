"""Cell Division's 14 features, counted for all 64 squares at once.

Each count is a plane of 64 bytes in one work buffer, at a constant offset. The loops over a
plane have no branches, so they compile to a few vector instructions on any processor.
"""

import math

import numpy as np

from ..compiling import inlined, kernel
from .rules import squares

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
COUNT = len(NAMES)
LATE_OPENNESS = NAMES.index("late_openness")

# Offsets of the planes. The opponent's plane follows mine, and feature k is at 64 * k.
_GAIN, _OPENNESS, _CENTRALITY, _NEIGHBOURS, _GROWTH, _FRESH, _LATE, _CONTACT, _EDGE = (
    64 * k for k in (0, 2, 3, 4, 6, 8, 10, 11, 13)
)
# These two have an empty plane on either side, for neighbours above and below the board.
OWNERS, _LINKS = 64 * 15, 64 * 17
_WORK_BYTES = 64 * 21

# A byte of OWNERS; off the board it is 0.
MINE, THEIRS, EMPTY = 1, 2, 4
# A byte of _LINKS, per colour: a bit for each axis with a neighbour of that colour, and these.
_OWN, _FREE, _AXES = 16, 32, 15

_HAS_LEFT = np.array([255 * (square % 8 > 0) for square in range(64)], np.uint8)
_HAS_RIGHT = np.array([255 * (square % 8 < 7) for square in range(64)], np.uint8)
_SPREAD = np.array([[row >> k & 1 for k in range(8)] for row in range(256)], np.uint8)
_SPREAD = _SPREAD.view(np.int64).ravel()


def divisors(size: int) -> np.ndarray:
    """What each count is divided by. That of late openness is first multiplied by the plies."""
    return np.array([24, 24, 8, 3, 8, 8, 8, 8, 4, 4, 8 * size * size, 8, 8, 8])


def common_divisor(size: int) -> int:
    return math.lcm(*divisors(size).tolist())


def new_work(size: int) -> np.ndarray:
    """A work buffer, with the planes that depend only on the board filled in."""
    work = np.zeros(_WORK_BYTES, np.uint8)
    _fill_constants(work, size)
    return work


@kernel
def _fill_constants(work: np.ndarray, size: int) -> None:
    for row in range(size):
        for column in range(size):
            down, across = min(row, size - 1 - row), min(column, size - 1 - column)
            work[_CENTRALITY + 8 * row + column] = min(down, across)
            work[_EDGE + 8 * row + column] = 9 - (2 + (down > 0)) * (2 + (across > 0))


@inlined
def _link(work: np.ndarray, colour: int, links: int) -> None:
    for i in range(64):
        at, left, right = OWNERS + i, _HAS_LEFT[i], _HAS_RIGHT[i]
        row = (work[at - 1] & left) | (work[at + 1] & right)
        column = work[at - 8] | work[at + 8]
        falling = (work[at - 9] & left) | (work[at + 9] & right)
        rising = (work[at - 7] & right) | (work[at + 7] & left)
        work[links + i] = (
            _flag(row & colour, 1)
            | _flag(column & colour, 2)
            | _flag(falling & colour, 4)
            | _flag(rising & colour, 8)
            | _flag(work[at] & colour, _OWN)
            | _flag(work[at] & EMPTY, _FREE)
        )


@inlined
def _flag(condition: int | np.integer, bit: int) -> np.uint8:
    return np.uint8(bit) if np.uint8(condition) else np.uint8(0)


@inlined
def _matches(byte: np.uint8, mask: int, value: int) -> np.uint8:
    # numba widens all arithmetic to 64 bits. The casts let the compiler keep 64 lanes of 8.
    return np.uint8(np.uint8(byte & np.uint8(mask)) == np.uint8(value))


@inlined
def _tally(around: tuple[np.uint8, ...], mask: int, value: int, axes: int) -> np.uint8:
    """Neighbours that match under `mask`, joined by their own axis's bit if `axes` is 1."""
    return np.uint8(
        _matches(around[0], mask | axes, value)
        + _matches(around[1], mask | axes, value)
        + _matches(around[2], mask | 2 * axes, value)
        + _matches(around[3], mask | 2 * axes, value)
        + _matches(around[4], mask | 4 * axes, value)
        + _matches(around[5], mask | 4 * axes, value)
        + _matches(around[6], mask | 8 * axes, value)
        + _matches(around[7], mask | 8 * axes, value)
    )


@inlined
def _bits(axes: int) -> int:
    return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1) + (axes >> 3 & 1)


@inlined
def _count_around(work: np.ndarray, links: int, side: int) -> None:
    for i in range(64):
        at, left, right = links + i, _HAS_LEFT[i], _HAS_RIGHT[i]
        here = work[at]
        around = (
            np.uint8(work[at - 1] & left), np.uint8(work[at + 1] & right),
            work[at - 8], work[at + 8],
            np.uint8(work[at - 9] & left), np.uint8(work[at + 9] & right),
            np.uint8(work[at - 7] & right), np.uint8(work[at + 7] & left),
        )  # fmt: skip
        # A neighbour newly linked gains 2, or only 1 if it was scoring 1 for standing alone.
        theirs = 2 * _tally(around, _OWN, _OWN, 1) - _tally(around, _OWN | _AXES, _OWN, 0)
        empty = _tally(around, _FREE, _FREE, 0)
        room = (
            _flag((around[0] | around[1]) & _FREE, 1)
            | _flag((around[2] | around[3]) & _FREE, 2)
            | _flag((around[4] | around[5]) & _FREE, 4)
            | _flag((around[6] | around[7]) & _FREE, 8)
        )
        work[_GAIN + side + i] = 2 * _bits(here) + _matches(here, _AXES, 0) + theirs
        work[_NEIGHBOURS + side + i] = _tally(around, _OWN, _OWN, 0)
        work[_GROWTH + side + i] = _tally(around, _FREE, _FREE, 1)
        work[_FRESH + side + i] = _bits(room & ~here)
        work[_CONTACT + side + i] = empty - _tally(around, _FREE | _AXES, _FREE, 0)
        work[_OPENNESS + i] = work[_LATE + i] = empty


@kernel
def count_features(work: np.ndarray, mine: int, theirs: int, size: int) -> None:
    """Leave feature k of square s in `work[64 * k + s]`, for every empty square."""
    empty = squares(size) & ~(mine | theirs)
    rows = work.view(np.int64)
    for row in range(8):
        shift = 8 * row
        rows[OWNERS // 8 + row] = (
            MINE * _SPREAD[mine >> shift & 255]
            + THEIRS * _SPREAD[theirs >> shift & 255]
            + EMPTY * _SPREAD[empty >> shift & 255]
        )
    _link(work, MINE, _LINKS)
    _link(work, THEIRS, _LINKS + 128)
    _count_around(work, _LINKS, 0)
    _count_around(work, _LINKS + 128, 64)
