"""A residual network's layers in integers: quantizing them, checking them and running them.

A kernel is one of the compiled forward passes in `kernels`. An engine is a game's rules in compiled
code, whose `positions` are an array with a row for each game.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...envs.core import Engine, Game, InputError
from ...envs.io import digest
from .kernels import (
    BUFFERS,
    CEILING,
    HEAD_OUTPUTS,
    LANES,
    LOGIT,
    TILE,
    VALUE,
    PackedLayer,
    convolutional_forward,
)

ACTIVATION_ONE = 64
"""An activation of 1.0 is stored as this integer."""
OUTPUT_ONE = 4096
"""A logit of 1.0, or a value of one point, is output as this integer."""
NEAR_BEST = 2 * OUTPUT_ONE
"""Variety takes no move whose logit is further behind the best."""
MAX_EXACT_SUM = 2**24
"""No sum may reach this, so that a port that has only float32 gets the same integers."""
CLOCK_PLANES = 3
"""This many planes tell a convolutional network how many plies are left."""
_MAX_QUANTIZED_SHIFT = 16
_SHIFT_LIMIT = 24
_CACHE_LINE = 64


class Outputs(NamedTuple):
    """A network's outputs, as int64 with `OUTPUT_ONE` for 1.0."""

    logits: np.ndarray
    values: np.ndarray
    """These are from the point of view of the seat to move."""


class Layer(NamedTuple):
    """One layer, which gives (weights · inputs + biases) >> shifts for each output channel."""

    weights: np.ndarray
    """These are int16, (outputs, inputs, 3, 3), or 1 by 1 in a head or a dense layer."""
    biases: np.ndarray
    shifts: np.ndarray

    def largest_sums(self, ceiling: int = CEILING) -> np.ndarray:
        """Return the most that each channel's sum can come to, with no input above `ceiling`."""
        weights = np.abs(self.weights.astype(np.int64)).sum(axis=(1, 2, 3))
        return weights * ceiling + np.abs(self.biases.astype(np.int64))


def quantize(weights: np.ndarray, biases: np.ndarray, ceiling: int = CEILING) -> Layer:
    """Return the integer layer nearest to real `weights` and `biases`.

    Each channel gets as many bits as keep its sum below `MAX_EXACT_SUM`, with inputs up to
    `ceiling`.
    """
    weights, biases = weights.astype(float), biases.astype(float)
    sizes = np.abs(weights)
    largest_sum = sizes.sum(axis=(1, 2, 3)) * ceiling + np.abs(biases) + 1
    largest_sum = np.maximum(
        largest_sum, sizes.max(axis=(1, 2, 3)) * CEILING
    )  # Each must fit 16 bits.
    room = (
        MAX_EXACT_SUM - 1 - (weights[0].size * ceiling + 1) / 2
    )  # Rounding adds up to 1/2 a weight.
    shifts = np.minimum(np.floor(np.log2(room / largest_sum)), _MAX_QUANTIZED_SHIFT)
    if not (shifts >= 0).all():
        raise InputError("the network's weights have blown up: train with a lower learning rate")
    scale = 2.0**shifts
    return Layer(
        np.rint(weights * scale[:, None, None, None]).astype(np.int16),
        np.floor((biases + 0.5) * scale).astype(np.int32),
        shifts.astype(np.int32),
    )


def require_engine(game: Game) -> tuple[Engine, int]:
    """Return the game's compiled engine and its length in plies, or raise `InputError`."""
    if game.engine is None or not game.length:
        raise InputError(
            f"{game.name} has no compiled engine, which a teacher and its pupil need: "
            "give `train elite` some --minutes, and it learns this game by self-play"
        )
    return game.engine, game.length


