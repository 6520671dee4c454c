"""Fitting a convolutional network to labelled positions."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...agents.networks import Layers, network_input, require_engine
from ...envs.core import Game
from ..optimiser import Optimiser, best_device
from .labelling import Examples
from .resnet import ResNet

_HALF_BATCH = 128
"""A step sees this many positions from each of two boards."""
_VALUE_SCALE = 3.0
"""The points of error past which the value's loss grows only linearly."""
_AVERAGING = 0.02


class Learner(Optimiser[ResNet]):
    def __init__(self, model: ResNet) -> None:
        self._device, self._bfloat16 = best_device()
        model = model.to(self._device, memory_format=torch.channels_last)  # pyright: ignore
        super().__init__(
            model, [p for p in model.parameters() if p.shape[2:] == (3, 3)], _AVERAGING
        )

    def layers(self) -> Layers:
        return self.average.quantized()

    def fit(
        self, games: Sequence[Game], examples: Sequence[Examples], positions: int, rate: float,
        value_weight: float, random: np.random.Generator,
    ) -> dict[str, float]:  # fmt: skip
        """Train on about `positions` draws from each game's examples. Returns mean losses."""
        sizes = np.array([len(part.positions) for part in examples])
        losses = []
        for _ in range(max(positions // (2 * _HALF_BATCH), 1)):
            self.model.zero_grad()
            for board in random.choice(len(games), 2, p=sizes / sizes.sum()):
                policy, value = self._losses(_batch(games[board], examples[board], random))
                (policy + value_weight * value).backward()
                losses.append((policy.item(), value.item()))
            self.step([weight.grad for weight in self.model.parameters()], rate)
        return dict(zip(("loss/policy", "loss/value"), np.mean(losses, 0).tolist(), strict=True))

    def _losses(self, batch: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
        planes, legal, policies, values = (torch.from_numpy(a).to(self._device) for a in batch)
        with torch.autocast(self._device, torch.bfloat16, enabled=self._bfloat16):
            logits, guesses = self.model(planes)
        logs = functional.log_softmax(logits.masked_fill(~legal, -1e4), dim=1)
        return (
            functional.kl_div(logs, policies.float(), reduction="batchmean"),
            functional.huber_loss(guesses / _VALUE_SCALE, values / _VALUE_SCALE),
        )


def _batch(game: Game, examples: Examples, random: np.random.Generator) -> list[np.ndarray]:
    """Planes, legal moves, policies and values, each position under a random symmetry."""
    rows = random.integers(len(examples.positions), size=_HALF_BATCH)
    positions = examples.positions[rows]
    planes, legal = network_input(game, positions), require_engine(game)[0].legal(positions)
    images = np.array([range(legal.shape[1]), *game.symmetries().values()])
    turned = np.arange(len(rows))[:, None], images[random.integers(len(images), size=len(rows))]
    planes = planes.reshape(*legal.shape, -1)[turned].reshape(planes.shape)
    return [planes, legal[turned], examples.policies[rows][turned], examples.values[rows]]
