"""A residual network's forward pass in integers: 16-bit products, summed in 32 bits.

Integer sums don't depend on their order, so every processor and batch size gives the same bits.
They are also twice as fast as float32, since one instruction multiplies and adds pairs.

A network is a stem (its first layer), a tower (two layers for each residual block) and a head (its
output layer). The trunk holds the activations that pass from block to block. Positions are run
`LANES` at a time, each in a lane, which is one row of the working arrays.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ...envs.compiling import inlined, kernel

CEILING = 1023
"""Activations are clipped to the range from 0 to this."""
TILE = 32
"""A network's channels are a multiple of this."""
LANES = 6
"""This many positions share each load of weights. Two vectors each fill AVX2's registers."""

LOGIT, VALUE = 0, 1
"""A head's outputs come in pairs, in this order. A value is for the seat to move."""
HEAD_OUTPUTS = 2
TRUNK, BRANCH = 0, 1
"""A residual block reads and adds to the trunk, and keeps its inner activations in the branch."""
BUFFERS = 2

_REPLACE, _ADD = 0, -1
"""These masks select what a layer keeps of its output's old content: nothing, or every bit."""
_TAPS = 9
"""A 3×3 convolution reads this many squares."""
_INPUT_BITS = 6
"""An action's inputs count in parts of 2 to this power, which is `levels.INPUT_ONE`."""
_I16, _I32 = ir.IntType(16), ir.IntType(32)


PackedLayer = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A layer reaches a kernel as (weights, biases, shifts), since a named tuple makes calls slower.

The weights are int16, of shape (pairs of inputs, outputs, 2), or (outputs, inputs) in a head. In a
tower, each array has one more axis in front, with an entry for each layer.
"""


def _pair_sums(builder: Any, a: Any, b: Any) -> Any:
    """Emit the IR for a[0]·b[0] + a[1]·b[1], a[2]·b[2] + a[3]·b[3], ..., from 16 bits to 32."""
    count = a.type.count
    wide, half = ir.VectorType(_I32, count), ir.VectorType(_I32, count // 2)
    products = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    even, odd = (
        builder.shuffle_vector(products, products, half(list(range(start, count, 2))))
        for start in (0, 1)
    )
    return builder.add(even, odd)


@intrinsic
def _multiply_add_ir(
    _: Any, sums: Any, inputs: Any, start: Any, weights: Any, first: Any, pairs: Any
) -> Any:
    """Add to `sums` the products of some pairs of inputs with their weights.

    For each lane and channel, with k below `pairs` and j below 2:

        sums[lane, channel] += inputs[lane, start + 2k + j] * weights[first + k, channel, j]

    It is written as vectors, because no loop that numba accepts keeps the sums in registers.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        """Emit the loops as LLVM IR."""
        _, _, cpu_features = context.codegen().magic_tuple()
        width = 16 if "+avx512bw" in cpu_features else 8
        longs, shorts = ir.VectorType(_I32, width), ir.VectorType(_I16, 2 * width)
        sums, inputs, _, weights, _, _ = zip(signature.args, args, strict=True)
        _, _, start, _, first, pairs = args
        index = start.type

        def pointer(argument: tuple[Any, Any], to: Any, *place: Any) -> Any:
            """Return a pointer of type `to` to the element at the indices `place` of an array.

            `argument` is the array, as (numba type, LLVM value).
            """
            kind, value = argument
            array = context.make_array(kind)(context, builder, value)
            item = cgutils.get_item_pointer(context, builder, kind, array, place)
            return builder.bitcast(item, to.as_pointer())

        sums_type, sums_value = sums
        sums_array = context.make_array(sums_type)(context, builder, sums_value)
        channels = builder.extract_value(sums_array.shape, 1)
        with cgutils.for_range_slice(builder, index(0), channels, index(2 * width)) as (low, _):
            # Load two vectors of sums for each lane into registers.
            halves = low, builder.add(low, index(width))
            in_memory = [
                pointer(sums, longs, index(lane), half) for lane in range(LANES) for half in halves
            ]
            registers = [
                cgutils.alloca_once_value(builder, builder.load(address, align=4))
                for address in in_memory
            ]

            # Load each pair's weights once, and multiply them by that pair of every lane.
            with cgutils.for_range(builder, pairs) as loop:
                row = builder.add(first, loop.index)
                column = builder.add(start, builder.add(loop.index, loop.index))
                weight_vectors = [
                    builder.load(pointer(weights, shorts, row, half, index(0)), align=2)
                    for half in halves
                ]
                for lane in range(LANES):
                    pair = builder.load(pointer(inputs, _I32, index(lane), column), align=2)
                    repeated = builder.insert_element(longs(None), pair, _I32(0))
                    repeated = builder.shuffle_vector(repeated, repeated, longs(None))
                    for total, factors in zip(registers[2 * lane :], weight_vectors, strict=False):
                        products = _pair_sums(builder, builder.bitcast(repeated, shorts), factors)
                        builder.store(builder.add(builder.load(total), products), total)

            # Store the sums.
            for total, address in zip(registers, in_memory, strict=True):
                builder.store(builder.load(total), address, align=4)

    return types.void(sums, inputs, types.intp, weights, types.intp, types.intp), build