def network_input(game: Game, positions: np.ndarray) -> np.ndarray:
    """Return a convolutional network's input as the mover sees it: (games, rows, columns, planes).

    The game's own planes are followed by a clock, which no convolution could count for itself: the
    parity of the plies left, their number up to 16, and a quarter of their number.
    """
    engine, length = require_engine(game)
    planes, plies_left = engine.planes(positions), length - engine.plies(positions)
    whole = np.empty((*planes.shape[:3], planes.shape[3] + CLOCK_PLANES), np.uint8)
    whole[..., :-CLOCK_PLANES] = planes
    clock = np.stack(
        [plies_left % 2 * 8, np.minimum(plies_left, 16), np.minimum(plies_left // 4, 255)], axis=1
    )
    whole[..., -CLOCK_PLANES:] = clock.astype(np.uint8)[:, None, None]
    return whole


@dataclass(frozen=True, eq=False)
class Layers:
    """A residual network: a stem, a tower of two layers for each block, and a head."""

    stem: Layer
    tower: tuple[Layer, ...]
    head: Layer

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Layers":
        """Return the network whose stem is the first of `layers`, and whose head is the last."""
        return cls(layers[0], tuple(layers[1:-1]), layers[-1])

    @property
    def all(self) -> tuple[Layer, ...]:
        """Return every layer, from the stem to the head."""
        return self.stem, *self.tower, self.head

    @property
    def channels(self) -> int:
        """Return the number of channels that the stem and each residual layer put out."""
        return len(self.stem.weights)

    @property
    def planes(self) -> int:
        """Return the number of inputs that the stem reads on each square."""
        return self.stem.weights.shape[1]

    def digest(self) -> str:
        """Return a hash of all weights, biases and shifts."""
        return digest(
            b"".join(part.astype("<i4").tobytes() for layer in self.all for part in layer)
        )

    def fault(
        self,
        taps: int = 3,
        planes: int | None = None,
        outputs: int = HEAD_OUTPUTS,
        ceiling: int = CEILING,
    ) -> str | None:
        """Return what is wrong with the layers' shapes or numbers, or None if they are safe to run.

        The kernels check no bounds themselves. Filters should be `taps` by `taps`. The stem should
        read `planes` inputs (None for any number) of at most `ceiling`, and the head give
        `outputs`.
        """
        if any(layer.weights.ndim != 4 for layer in self.all):
            return "a layer's weights don't have 4 axes"
        width = self.channels
        if not width or width % TILE or not self.tower or len(self.tower) % 2:
            return f"it needs whole residual blocks, and a multiple of {TILE} channels"
        shapes = [(width, planes or self.planes, taps, taps)]
        shapes += [(width, width, taps, taps)] * len(self.tower)
        for number, (layer, shape) in enumerate(
            zip(self.all, [*shapes, (outputs, width, 1, 1)], strict=True)
        ):
            wanted = [(shape, np.int16), (shape[:1], np.int32), (shape[:1], np.int32)]
            if [(part.shape, part.dtype) for part in layer] != wanted:
                return f"layer {number} has the wrong shape or type"
            largest = layer.largest_sums(CEILING if number else ceiling).max()
            if (
                largest >= MAX_EXACT_SUM
                or not 0 <= min(layer.shifts) <= max(layer.shifts) < _SHIFT_LIMIT
            ):
                return f"layer {number} has numbers too large to sum exactly"
        return None

    def run(self, planes: np.ndarray) -> Outputs:
        """Run the layers as a convolutional network on the `planes` of `network_input`.

        The logits have the shape (games, squares). The values, of shape (games,), are the score
        margins that the seats to move will gain from here on.
        """
        games, rows, columns, depth = planes.shape
        if depth != self.planes:
            raise ValueError(f"the network reads {self.planes} planes, not {depth}")
        # The spare tile keeps the lanes from falling on the same cache sets.
        room = rows * columns * max(self.channels, depth + 1) + TILE
        work = _aligned(np.zeros((BUFFERS, LANES, room), np.int16))
        sums = _aligned(np.zeros((LANES, self.channels), np.int32))
        out = np.empty((HEAD_OUTPUTS, games, rows * columns), np.int64)
        convolutional_forward(planes, *self._packed, work, sums, out)
        return Outputs(out[LOGIT], out[VALUE].sum(axis=1))

    def pack(
        self, arrange: Callable[[np.ndarray], np.ndarray]
    ) -> tuple[PackedLayer, PackedLayer, PackedLayer]:
        """Return the stem, the tower and the head for a kernel.

        `arrange` puts the weights of the stem, or of a tower's layer, in that kernel's order.
        """
        stem, *tower = (
            (arrange(layer.weights), layer.biases, layer.shifts)
            for layer in (self.stem, *self.tower)
        )
        stacked = map(np.stack, zip(*tower, strict=True))
        head = self.head.weights[:, :, 0, 0], self.head.biases, self.head.shifts
        return _aligned_layer(*stem), _aligned_layer(*stacked), _aligned_layer(*head)

    @cached_property
    def _packed(self) -> tuple[PackedLayer, PackedLayer, PackedLayer]:
        """Return the stem, the tower and the head for `convolutional_forward`."""
        return self.pack(_in_pairs)


def _in_pairs(weights: np.ndarray) -> np.ndarray:
    """Return a convolution's weights as (squares of a filter × pairs of inputs, outputs, 2)."""
    outputs, inputs = weights.shape[:2]
    even = np.pad(weights, ((0, 0), (0, inputs % 2), (0, 0), (0, 0)))
    return even.transpose(2, 3, 1, 0).reshape(-1, 2, outputs).transpose(0, 2, 1)


def _aligned_layer(weights: np.ndarray, biases: np.ndarray, shifts: np.ndarray) -> PackedLayer:
    """Return a layer's arrays, each copied to the start of a cache line."""
    return _aligned(weights), _aligned(biases), _aligned(shifts)


def _aligned(array: np.ndarray) -> np.ndarray:
    """Return a copy of `array` that starts on a cache line, so that no vector straddles two."""
    raw = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    copy = raw[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
