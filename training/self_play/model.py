"""The dense network in torch, and its conversions to and from the integer layers that play."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh, linear

from ...agents.encoding.encoding import Encoding
from ...agents.encoding.levels import INPUT_ONE
from ...agents.networks import ACTIVATION_ONE, OUTPUT_ONE, Layer, Layers, head_rows, quantize
from ...agents.networks.kernels import CEILING
from .late_actions import OUTPUTS_PER_ROW

_OUTPUT_SCALES = np.array([1.0, 0.5], np.float32)
"""The two outputs of a row of the head are multiplied by these, to give a logit and a value."""
_ROW_PADDING = 8
"""The head is worked out in a multiple of this many rows, so that torch meets few shapes."""


class DenseModel(nn.Module):
    """A residual network of dense layers, which gives each legal action a logit and a value.

    Each board has its own input layer, the stem, and output layer, the head, unless they all use
    one. All boards share the tower between them. A head has a row of two outputs for each action.
    """

    def __init__(
        self,
        encodings: Sequence[Encoding],
        late_rows: Sequence[int],
        channels: int,
        blocks: int,
        seed: int,
    ) -> None:
        """Make a network whose initial weights depend only on its shape and on `seed`.

        `encodings` gives each board's inputs and actions, and `late_rows` the extra rows that its
        head has for actions first met in training. The tower has so many residual `blocks`, each
        `channels` wide.
        """
        super().__init__()
        self.channels = channels
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.stems = nn.ModuleList(nn.Linear(each.width, channels) for each in encodings)
            self.tower = nn.ModuleList(nn.Linear(channels, channels) for _ in range(2 * blocks))
            self.heads = nn.ModuleList(
                nn.Linear(channels, OUTPUTS_PER_ROW * (head_rows(each) + rows))
                for each, rows in zip(encodings, late_rows, strict=True)
            )
            for layer in (*self.stems, *self.tower[::2]):
                nn.init.kaiming_normal_(layer.get_parameter("weight"))
        for layer in (*self.tower[1::2], *self.heads):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def forward(
        self, board: int, inputs: Tensor, rows: Tensor, action_inputs: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return the logits, and the values for the seat to move, each by (position, action).

        `board` is the board's index. `inputs` has the shape (positions, width). `rows` holds each
        action's row of the head, by (position, action), and `action_inputs` has the actions'
        features, in shape (positions, actions, action width). `Dense.run` does the same in
        integers.
        """
        trunk = _clipped_relu(self.stems[board](inputs * (1 / INPUT_ONE)))
        for first in range(0, len(self.tower), 2):
            inner = _clipped_relu(self.tower[first](trunk))
            trunk = _clipped_relu(trunk + self.tower[first + 1](inner))

        # An action's outputs add up its own row, the first row, which all actions share, and one
        # more shared row for each of its inputs, weighted by that input.
        shared_rows = 1 + action_inputs.shape[2]
        # The last rows are spare, and are seldom needed.
        needed = math.ceil((shared_rows + int(rows.max()) + 1) / _ROW_PADDING) * _ROW_PADDING
        weight, bias = (
            self.heads[board].get_parameter(name)[: OUTPUTS_PER_ROW * needed]
            for name in ("weight", "bias")
        )
        head = linear(trunk, weight, bias).view(len(inputs), -1, OUTPUTS_PER_ROW)
        own_rows = (rows + shared_rows)[..., None].expand(-1, -1, OUTPUTS_PER_ROW)
        outputs = head.gather(1, own_rows).float()
        outputs = outputs + head[:, :1].float()
        if shared_rows > 1:
            outputs = outputs + action_inputs @ head[:, 1:shared_rows] * (1 / INPUT_ONE)
        logit_scale, value_scale = _OUTPUT_SCALES.tolist()
        return logit_scale * outputs[..., 0], value_scale * outputs[..., 1]

    def quantized(self) -> list[Layers]:
        """Return each board's nearest network in integers, which is the form that plays."""
        one = np.array([ACTIVATION_ONE], np.float32)
        tower = [_quantize_layer(layer, 1 / ACTIVATION_ONE, one) for layer in self.tower]
        return [
            Layers.of(
                [
                    _quantize_layer(stem, 1 / INPUT_ONE, one, INPUT_ONE),
                    *tower,
                    _quantize_layer(head, 1 / ACTIVATION_ONE, OUTPUT_ONE * _OUTPUT_SCALES),
                ]
            )
            for stem, head in zip(self.stems, self.heads, strict=True)
        ]


def _quantize_layer(
    layer: nn.Module, input_unit: float, output_scale: np.ndarray, ceiling: int = CEILING
) -> Layer:
    """Return a dense layer in integers, for inputs of up to `ceiling`.

    An integer input of 1 stands for the real `input_unit`. A real output of 1 becomes the integer
    `output_scale`, which is repeated along the outputs.
    """
    weight, bias = (layer.get_parameter(name).numpy(force=True) for name in ("weight", "bias"))
    output_scale = np.resize(output_scale, len(bias))
    weight = weight * (input_unit * output_scale[:, None])
    return quantize(weight[:, :, None, None], bias * output_scale, ceiling)


class RealLayer(NamedTuple):
    """A dense layer in real numbers, on the scale of a `DenseModel`."""

    weights: np.ndarray
    """These have the shape (outputs, inputs)."""
    biases: np.ndarray


def real_layers(layers: Layers) -> list[RealLayer]:
    """Return a network's layers in real numbers, from its stem to its head.

    This undoes `DenseModel.quantized`, but for its rounding.
    """

    def real(layer: Layer, input_one: int, output_scale: np.ndarray | int) -> RealLayer:
        """Return one layer, whose inputs and outputs have these integers for 1.0."""
        unit = 2.0**-layer.shifts
        output_scale = np.resize(output_scale, len(unit))
        weights = layer.weights[:, :, 0, 0] * (input_one * unit / output_scale)[:, None]
        return RealLayer(weights, (layer.biases * unit - 0.5) / output_scale)

    return [
        real(layers.stem, INPUT_ONE, ACTIVATION_ONE),
        *(real(layer, ACTIVATION_ONE, ACTIVATION_ONE) for layer in layers.tower),
        real(layers.head, ACTIVATION_ONE, OUTPUT_ONE * _OUTPUT_SCALES),
    ]


def _clipped_relu(values: Tensor) -> Tensor:
    """Clip activations to the range that the integer network can hold."""
    return hardtanh(values, 0, CEILING / ACTIVATION_ONE)