_multiply_add: Any = _multiply_add_ir


@inlined
def _head_output(trunk: np.ndarray, head: PackedLayer, output: int) -> np.int32:
    """Return the head's output number `output`, unclipped, from one position's activations.

    Those are the first items of `trunk`, and any items after them are ignored.
    """
    weights, biases, shifts = head
    total, factors = np.int32(biases[output]), weights[output]
    for channel in range(len(factors)):
        total = np.int32(total + trunk[channel] * factors[channel])
    return total >> shifts[output]


@inlined
def _tower_layer(tower: PackedLayer, number: int) -> PackedLayer:
    """Return one of the layers that are stacked in `tower`."""
    weights, biases, shifts = tower
    return weights[number], biases[number], shifts[number]


@kernel
def _convolve(
    inputs: np.ndarray,
    rows: int,
    columns: int,
    layer: PackedLayer,
    keep: int,
    sums: np.ndarray,
    out: np.ndarray,
) -> None:
    """Apply a 3×3 `layer` to boards of `rows` by `columns`, from `inputs` into `out`.

    Both are (lanes, squares × channels), and `sums` is scratch. `keep` is `_ADD` to add the result
    to `out`, as a residual block does, or else `_REPLACE`.
    """
    weights, biases, shifts = layer
    channels, pairs = len(biases), len(weights) // _TAPS
    for row in range(rows):
        for column in range(columns):
            sums[:] = 0
            # Taps off the board are left out, and a row's other taps lie side by side.
            left, right = max(column - 1, 0), min(column + 2, columns)
            for source in range(max(row - 1, 0), min(row + 2, rows)):
                tap = 3 * (source - row + 1) + left - column + 1
                start = 2 * pairs * (source * columns + left)
                _multiply_add(sums, inputs, start, weights, tap * pairs, (right - left) * pairs)
            first_output = (row * columns + column) * channels
            for lane in range(LANES):
                _activate(sums[lane], biases, shifts, keep, out[lane, first_output:])


