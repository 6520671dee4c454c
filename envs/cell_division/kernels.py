"""Compiled loops over batches of Cell Division positions."""

import numpy as np

from ..compiling import inlined, kernel
from ..core.sampling_kernels import draw, pick
from ..core.seeding import OPENING
from .features import COUNT, EMPTY, LATE_OPENNESS, MINE, OWNERS, THEIRS, count_features
from .rules import action_of, count, lowest, plies, score, square_of, squares

PLANES = 3 + COUNT
_NEVER = -(2**62)


@inlined
def _any_of(cells: int, drawn: int) -> int:
    for _ in range(drawn % count(cells)):
        cells &= cells - 1
    return lowest(cells)


@inlined
def _term(work: np.ndarray, weights: np.ndarray, k: int, square: int) -> float:
    return weights[k] * np.int32(work[64 * k + square])


@kernel
def _table_move(
    work: np.ndarray, scores: np.ndarray, mine: int, theirs: int, size: int, table: np.ndarray,
    drawn: int,
) -> int:  # fmt: skip
    """`table` is the weights per count, then the temperature.

    They are whole numbers and every sum stays under 2^53, so float64, which vectorises where
    int64 does not, is exact.
    """
    count_features(work, mine, theirs, size)
    ply, empty = count(mine | theirs), squares(size) & ~(mine | theirs)
    w = (
        table[0], table[1], table[2] + ply * table[LATE_OPENNESS], table[3], table[4], table[5],
        table[6], table[7], table[8], table[9], 0.0, table[11], table[12], table[13],
    )  # fmt: skip
    best = _NEVER
    for i in range(64):
        total = _term(work, w, 0, i) + _term(work, w, 1, i) + _term(work, w, 2, i)
        total += _term(work, w, 3, i) + _term(work, w, 4, i) + _term(work, w, 5, i)
        total += _term(work, w, 6, i) + _term(work, w, 7, i) + _term(work, w, 8, i)
        total += _term(work, w, 9, i) + _term(work, w, 11, i) + _term(work, w, 12, i)
        value = np.int64(total + _term(work, w, 13, i))
        scores[i] = value = value if work[OWNERS + i] == EMPTY else _NEVER
        best = max(best, value)
    temperature = np.int64(table[COUNT])
    if not temperature:
        tied = 0
        for i in range(64):
            tied |= np.int64(scores[i] == best) << i
        return _any_of(tied, drawn) if tied & (tied - 1) else lowest(tied)
    rest = empty
    for i in range(count(empty)):
        scores[i] = scores[lowest(rest)]
        rest &= rest - 1
    return _any_of(empty, pick(scores, count(empty), temperature, drawn))


@kernel
def choose(
    work: np.ndarray, scores: np.ndarray, positions: np.ndarray, size: int, tables: np.ndarray,
    switches: np.ndarray, which: np.ndarray, seeds: np.ndarray, actions: np.ndarray,
) -> None:  # fmt: skip
    for game in range(len(positions)):
        ply = plies(positions[game])
        if ply == size * size:
            actions[game] = -1
            continue
        mine, theirs = positions[game, ply & 1], positions[game, ~ply & 1]
        table = tables[which[game], np.int64(ply >= switches[which[game]])]
        square = _table_move(work, scores, mine, theirs, size, table, draw(seeds[game], ply))
        actions[game] = action_of(square, size)


@kernel
def play_out(
    work: np.ndarray, scores: np.ndarray, positions: np.ndarray, size: int, tables: np.ndarray,
    switches: np.ndarray, seeds: np.ndarray, opening_plies: int, moves: np.ndarray,
) -> None:  # fmt: skip
    for game in range(len(positions)):
        for ply in range(plies(positions[game]), size * size):
            seat = ply & 1
            mine, theirs = positions[game, seat], positions[game, 1 - seat]
            if ply < opening_plies:
                empty = squares(size) & ~(mine | theirs)
                square = _any_of(empty, draw(seeds[game, OPENING], ply))
            else:
                table = tables[seat, np.int64(ply >= switches[seat])]
                drawn = draw(seeds[game, seat], ply)
                square = _table_move(work, scores, mine, theirs, size, table, drawn)
            positions[game, seat] = mine | 1 << square
            moves[game, ply] = action_of(square, size)


@kernel
def play(positions: np.ndarray, size: int, actions: np.ndarray) -> None:
    for game in range(len(positions)):
        if actions[game] >= 0:
            positions[game, plies(positions[game]) & 1] |= 1 << square_of(actions[game], size)


@kernel
def totals(positions: np.ndarray, out: np.ndarray) -> None:
    for game in range(len(positions)):
        out[game, 0], out[game, 1] = score(positions[game, 0]), score(positions[game, 1])


@kernel
def features(
    work: np.ndarray, positions: np.ndarray, size: int, divisors: np.ndarray, out: np.ndarray
) -> None:
    """`out` is (games, features, actions), and starts as zeros."""
    for game in range(len(positions)):
        ply = plies(positions[game])
        mine, theirs = positions[game, ply & 1], positions[game, ~ply & 1]
        count_features(work, mine, theirs, size)
        empty = squares(size) & ~(mine | theirs)
        while empty:
            square = lowest(empty)
            empty &= empty - 1
            action = action_of(square, size)
            for k in range(COUNT):
                times = ply if k == LATE_OPENNESS else 1
                out[game, k, action] = work[64 * k + square] * times / divisors[k]


@kernel
def planes(work: np.ndarray, positions: np.ndarray, size: int, out: np.ndarray) -> None:
    """Mine, theirs and empty as 8 or 0, then the features as counts on the empty squares."""
    for game in range(len(positions)):
        ply = plies(positions[game])
        count_features(work, positions[game, ply & 1], positions[game, ~ply & 1], size)
        for row in range(size):
            for column in range(size):
                square, cell = 8 * row + column, out[game, row, column]
                owner = work[OWNERS + square]
                cell[0], cell[1] = 8 * (owner == MINE), 8 * (owner == THEIRS)
                cell[2] = 8 * (owner == EMPTY)
                for k in range(COUNT):
                    cell[3 + k] = work[64 * k + square] * (owner == EMPTY)
                cell[3 + LATE_OPENNESS] = cell[3 + LATE_OPENNESS] * ply // (size * size)
