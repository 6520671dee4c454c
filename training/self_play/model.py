"""The dense network in torch, and the way from it to integers."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh

from ...agents.encoding.encoding import Encoding
from ...agents.encoding.levels import FULL
from ...agents.networks import ONE, OUTPUT_ONE, Layer, Layers, head_rows, quantize
from ...agents.networks.kernels import CEILING

_HEAD = torch.tensor([1.0, 0.5])
"""What the head's outputs count for: as a logit, and as a value."""


class DenseModel(nn.Module):
    """Each board has a stem and a head of its own, and all share the blocks between them.

    `late_rows` gives, for each board, the rows that its head has beyond those of its encoding.
    """

    def __init__(
        self,
        encodings: Sequence[Encoding],
        late_rows: Sequence[int],
        channels: int,
        blocks: int,
        seed: int,
    ) -> None:
        super().__init__()
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.stems = nn.ModuleList(nn.Linear(each.width, channels) for each in encodings)
            self.tower = nn.ModuleList(nn.Linear(channels, channels) for _ in range(2 * blocks))
            self.heads = nn.ModuleList(
                nn.Linear(channels, 2 * (head_rows(each) + rows))
                for each, rows in zip(encodings, late_rows, strict=True)
            )
            for layer in (*self.stems, *self.tower[::2]):
                nn.init.kaiming_normal_(layer.get_parameter("weight"))
        for layer in (*self.tower[1::2], *self.heads):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def forward(self, board: int, inputs: Tensor, rows: Tensor, action_inputs: Tensor) -> Tensor:
        """As `Dense.run`, for actions padded to one length: (positions, actions, 2)."""
        trunk = _clip(self.stems[board](inputs * (1 / FULL)))
        for first in range(0, len(self.tower), 2):
            trunk = _clip(trunk + self.tower[first + 1](_clip(self.tower[first](trunk))))
        head = self.heads[board](trunk).view(len(inputs), -1, 2)
        shared = 1 + action_inputs.shape[2]
        out = head.gather(1, (rows + shared)[..., None].expand(-1, -1, 2)).float()
        out = out + head[:, :1].float()
        if shared > 1:
            out = out + action_inputs @ head[:, 1:shared] * (1 / FULL)
        return out * _HEAD

    def quantized(self) -> list[Layers]:
        """By board."""
        one = torch.tensor([ONE])
        tower = [_layer(layer, 1 / ONE, one) for layer in self.tower]
        return [
            Layers.of(
                [
                    _layer(stem, 1 / FULL, one, FULL),
                    *tower,
                    _layer(head, 1 / ONE, OUTPUT_ONE * _HEAD),
                ]
            )
            for stem, head in zip(self.stems, self.heads, strict=True)
        ]


def _layer(layer: nn.Module, into: float, out: Tensor, ceiling: int = CEILING) -> Layer:
    """`into` and `out`, which repeats along the outputs, take it to the integers' units."""
    weight, bias = (layer.get_parameter(name).detach() for name in ("weight", "bias"))
    out = out.repeat(len(bias) // len(out))
    weight = weight * (into * out[:, None])
    return quantize(weight.numpy()[:, :, None, None], (bias * out).numpy(), ceiling)


def _clip(values: Tensor) -> Tensor:
    return hardtanh(values, 0, CEILING / ONE)
