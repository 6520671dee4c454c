"""Fitting a network to labelled positions.

The convolutions learn by Muon (momentum, made orthogonal), which gets more from each position
than Adam does; on a CPU, positions are what cost. Players get a running average of the weights.
"""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...agents.networks import Layers, network_input, require_engine
from ...envs.core import Game
from .labelling import Examples
from .resnet import ResNet

_HALF_BATCH = 128
"""A step sees this many positions from each of two boards."""
_VALUE_SCALE = 3.0
"""The points of error past which the value's loss grows only linearly."""
_DECAY, _AVERAGING = 0.02, 0.02


def best_device() -> tuple[str, bool]:
    """Where to train, and whether that hardware has bfloat16, which is twice as fast."""
    if torch.cuda.is_available():
        return "cuda", torch.cuda.is_bf16_supported()
    return "cpu", getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


class Learner:
    """A model with its optimiser's state and its running average."""

    def __init__(self, model: ResNet) -> None:
        self._device, self._bfloat16 = best_device()
        self._model = model.to(self._device, memory_format=torch.channels_last)  # pyright: ignore
        self._average = copy.deepcopy(self._model)
        self._momenta = [torch.zeros_like(p) for p in self._model.parameters()]
        self._squares = [torch.zeros_like(p) for p in self._model.parameters()]
        self._steps = torch.zeros((), dtype=torch.int64)

    def layers(self) -> Layers:
        return self._average.quantized()

    def fit(
        self, games: Sequence[Game], examples: Sequence[Examples], positions: int, rate: float,
        value_weight: float, random: np.random.Generator,
    ) -> dict[str, float]:  # fmt: skip
        """Train on about `positions` draws from each game's examples. Returns mean losses."""
        sizes = np.array([len(part.positions) for part in examples])
        losses = []
        for _ in range(max(positions // (2 * _HALF_BATCH), 1)):
            self._model.zero_grad()
            for board in random.choice(len(games), 2, p=sizes / sizes.sum()):
                policy, value = self._losses(_batch(games[board], examples[board], random))
                (policy + value_weight * value).backward()
                losses.append((policy.item(), value.item()))
            self._step(rate)
        return dict(zip(("loss/policy", "loss/value"), np.mean(losses, 0).tolist(), strict=True))

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs to carry on, bit for bit."""
        return {name: tensor.numpy(force=True) for name, tensor in self._state().items()}

    @torch.no_grad()
    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, tensor in self._state().items():
            tensor.copy_(torch.from_numpy(arrays[name]))

    def _state(self) -> dict[str, Tensor]:
        tensors = [*self._model.parameters(), *self._average.parameters()]
        tensors += [*self._momenta, *self._squares, self._steps]
        return {f"learner_{number}": tensor for number, tensor in enumerate(tensors)}

    def _losses(self, batch: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
        planes, legal, policies, values = (torch.from_numpy(a).to(self._device) for a in batch)
        with torch.autocast(self._device, torch.bfloat16, enabled=self._bfloat16):
            logits, guesses = self._model(planes)
        logs = functional.log_softmax(logits.masked_fill(~legal, -1e4), dim=1)
        return (
            functional.kl_div(logs, policies.float(), reduction="batchmean"),
            functional.huber_loss(guesses / _VALUE_SCALE, values / _VALUE_SCALE),
        )

    @torch.no_grad()
    def _step(self, rate: float) -> None:
        steps = int(self._steps.add_(1))
        rate *= min(steps / 20, 1)
        for weight, average, momentum, square in zip(
            self._model.parameters(), self._average.parameters(), self._momenta, self._squares,
            strict=True,
        ):  # fmt: skip
            gradient = weight.grad
            assert gradient is not None
            momentum.lerp_(gradient, 0.1)
            if weight.shape[2:] == (3, 3):
                direction = _orthogonal(gradient.lerp(momentum, 0.9).flatten(1))
                weight.mul_(1 - rate * _DECAY).sub_(direction.view(weight.shape), alpha=rate)
            else:  # Biases and the head learn by Adam.
                square.lerp_(gradient.square(), 0.01)
                spread = (square / (1 - 0.99**steps)).sqrt_().add_(1e-8)
                weight.addcdiv_(momentum, spread, value=-0.2 * rate / (1 - 0.9**steps))
            average.lerp_(weight, max(_AVERAGING, 4 / (steps + 3)))


def _orthogonal(matrix: Tensor) -> Tensor:
    """Bring every singular value near 1, by five steps of Newton and Schulz."""
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        mix = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, mix, matrix, beta=3.4445)
    return matrix


def _batch(game: Game, examples: Examples, random: np.random.Generator) -> list[np.ndarray]:
    """Planes, legal moves, policies and values, each position under a random symmetry."""
    rows = random.integers(len(examples.positions), size=_HALF_BATCH)
    positions = examples.positions[rows]
    planes, legal = network_input(game, positions), require_engine(game)[0].legal(positions)
    images = np.array([range(legal.shape[1]), *game.symmetries().values()])
    turned = np.arange(len(rows))[:, None], images[random.integers(len(images), size=len(rows))]
    planes = planes.reshape(*legal.shape, -1)[turned].reshape(planes.shape)
    return [planes, legal[turned], examples.policies[rows][turned], examples.values[rows]]
