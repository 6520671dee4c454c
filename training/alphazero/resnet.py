"""The residual network in torch, and the way from it to integers and back."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh

from ...agents.networks import ONE, OUTPUT_ONE, Layer, Layers, quantize
from ...agents.networks.kernels import CEILING

_INPUT = 1 / 8
_HEAD = (1.0, 0.25)
"""What a square's outputs count for: as a logit, and in points of the value."""


class ResNet(nn.Module):
    """Fully convolutional, so one network plays every board. The value is a sum over squares.

    There is no normalisation to fold away. Each block starts as the identity, and activations
    are clipped where the integers are, so rounding is all that export changes.
    """

    def __init__(self, planes: int, channels: int, blocks: int, seed: int) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.stem = nn.Conv2d(planes, channels, 3, padding=1)
            tower = [nn.Conv2d(channels, channels, 3, padding=1) for _ in range(2 * blocks)]
            self.head = nn.Conv2d(channels, 2, 1)
            for layer in (self.stem, *tower[::2]):
                nn.init.kaiming_normal_(layer.weight)
        for layer in (*tower[1::2], self.head):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)
        self.tower = nn.ModuleList(tower)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """As `Layers.run`, in logits and points."""
        trunk = _clip(self.stem(planes.permute(0, 3, 1, 2) * _INPUT))
        for first in range(0, len(self.tower), 2):
            trunk = _clip(trunk + self.tower[first + 1](_clip(self.tower[first](trunk))))
        with torch.autocast(planes.device.type, enabled=False):
            out = self.head(trunk.float()).flatten(2)
        return out[:, 0] * _HEAD[0], out[:, 1].sum(dim=1) * _HEAD[1]

    def quantized(self) -> Layers:
        return Layers.of(
            [
                quantize(weight.numpy(force=True) * by, bias.numpy(force=True) * plus)
                for weight, bias, by, plus in self._units()
            ]
        )

    @torch.no_grad()
    def inherit(self, layers: Layers) -> None:
        """Start from another network of this width: its stem, its head and its first blocks."""
        own = self._units()
        pairs = [*zip(own[:-1], layers.all[:-1], strict=False), (own[-1], layers.head)]
        for (weight, bias, by, plus), layer in pairs:
            weights, biases = _real(layer)
            weight.copy_(torch.from_numpy(weights / by))
            bias.copy_(torch.from_numpy(biases / plus))

    def _units(self) -> list[tuple[Tensor, Tensor, np.ndarray, np.ndarray]]:
        """Each layer's weights and biases, and what takes either to the integers' units."""
        units = [(_INPUT, np.array([ONE])), *[(1 / ONE, np.array([ONE]))] * len(self.tower)]
        units.append((1 / ONE, OUTPUT_ONE * np.array(_HEAD)))
        getters = [layer.get_parameter for layer in (self.stem, *self.tower, self.head)]
        return [
            (get("weight"), get("bias"), into * out[:, None, None, None], out)
            for get, (into, out) in zip(getters, units, strict=True)
        ]


def _clip(values: Tensor) -> Tensor:
    return hardtanh(values, 0, CEILING / ONE)


def _real(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    scale = 2.0**layer.shifts
    return layer.weights / scale[:, None, None, None], layer.biases / scale - 0.5
