"""A residual network's forward pass in integers: 16-bit products, summed in 32 bits.

Integer sums don't depend on their order, so every processor and batch size gives the same bits.
They are also twice as fast as float32, since one instruction multiplies and adds pairs.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...envs.compiling import inlined, kernel

CEILING = 1023
"""Activations are clipped to 0 ... this."""
TILE = 32
"""A network's channels are a multiple of this."""
LANES = 6
"""Positions that share each load of weights. Two vectors of sums for each fill AVX2's registers."""

_I16, _I32 = ir.IntType(16), ir.IntType(32)


def _pair_sums(builder: Any, a: Any, b: Any) -> Any:
    """a[0]·b[0] + a[1]·b[1], a[2]·b[2] + a[3]·b[3], ... from 16 bits to 32."""
    count = a.type.count
    wide, half = ir.VectorType(_I32, count), ir.VectorType(_I32, count // 2)
    products = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    even, odd = (
        builder.shuffle_vector(products, products, half(list(range(start, count, 2))))
        for start in (0, 1)
    )
    return builder.add(even, odd)


@intrinsic
def _multiply_add_ir(_: Any, sums: Any, inputs: Any, start: Any, weights: Any, first: Any,
                     pairs: Any) -> Any:  # fmt: skip
    """For each lane and channel, with k below `pairs` and j below 2:

        sums[lane, channel] += inputs[lane, start + 2k + j] * weights[first + k, channel, j]

    Written as vectors, because no loop that numba accepts keeps the sums in registers.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        width = 16 if "+avx512bw" in context.codegen().magic_tuple()[2] else 8
        longs, shorts = ir.VectorType(_I32, width), ir.VectorType(_I16, 2 * width)
        start, first, pairs = args[2], args[4], args[5]
        index = start.type

        def pointer(argument: int, to: Any, *place: Any) -> Any:
            kind = signature.args[argument]
            array = context.make_array(kind)(context, builder, args[argument])
            item = cgutils.get_item_pointer(context, builder, kind, array, place)
            return builder.bitcast(item, to.as_pointer())

        sums_array = context.make_array(signature.args[0])(context, builder, args[0])
        channels = builder.extract_value(sums_array.shape, 1)
        with cgutils.for_range_slice(builder, index(0), channels, index(2 * width)) as (low, _):
            halves = low, builder.add(low, index(width))
            homes = [pointer(0, longs, index(lane), at) for lane in range(LANES) for at in halves]
            held = [cgutils.alloca_once_value(builder, builder.load(h, align=4)) for h in homes]
            with cgutils.for_range(builder, pairs) as loop:
                row = builder.add(first, loop.index)
                column = builder.add(start, builder.add(loop.index, loop.index))
                rows = [
                    builder.load(pointer(3, shorts, row, at, index(0)), align=2) for at in halves
                ]
                for lane in range(LANES):
                    pair = builder.load(pointer(1, _I32, index(lane), column), align=2)
                    spread = builder.insert_element(longs(None), pair, _I32(0))
                    spread = builder.shuffle_vector(spread, spread, longs(None))
                    for total, factors in zip(held[2 * lane :], rows, strict=False):
                        products = _pair_sums(builder, builder.bitcast(spread, shorts), factors)
                        builder.store(builder.add(builder.load(total), products), total)
            for total, home in zip(held, homes, strict=True):
                builder.store(builder.load(total), home, align=4)

    return types.void(sums, inputs, types.intp, weights, types.intp, types.intp), build


_multiply_add: Any = _multiply_add_ir


@kernel
def _convolve(
    inputs: np.ndarray, rows: int, columns: int, weights: np.ndarray, biases: np.ndarray,
    shifts: np.ndarray, skip: int, sums: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """One 3×3 layer on every lane. With `skip` -1 it adds to `out`; with 0 it replaces it."""
    channels, pairs = len(biases), len(weights) // 9
    for row in range(rows):
        for column in range(columns):
            sums[:] = 0
            # Taps off the board are left out, and a row's other taps lie side by side.
            left, right = max(column - 1, 0), min(column + 2, columns)
            for source in range(max(row - 1, 0), min(row + 2, rows)):
                tap = 3 * (source - row + 1) + left - column + 1
                start = 2 * pairs * (source * columns + left)
                _multiply_add(sums, inputs, start, weights, tap * pairs, (right - left) * pairs)
            for lane in range(LANES):
                _activate(sums[lane], biases, shifts, skip,
                          out[lane, (row * columns + column) * channels :])  # fmt: skip


@inlined
def _activate(
    sums: np.ndarray, biases: np.ndarray, shifts: np.ndarray, skip: int, out: np.ndarray
) -> None:
    # numba widens all arithmetic to 64 bits. The casts let the compiler keep lanes of 32.
    for tile in range(len(biases) // TILE):
        for i in range(TILE):
            at = np.uint64(TILE * tile + i)
            value = np.int32(np.int32(sums[at] + biases[at]) >> (shifts[at] & 31))
            value = np.int32(value + (out[at] & skip))
            out[at] = min(max(value, np.int32(0)), np.int32(CEILING))


@kernel
def forward(
    planes: np.ndarray, stem: tuple, tower: tuple, head: tuple, work: np.ndarray,
    sums: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """From `planes` (games, rows, columns, planes) to `out` (outputs, games, squares).

    `stem` and `head` are weights, biases and shifts; `tower` is the same with a row per layer.
    """
    games, rows, columns, depth = planes.shape
    trunk, branch, channels = work[0], work[1], sums.shape[1]
    stride = 2 * (len(stem[0]) // 9)
    for first in range(0, games, LANES):
        lanes = min(LANES, games - first)
        for lane in range(lanes):
            for square in range(rows * columns):
                cell = planes[first + lane, square // columns, square % columns]
                target = branch[lane, square * stride :]
                for plane in range(depth):
                    target[plane] = cell[plane]
        _convolve(branch, rows, columns, stem[0], stem[1], stem[2], 0, sums, trunk)
        weights, biases, shifts = tower
        for i in range(0, len(weights), 2):
            j = i + 1
            _convolve(trunk, rows, columns, weights[i], biases[i], shifts[i], 0, sums, branch)
            _convolve(branch, rows, columns, weights[j], biases[j], shifts[j], -1, sums, trunk)
        for lane in range(lanes):
            for square in range(rows * columns):
                cell = trunk[lane, square * channels :]
                for output in range(len(out)):
                    total, factors = np.int32(head[1][output]), head[0][output]
                    for channel in range(channels):
                        total = np.int32(total + cell[channel] * factors[channel])
                    out[output, first + lane, square] = total >> head[2][output]


@kernel
def _dense(
    inputs: np.ndarray, weights: np.ndarray, biases: np.ndarray, shifts: np.ndarray, skip: int,
    sums: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """One dense layer on every lane, a tile of outputs at a time. `skip` is as in `_convolve`."""
    pairs = len(weights) // (len(biases) // TILE)
    for low in range(0, len(biases), TILE):
        sums[:] = 0
        _multiply_add(sums, inputs, 0, weights, low // TILE * pairs, pairs)
        for lane in range(LANES):
            _activate(sums[lane], biases[low : low + TILE], shifts[low:], skip, out[lane, low:])


@inlined
def _head_output(trunk: np.ndarray, head: tuple, output: int) -> np.int32:
    total, factors = np.int32(head[1][output]), head[0][output]
    for channel in range(len(factors)):
        total = np.int32(total + trunk[channel] * factors[channel])
    return total >> head[2][output]


@kernel
def dense_forward(
    inputs: np.ndarray, starts: np.ndarray, rows: np.ndarray, action_inputs: np.ndarray,
    stem: tuple, tower: tuple, head: tuple, work: np.ndarray, sums: np.ndarray,
    common: np.ndarray, out: np.ndarray,
) -> None:  # fmt: skip
    """From the parts of an `Encoded` to `out` (logit and value, actions)."""
    trunk, branch, shared = work[0], work[1], common.shape[1]
    for first in range(0, len(inputs), LANES):
        lanes = min(LANES, len(inputs) - first)
        for lane in range(lanes):
            source, target = inputs[first + lane], branch[lane]
            for column in range(len(source)):
                target[column] = source[column]
        _dense(branch, stem[0], stem[1], stem[2], 0, sums, trunk)
        weights, biases, shifts = tower
        for i in range(0, len(weights), 2):
            _dense(trunk, weights[i], biases[i], shifts[i], 0, sums, branch)
            _dense(branch, weights[i + 1], biases[i + 1], shifts[i + 1], -1, sums, trunk)
        for lane in range(lanes):
            for side in range(2):
                for row in range(shared):
                    common[side, row] = _head_output(trunk[lane], head, 2 * row + side)
                for action in range(starts[first + lane], starts[first + lane + 1]):
                    total, given = np.int64(0), action_inputs[action]
                    for column in range(shared - 1):
                        total += np.int64(given[column]) * common[side, column + 1]
                    own = _head_output(trunk[lane], head, 2 * (shared + rows[action]) + side)
                    out[side, action] = (total >> 6) + common[side, 0] + own
