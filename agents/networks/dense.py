"""A residual network of dense layers in integers, which suits any game.

Each row of its head gives a logit and a value. There is a row for each action, one for each of an
action's inputs, and one that all actions share. Of the actions' rows, only those of legal actions
are worked out, however many there are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...envs.core import Batch, LegalActions, Positions
from ...envs.io import digest
from ..encoding.encoding import Encoded, Encoding
from ..encoding.levels import INPUT_ONE
from .kernels import BUFFERS, HEAD_OUTPUTS, LANES, LOGIT, TILE, VALUE, PackedLayer, dense_forward
from .layers import Layers, Outputs


@dataclass(frozen=True, eq=False)
class Dense:
    """The network for one board of a game. Its dense layers are stored as 1×1 convolutions."""

    encoding: Encoding
    layers: Layers

    def fault(self) -> str | None:
        """Return what is wrong with the layers' shapes or numbers, or None if they are safe to run.

        The compiled forward pass checks no bounds itself.
        """
        outputs = HEAD_OUTPUTS * head_rows(self.encoding)
        return self.layers.fault(
            taps=1, planes=self.encoding.width, outputs=outputs, ceiling=INPUT_ONE
        )

    def run(self, encoded: Encoded) -> Outputs:
        """Return a logit and a value for each legal action, one position after another.

        They are integers with `layers.OUTPUT_ONE` for 1.0, and a value is for the seat to move.
        """
        room = max(self.layers.channels, encoded.inputs.shape[1]) + TILE
        work = np.zeros((BUFFERS, LANES, room), np.int16)
        sums = np.empty((LANES, TILE), np.int32)
        shared = np.empty((HEAD_OUTPUTS, 1 + encoded.action_inputs.shape[1]), np.int32)
        out = np.empty((HEAD_OUTPUTS, len(encoded.rows)), np.int64)
        arrays = encoded.inputs, encoded.starts, encoded.rows, encoded.action_inputs
        dense_forward(*arrays, *self._packed, work, sums, shared, out)
        return Outputs(out[LOGIT], out[VALUE])

    def best_moves(
        self, batch: Batch, positions: Positions, seats: Sequence[int], legal: LegalActions
    ) -> list[int]:
        """Return the legal action with the highest logit in each position, the first of any tie.

        `positions` are unfinished, and are read through `batch`. `seats` are their movers.
        """
        encoded = self.encoding.encode_positions(batch, positions, seats, legal)
        logits = np.split(self.run(encoded).logits, encoded.starts[1:-1])
        return [actions[int(own.argmax())] for actions, own in zip(legal, logits, strict=True)]

    @cached_property
    def digest(self) -> str:
        """Return a hash of the weights and the encoding."""
        return digest([self.layers.digest(), self.encoding.model_dump(exclude_defaults=True)])

    def __getstate__(self) -> dict[str, object]:
        """Return what to pickle, which leaves out the cached copy of the weights."""
        return {"encoding": self.encoding, "layers": self.layers}

    @cached_property
    def _packed(self) -> tuple[PackedLayer, PackedLayer, PackedLayer]:
        """Return the first, the residual and the last layers, laid out for `dense_forward`."""
        return self.layers.pack(_in_tiles)


def head_rows(encoding: Encoding) -> int:
    """Return the number of rows in the head of a network with this `encoding`.

    First comes the row that all actions share, then those of an action's inputs, then the actions'.
    """
    return 1 + encoding.feature_levels.width + encoding.rows


def _in_tiles(weights: np.ndarray) -> np.ndarray:
    """Return a layer's weights regrouped for the compiled code, in tiles of `TILE` outputs.

    The shape is (tiles × pairs of inputs, `TILE`, 2).
    """
    tiles = weights.reshape(len(weights) // TILE, TILE, -1, 2).transpose(0, 2, 1, 3)
    return tiles.reshape(-1, TILE, 2)
