"""The optimiser that trains every network: Muon for the hidden layers, and Adam for the rest.

Muon makes each weight matrix's momentum orthogonal before it takes a step. It learns more from each
position than Adam does, and on a CPU it is the positions that cost the time. The players that a
trainer writes get a running average of the weights.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Model = TypeVar("Model", bound=nn.Module)
Map = Callable[..., Any]
"""The built-in `map`, or the `map` of a thread pool."""

_WEIGHT_DECAY = 0.02
_WARMUP_STEPS = 20
"""The learning rate rises in a straight line over this many first steps."""
_MOMENTUM_KEPT, _MOMENTUM_NEW = 0.9, 0.1
"""The running mean of the gradient mixes its old value and the new gradient in these parts."""
_SQUARE_KEPT, _SQUARE_NEW = 0.99, 0.01
"""Adam's running mean of the squared gradient mixes old and new in these parts."""
_ADAM_EPSILON = 1e-8
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
"""A Newton-Schulz step maps each singular value s to a·s + b·s³ + c·s⁵, with these a, b and c."""


class Device(NamedTuple):
    """The hardware that a network is trained on."""

    name: str
    """This is torch's name for the device: "cuda" or "cpu"."""
    has_bfloat16: bool
    """Hardware with bfloat16 trains about twice as fast in it as in float32."""


def best_device() -> Device:
    """Return a GPU if torch finds one, and otherwise the CPU.

    `has_bfloat16` is false for an older GPU that only emulates it, which is slower than float32.
    """
    if torch.cuda.is_available():
        return Device("cuda", torch.cuda.is_bf16_supported(including_emulation=False))
    return Device("cpu", cpu_has_bfloat16())


def cpu_has_bfloat16() -> bool:
    """Return whether this processor has instructions for bfloat16."""
    return getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


class Optimiser(Generic[Model]):
    """A `model`, the state of its optimiser, and a copy called `average` with averaged weights."""

    def __init__(
        self,
        model: Model,
        muon_weights: Sequence[Tensor],
        averaging: float,
        adam_rate_factor: float = 0.2,
        decay_adam_weights: bool = False,
        muon_precision: torch.dtype = torch.float32,
        muon_iterations: int = 5,
    ) -> None:
        """Prepare to train `muon_weights` by Muon, and the model's other parameters by Adam.

        Each step moves the running average this fraction, `averaging`, of the way to the model.
        Adam's learning rate is `adam_rate_factor` times Muon's, and its parameters get weight decay
        only with `decay_adam_weights`. Muon orthogonalises in the type `muon_precision`, by so many
        `muon_iterations`.
        """
        self.model, self.average = model, copy.deepcopy(model)
        self._muon_weights, self._muon_precision = set(muon_weights), muon_precision
        self._muon_iterations = muon_iterations
        self._adam_rate_factor, self._decay_adam_weights = adam_rate_factor, decay_adam_weights
        self._averaging = averaging
        self._momenta = [torch.zeros_like(weight) for weight in model.parameters()]
        self._mean_squares = [torch.zeros_like(weight) for weight in model.parameters()]
        self._steps = torch.zeros((), dtype=torch.int64)

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the whole state as named arrays, from which `restore` carries on bit for bit."""
        return {name: tensor.numpy(force=True) for name, tensor in self._state().items()}

    @torch.no_grad()
    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Load the state that `arrays` returned, for a model of the same shape."""
        for name, tensor in self._state().items():
            tensor.copy_(torch.from_numpy(arrays[name]))

    def _state(self) -> dict[str, Tensor]:
        """Return every tensor of the state, under the name that it has in a checkpoint."""
        tensors = [*self.model.parameters(), *self.average.parameters()]
        tensors += [*self._momenta, *self._mean_squares, self._steps]
        return {f"learner_{number}": tensor for number, tensor in enumerate(tensors)}

    def step(
        self, gradients: Sequence[Tensor | None], learning_rate: float, parallel_map: Map = map
    ) -> None:
        """Update every parameter from its gradient, and move the running average towards it.

        `gradients` are in the order of `model.parameters()`, and one of None leaves its parameter
        as it is. The first steps warm up to `learning_rate`. `parallel_map` may run updates on
        threads.
        """
        steps = int(self._steps.add_(1))
        rate = learning_rate * min(steps / _WARMUP_STEPS, 1)
        # At first the average follows closely, so that it soon forgets the random initial weights.
        averaging = max(self._averaging, 4 / (steps + 3))

        @torch.no_grad()
        def update(
            weight: Tensor, average: Tensor, momentum: Tensor, mean_square: Tensor, gradient: Any
        ) -> None:
            """Update one parameter in place, along with its state and its running average."""
            if gradient is None:
                return
            momentum.lerp_(gradient, _MOMENTUM_NEW)
            if weight in self._muon_weights:
                # Muon steps along Nesterov's momentum, made orthogonal.
                nesterov = gradient.lerp(momentum, _MOMENTUM_KEPT).flatten(1)
                direction = _orthogonalise(nesterov, self._muon_precision, self._muon_iterations)
                weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction.view_as(weight), alpha=rate)
            else:
                # Adam divides the momentum by the gradient's root mean square, both debiased.
                if self._decay_adam_weights:
                    weight.mul_(1 - rate * _WEIGHT_DECAY)
                mean_square.lerp_(gradient.square(), _SQUARE_NEW)
                scale = (mean_square / (1 - _SQUARE_KEPT**steps)).sqrt_().add_(_ADAM_EPSILON)
                step_size = self._adam_rate_factor * rate / (1 - _MOMENTUM_KEPT**steps)
                weight.addcdiv_(momentum, scale, value=-step_size)
            average.lerp_(weight, averaging)

        weights, averages = self.model.parameters(), self.average.parameters()
        list(parallel_map(update, weights, averages, self._momenta, self._mean_squares, gradients))


def _orthogonalise(matrix: Tensor, precision: torch.dtype, iterations: int) -> Tensor:
    """Return the matrix with every singular value brought near 1, by Newton-Schulz iteration."""
    linear, cubic, quintic = _NEWTON_SCHULZ
    matrix = (matrix / (matrix.norm() + 1e-12)).to(precision)
    for _ in range(iterations):
        gram = matrix @ matrix.T
        higher_terms = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, higher_terms, matrix, beta=linear)
    return matrix.float()
