"""A residual policy and value network as integers, and what it makes of positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...envs.core import Engine, Game, InputError
from ...envs.io import digest
from .kernels import CEILING, LANES, TILE, forward

ONE = 64
"""An activation of 1.0."""
OUTPUT_ONE = 4096
"""A logit of 1.0, or a value of one point."""
NEAR_BEST = 2 * OUTPUT_ONE
"""Variety takes no move whose logit is further behind the best."""
EXACT = 2**24
"""No sum may reach this, so that a port that has only float32 gets the same integers."""
CLOCK_PLANES = 3


class Layer(NamedTuple):
    """output = (weights · inputs + biases) >> shifts, per output channel."""

    weights: np.ndarray
    """int16, (outputs, inputs, 3, 3), or (outputs, inputs, 1, 1) in a head or a dense layer."""
    biases: np.ndarray
    shifts: np.ndarray

    def reach(self, ceiling: int = CEILING) -> np.ndarray:
        """The most that each channel's sum can come to, with no input above `ceiling`."""
        weights = np.abs(self.weights.astype(np.int64)).sum(axis=(1, 2, 3))
        return weights * ceiling + np.abs(self.biases.astype(np.int64))


def quantize(weights: np.ndarray, biases: np.ndarray, ceiling: int = CEILING) -> Layer:
    """The nearest layer to a real one, with as many bits as `EXACT` leaves to each channel."""
    weights, biases = weights.astype(float), biases.astype(float)
    sizes = np.abs(weights)
    spread = sizes.sum(axis=(1, 2, 3)) * ceiling + np.abs(biases) + 1
    spread = np.maximum(spread, sizes.max(axis=(1, 2, 3)) * CEILING)  # Each must fit 16 bits.
    room = EXACT - 1 - (weights[0].size * ceiling + 1) / 2  # Rounding adds up to 1/2 a weight.
    shifts = np.minimum(np.floor(np.log2(room / spread)), 16)
    if not (shifts >= 0).all():
        raise InputError("the network's weights have blown up: train with a lower learning rate")
    scale = 2.0**shifts
    return Layer(
        np.rint(weights * scale[:, None, None, None]).astype(np.int16),
        np.floor((biases + 0.5) * scale).astype(np.int32),
        shifts.astype(np.int32),
    )


def require_engine(game: Game) -> tuple[Engine, int]:
    """The compiled path that networks and search need, and the plies in a game."""
    if game.engine is None or not game.length:
        raise InputError(
            f"{game.name} has no compiled engine, which a teacher and its pupil need: "
            "give `train elite` some --minutes, and it learns this game by self-play"
        )
    return game.engine, game.length


def network_input(game: Game, positions: np.ndarray) -> np.ndarray:
    """The game's planes and then the clock, which no convolution could count for itself."""
    engine, length = require_engine(game)
    planes, left = engine.planes(positions), length - engine.plies(positions)
    whole = np.empty((*planes.shape[:3], planes.shape[3] + CLOCK_PLANES), np.uint8)
    whole[..., :-CLOCK_PLANES] = planes
    clock = np.stack([left % 2 * 8, np.minimum(left, 16), np.minimum(left // 4, 255)], axis=1)
    whole[..., -CLOCK_PLANES:] = clock.astype(np.uint8)[:, None, None]
    return whole


@dataclass(frozen=True, eq=False)
class Layers:
    """A stem, two layers for each residual block, and a head of one policy and one value plane."""

    stem: Layer
    tower: tuple[Layer, ...]
    head: Layer

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Layers":
        return cls(layers[0], tuple(layers[1:-1]), layers[-1])

    @property
    def all(self) -> tuple[Layer, ...]:
        return self.stem, *self.tower, self.head

    @property
    def channels(self) -> int:
        return len(self.stem.weights)

    @property
    def planes(self) -> int:
        return self.stem.weights.shape[1]

    def digest(self) -> str:
        return digest(
            b"".join(part.astype("<i4").tobytes() for layer in self.all for part in layer)
        )

    def fault(
        self, taps: int = 3, planes: int | None = None, outputs: int = 2, ceiling: int = CEILING
    ) -> str | None:
        """Why a kernel, which checks no bounds, can't be trusted with these layers, if so.

        The arguments say what they should be like. `ceiling` is the highest input.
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
            reach = layer.reach(CEILING if number else ceiling).max()
            if reach >= EXACT or not 0 <= min(layer.shifts) <= max(layer.shifts) < 24:
                return f"layer {number} has numbers too large to sum exactly"
        return None

    def run(self, planes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Logits (games, squares), and the margin still to come for the seat to move (games,).

        Both are int64, in parts of `OUTPUT_ONE`.
        """
        games, rows, columns, depth = planes.shape
        if depth != self.planes:
            raise ValueError(f"the network reads {self.planes} planes, not {depth}")
        # The spare tile keeps the lanes from falling on the same cache sets.
        room = rows * columns * max(self.channels, depth + 1) + TILE
        work = aligned(np.zeros((2, LANES, room), np.int16))
        sums = aligned(np.zeros((LANES, self.channels), np.int32))
        out = np.empty((2, games, rows * columns), np.int64)
        forward(planes, *self._packed, work, sums, out)
        return out[0], out[1].sum(axis=1)

    @cached_property
    def _packed(self) -> tuple[tuple[np.ndarray, ...], ...]:
        tower = zip(*map(_in_pairs, self.tower), strict=True)
        return (
            tuple(map(aligned, _in_pairs(self.stem))),
            tuple(aligned(np.stack(parts)) for parts in tower),
            tuple(map(aligned, (self.head.weights[:, :, 0, 0], *self.head[1:]))),
        )


def _in_pairs(layer: Layer) -> tuple[np.ndarray, ...]:
    """Weights as the kernel reads them: (taps × pairs of inputs, outputs, 2)."""
    outputs, inputs = layer.weights.shape[:2]
    even = np.pad(layer.weights, ((0, 0), (0, inputs % 2), (0, 0), (0, 0)))
    pairs = even.transpose(2, 3, 1, 0).reshape(-1, 2, outputs).transpose(0, 2, 1)
    return pairs, layer.biases, layer.shifts


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that starts on a cache line, so that no vector straddles two."""
    raw = np.empty(array.nbytes + 64, np.uint8)
    start = -raw.ctypes.data % 64
    copy = raw[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