@inlined
def _activate(
    sums: np.ndarray, biases: np.ndarray, shifts: np.ndarray, keep: int, out: np.ndarray
) -> None:
    """Write (sums + biases) >> shifts into `out`, clipped to the range from 0 to `CEILING`.

    If `keep` is `_ADD`, the old content of `out` is added before the clipping.
    """
    # numba widens all arithmetic to 64 bits. The casts let the compiler keep lanes of 32.
    for tile in range(len(biases) // TILE):
        for i in range(TILE):
            channel = np.uint64(TILE * tile + i)
            value = np.int32(np.int32(sums[channel] + biases[channel]) >> (shifts[channel] & 31))
            value = np.int32(value + (out[channel] & keep))
            out[channel] = min(max(value, np.int32(0)), np.int32(CEILING))


@kernel
def convolutional_forward(
    planes: np.ndarray,
    stem: PackedLayer,
    tower: PackedLayer,
    head: PackedLayer,
    work: np.ndarray,
    sums: np.ndarray,
    out: np.ndarray,
) -> None:
    """Run a convolutional network on `planes`, of shape (games, rows, columns, planes).

    `out` (`HEAD_OUTPUTS`, games, squares) gets each square's logit, and its part of the value for
    the seat to move. `work` (`BUFFERS`, `LANES`, room) and `sums` (`LANES`, channels) are scratch.
    """
    games, rows, columns, depth = planes.shape
    trunk, branch, channels = work[TRUNK], work[BRANCH], sums.shape[1]
    (stem_weights, _, _), (tower_weights, _, _) = stem, tower
    stride = 2 * (len(stem_weights) // _TAPS)
    for first in range(0, games, LANES):
        # Copy a position into each lane.
        lanes = min(LANES, games - first)
        for lane in range(lanes):
            for square in range(rows * columns):
                cell = planes[first + lane, square // columns, square % columns]
                target = branch[lane, square * stride :]
                for plane in range(depth):
                    target[plane] = cell[plane]

        # Apply the stem, and then the residual blocks.
        _convolve(branch, rows, columns, stem, _REPLACE, sums, trunk)
        for number in range(0, len(tower_weights), 2):
            _convolve(trunk, rows, columns, _tower_layer(tower, number), _REPLACE, sums, branch)
            _convolve(branch, rows, columns, _tower_layer(tower, number + 1), _ADD, sums, trunk)

        # Apply the head to each square.
        for lane in range(lanes):
            for square in range(rows * columns):
                cell = trunk[lane, square * channels :]
                for output in range(len(out)):
                    out[output, first + lane, square] = _head_output(cell, head, output)


@kernel
def _dense_layer(
    inputs: np.ndarray, layer: PackedLayer, keep: int, sums: np.ndarray, out: np.ndarray
) -> None:
    """Apply a dense `layer` to every lane of `inputs`, and write the result into `out`.

    `sums` (`LANES`, `TILE`) is scratch. `keep` is `_ADD` to add the result to `out`, as a residual
    block does, or else `_REPLACE`.
    """
    weights, biases, shifts = layer
    pairs = len(weights) // (len(biases) // TILE)
    for low in range(0, len(biases), TILE):
        sums[:] = 0
        _multiply_add(sums, inputs, 0, weights, low // TILE * pairs, pairs)
        for lane in range(LANES):
            _activate(sums[lane], biases[low : low + TILE], shifts[low:], keep, out[lane, low:])


@kernel
def dense_forward(
    inputs: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    action_inputs: np.ndarray,
    stem: PackedLayer,
    tower: PackedLayer,
    head: PackedLayer,
    work: np.ndarray,
    sums: np.ndarray,
    shared: np.ndarray,
    out: np.ndarray,
) -> None:
    """Run a dense network on `inputs`, of shape (positions, inputs).

    Position i has the legal actions `starts[i]:starts[i + 1]`. Each of those has its own row of the
    head in `rows`, and its encoded features in `action_inputs`. `out` (`HEAD_OUTPUTS`, actions)
    gets each action's logit, and its value for the seat to move. `work`, `sums` and `shared`
    (`HEAD_OUTPUTS`, 1 + inputs of an action) are scratch.
    """
    trunk, branch, shared_rows = work[TRUNK], work[BRANCH], shared.shape[1]
    tower_weights, _, _ = tower
    for first in range(0, len(inputs), LANES):
        # Copy a position into each lane.
        lanes = min(LANES, len(inputs) - first)
        for lane in range(lanes):
            source, target = inputs[first + lane], branch[lane]
            for column in range(len(source)):
                target[column] = source[column]

        # Apply the stem, and then the residual blocks.
        _dense_layer(branch, stem, _REPLACE, sums, trunk)
        for number in range(0, len(tower_weights), 2):
            _dense_layer(trunk, _tower_layer(tower, number), _REPLACE, sums, branch)
            _dense_layer(branch, _tower_layer(tower, number + 1), _ADD, sums, trunk)

        # An action's output is the sum of three parts of the head: the row that all actions
        # have in common, the rows of its inputs weighted by those inputs, and its own row.
        for lane in range(lanes):
            for output in range(HEAD_OUTPUTS):
                for row in range(shared_rows):
                    shared[output, row] = _head_output(
                        trunk[lane], head, HEAD_OUTPUTS * row + output
                    )
                for action in range(starts[first + lane], starts[first + lane + 1]):
                    weighted, features = np.int64(0), action_inputs[action]
                    for column in range(shared_rows - 1):
                        weighted += np.int64(features[column]) * shared[output, column + 1]
                    own_row = shared_rows + rows[action]
                    own = _head_output(trunk[lane], head, HEAD_OUTPUTS * own_row + output)
                    common = shared[output, 0]
                    out[output, action] = common + (weighted >> _INPUT_BITS) + own
