"""Rounding a dense network's weights to the fewest bits with which it still judges as it did.

The narrow network is one like any other, so a tournament measures the very weights that ship. An
export stores each weight of it in one byte, and unused bits compress away.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from ..encoding.encoding import Encoded
from .dense import Dense
from .layers import OUTPUT_ONE, Layer, Layers, Outputs

WIDTHS = (5, 6, 7, 8)
"""The bits of a weight that are tried, its sign included."""
_MOST_DIVERGENCE = 0.01
"""The narrow policy may differ from the full one by this mean Kullback–Leibler divergence."""
_MOST_VALUE_ERROR = 0.03
"""Its values may differ by this root mean square, where a win is about 1, over the moves played."""


def narrowest(dense: Dense, samples: Sequence[Encoded]) -> Dense:
    """Return `dense` with the fewest of `WIDTHS` that keep its judgement of the `samples`.

    If none does, it is returned as it is.
    """
    full = [dense.run(encoded) for encoded in samples]
    for bits in WIDTHS if samples else ():
        narrow = narrowed(dense, bits)
        if narrow.fault():
            continue
        errors = [
            _errors(own, narrow.run(encoded), encoded.starts)
            for own, encoded in zip(full, samples, strict=True)
        ]
        divergence, squared_error = np.concatenate(errors).mean(axis=0)
        if divergence <= _MOST_DIVERGENCE and squared_error <= _MOST_VALUE_ERROR**2:
            return narrow
    return dense


def narrowed(dense: Dense, bits: int) -> Dense:
    """Return the nearest network to `dense` whose weights fit in so many `bits`."""
    return replace(dense, layers=Layers.of([_narrow(layer, bits) for layer in dense.layers.all]))


def _narrow(layer: Layer, bits: int) -> Layer:
    """Return a layer in which each output has given up as many low bits as its weights must."""
    largest = np.abs(layer.weights.astype(np.int64)).max(axis=(1, 2, 3)).clip(min=1)
    excess = np.ceil(np.log2(largest / (2 ** (bits - 1) - 1))).astype(np.int32)
    dropped = excess.clip(0, layer.shifts)
    unit = 2.0**dropped
    return Layer(
        np.rint(layer.weights / unit[:, None, None, None]).astype(np.int16),
        layer.biases >> dropped,
        layer.shifts - dropped,
    )


def _errors(full: Outputs, narrow: Outputs, starts: np.ndarray) -> np.ndarray:
    """Return a row for each position: its policies' divergence, and its values' squared error."""
    rows = []
    for actions in np.split(np.arange(starts[-1]), starts[1:-1]):
        own, other = (
            scipy.special.log_softmax(each.logits[actions] / OUTPUT_ONE) for each in (full, narrow)
        )
        gaps = (full.values[actions] - narrow.values[actions]) / OUTPUT_ONE
        rows.append((np.exp(own) @ (own - other), np.exp(own) @ gaps**2))
    return np.array(rows)
