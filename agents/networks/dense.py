"""A residual network of dense layers in integers, which suits any game.

Its head has two rows, a logit and a value, for each action, for each of an action's inputs, and
for all actions alike. Only those of legal actions are worked out, however many there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...envs.core import Batch, Legal, Positions
from ...envs.io import digest
from ..encoding.encoding import Encoded, Encoding
from ..encoding.levels import FULL
from .kernels import LANES, TILE, dense_forward
from .layers import Layer, Layers, aligned


@dataclass(frozen=True, eq=False)
class Dense:
    """One board's network. Each layer is a 1×1 convolution on a board of one square."""

    encoding: Encoding
    layers: Layers

    def fault(self) -> str | None:
        """Why `run` can't be trusted, if so. The kernel checks no bounds."""
        return self.layers.fault(1, self.encoding.width, 2 * head_rows(self.encoding), FULL)

    def run(self, seen: Encoded) -> tuple[np.ndarray, np.ndarray]:
        """Each legal action's logit, and its value for the mover, in parts of `OUTPUT_ONE`."""
        channels, shared = self.layers.channels, 1 + seen.action_inputs.shape[1]
        work = np.zeros((2, LANES, max(channels, seen.inputs.shape[1]) + TILE), np.int16)
        sums, common = np.empty((LANES, TILE), np.int32), np.empty((2, shared), np.int32)
        out = np.empty((2, len(seen.rows)), np.int64)
        dense_forward(
            seen.inputs, seen.starts, seen.rows, seen.action_inputs, *self._packed, work, sums,
            common, out,
        )  # fmt: skip
        return out[0], out[1]

    def best_moves(
        self, batch: Batch, positions: Positions, seats: Sequence[int], legal: Legal
    ) -> list[int]:
        """The action with the highest logit in each unfinished game, and the first of a tie."""
        seen = self.encoding.look(batch, positions, seats, legal)
        logits = np.split(self.run(seen)[0], seen.starts[1:-1])
        return [actions[int(own.argmax())] for actions, own in zip(legal, logits, strict=True)]

    @cached_property
    def digest(self) -> str:
        return digest([self.layers.digest(), self.encoding.model_dump(exclude_defaults=True)])

    def __getstate__(self) -> dict[str, object]:
        return {"encoding": self.encoding, "layers": self.layers}

    @cached_property
    def _packed(self) -> tuple[tuple[np.ndarray, ...], ...]:
        head, tower = self.layers.head, zip(*map(_in_tiles, self.layers.tower), strict=True)
        return (
            tuple(map(aligned, _in_tiles(self.layers.stem))),
            tuple(aligned(np.stack(parts)) for parts in tower),
            tuple(map(aligned, (head.weights[:, :, 0, 0], *head[1:]))),
        )


def head_rows(encoding: Encoding) -> int:
    """First the one that all actions share, then those of their inputs, then their own."""
    return 1 + encoding.feature_levels.width + encoding.rows


def _in_tiles(layer: Layer) -> tuple[np.ndarray, ...]:
    """Weights as the kernel reads them: (tiles × pairs of inputs, a tile's outputs, 2)."""
    tiles = layer.weights.reshape(len(layer.weights) // TILE, TILE, -1, 2).transpose(0, 2, 1, 3)
    return tiles.reshape(-1, TILE, 2), layer.biases, layer.shifts
