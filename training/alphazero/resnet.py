"""The residual network in torch, and its conversion to and from the integer layers that play."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh

from ...agents.networks import ACTIVATION_ONE, OUTPUT_ONE, Layer, Layers, quantize
from ...agents.networks.kernels import CEILING

_INPUT_SCALE = 1 / 8
"""The input planes are multiplied by this."""
_LOGIT_SCALE, _VALUE_SCALE = 1.0, 0.25
"""The head's two outputs for a square are multiplied by these, to give a logit and points."""


class _ScaledLayer(NamedTuple):
    """A layer's real parameters, and the factors that take them to the integer layer's units."""

    weight: Tensor
    bias: Tensor
    weight_scale: np.ndarray
    bias_scale: np.ndarray


class ResNet(nn.Module):
    """A fully convolutional network, which plays every board. Its value is a sum over squares.

    It has no normalisation layers. Each block starts as the identity, and activations are clipped
    where the integer network clips them, so rounding is all that `quantized` changes.
    """

    def __init__(self, planes: int, channels: int, blocks: int, seed: int) -> None:
        """Make a network whose initial weights depend only on its shape and on `seed`.

        It has so many input `planes`, `channels` in each hidden layer, and residual `blocks`.
        """
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.stem = nn.Conv2d(planes, channels, 3, padding=1)
            # Each residual block is two layers of the tower.
            tower = [nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2 * blocks)]
            self.head = nn.Conv2d(channels, 2, 1)
            for layer in (self.stem, *tower[::2]):
                nn.init.kaiming_normal_(layer.weight)
        for layer in (*tower[1::2], self.head):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)
        self.tower = nn.ModuleList(tower)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits by (position, square), and each position's value.

        `planes` has the shape (positions, rows, columns, planes). A value is the lead in points
        that the seat to move has yet to gain. `Layers.run` does the same in integers.
        """
        trunk = _clipped_relu(self.stem(planes.permute(0, 3, 1, 2) * _INPUT_SCALE))
        for first in range(0, len(self.tower), 2):
            inner = _clipped_relu(self.tower[first](trunk))
            trunk = _clipped_relu(trunk + self.tower[first + 1](inner))
        with torch.autocast(planes.device.type, enabled=False):
            outputs = self.head(trunk.float()).flatten(2)
        logits, square_values = outputs[:, 0], outputs[:, 1]
        return logits * _LOGIT_SCALE, square_values.sum(dim=1) * _VALUE_SCALE

    def quantized(self) -> Layers:
        """Return the nearest network in integers, which is the form that plays and ships."""
        return Layers.of(
            [
                quantize(
                    layer.weight.numpy(force=True) * layer.weight_scale,
                    layer.bias.numpy(force=True) * layer.bias_scale,
                )
                for layer in self._scaled_layers()
            ]
        )

    @torch.no_grad()
    def copy_weights_from(self, layers: Layers) -> None:
        """Overwrite this network's weights with those of an integer network of the same width.

        If that one is deeper, only its input layer, its first blocks and its output layer are used.
        """
        *body, head = self._scaled_layers()
        for own, source in [*zip(body, layers.all[:-1], strict=False), (head, layers.head)]:
            weights, biases = _dequantize(source)
            own.weight.copy_(torch.from_numpy(weights / own.weight_scale))
            own.bias.copy_(torch.from_numpy(biases / own.bias_scale))

    def _scaled_layers(self) -> list[_ScaledLayer]:
        """Return every layer from the stem to the head, with its scales for quantizing."""
        hidden_scale = np.array([ACTIVATION_ONE])
        head_scale = OUTPUT_ONE * np.array([_LOGIT_SCALE, _VALUE_SCALE])
        return [
            _scaled(self.stem, _INPUT_SCALE, hidden_scale),
            *(_scaled(layer, 1 / ACTIVATION_ONE, hidden_scale) for layer in self.tower),
            _scaled(self.head, 1 / ACTIVATION_ONE, head_scale),
        ]


def _scaled(layer: nn.Module, input_unit: float, output_scale: np.ndarray) -> _ScaledLayer:
    """Return a layer's parameters with their scales for quantizing.

    An integer input of 1 stands for the real `input_unit`, and a real output of 1 becomes the
    integer `output_scale`, which is one number or one for each channel.
    """
    return _ScaledLayer(
        weight=layer.get_parameter("weight"),
        bias=layer.get_parameter("bias"),
        weight_scale=input_unit * output_scale[:, None, None, None],
        bias_scale=output_scale,
    )


def _clipped_relu(values: Tensor) -> Tensor:
    """Clip activations to the range that the integer network can hold."""
    return hardtanh(values, 0, CEILING / ACTIVATION_ONE)


def _dequantize(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    """Return an integer layer's weights and biases as real numbers, undoing `quantize`."""
    scale = 2.0**layer.shifts
    # `quantize` adds a half to each bias, so that the shift rounds to the nearest integer.
    return layer.weights / scale[:, None, None, None], layer.biases / scale - 0.5
