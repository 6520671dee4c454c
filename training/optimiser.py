"""How every network of ours learns.

Hidden layers learn by Muon (momentum, made orthogonal), which gets more from each position than
Adam does; on a CPU, positions are what cost. Players get a running average of the weights.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Model = TypeVar("Model", bound=nn.Module)
_DECAY = 0.02


def best_device() -> tuple[str, bool]:
    """Where to train, and whether that hardware has bfloat16, which is twice as fast.

    An older GPU can emulate bfloat16, but that is slower than float32.
    """
    if torch.cuda.is_available():
        return "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    return "cpu", cpu_has_bfloat16()


def cpu_has_bfloat16() -> bool:
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


class Optimiser(Generic[Model]):
    """A model with its optimiser's state and its running average.

    The `hidden` weights learn by Muon, worked out in `precision`, and the rest by Adam, at the
    part `adam` of the rate. Those decay only with `all_decay`.
    """

    def __init__(
        self, model: Model, hidden: Sequence[Tensor], averaging: float, adam: float = 0.2,
        all_decay: bool = False, precision: torch.dtype = torch.float32,
    ) -> None:  # fmt: skip
        self.model, self.average = model, copy.deepcopy(model)
        self._hidden, self._averaging, self._precision = set(hidden), averaging, precision
        self._momenta = [torch.zeros_like(p) for p in model.parameters()]
        self._squares = [torch.zeros_like(p) for p in model.parameters()]
        self._steps = torch.zeros((), dtype=torch.int64)
        self._adam, self._all_decay = adam, all_decay

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs to carry on, bit for bit."""
        return {name: tensor.numpy(force=True) for name, tensor in self._state().items()}

    @torch.no_grad()
    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, tensor in self._state().items():
            tensor.copy_(torch.from_numpy(arrays[name]))

    def _state(self) -> dict[str, Tensor]:
        tensors = [*self.model.parameters(), *self.average.parameters()]
        tensors += [*self._momenta, *self._squares, self._steps]
        return {f"learner_{number}": tensor for number, tensor in enumerate(tensors)}

    def step(
        self, gradients: Sequence[Tensor | None], rate: float, each: Callable[..., Any] = map
    ) -> None:
        """A parameter with no gradient stands still. `each` may be a thread pool's `map`."""
        steps = int(self._steps.add_(1))
        rate *= min(steps / 20, 1)

        @torch.no_grad()
        def move(
            weight: Tensor, average: Tensor, momentum: Tensor, square: Tensor, gradient: Any
        ) -> None:
            if gradient is None:
                return
            momentum.lerp_(gradient, 0.1)
            if weight in self._hidden:
                direction = _orthogonal(gradient.lerp(momentum, 0.9).flatten(1), self._precision)
                weight.mul_(1 - rate * _DECAY).sub_(direction.view(weight.shape), alpha=rate)
            else:
                if self._all_decay:
                    weight.mul_(1 - rate * _DECAY)
                square.lerp_(gradient.square(), 0.01)
                spread = (square / (1 - 0.99**steps)).sqrt_().add_(1e-8)
                weight.addcdiv_(momentum, spread, value=-self._adam * rate / (1 - 0.9**steps))
            average.lerp_(weight, max(self._averaging, 4 / (steps + 3)))

        weights = self.model.parameters(), self.average.parameters()
        list(each(move, *weights, self._momenta, self._squares, gradients))


def _orthogonal(matrix: Tensor, precision: torch.dtype) -> Tensor:
    """Bring every singular value near 1, by five steps of Newton and Schulz."""
    matrix = (matrix / (matrix.norm() + 1e-12)).to(precision)
    for _ in range(5):
        gram = matrix @ matrix.T
        mix = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, mix, matrix, beta=3.4445)
    return matrix.float()
