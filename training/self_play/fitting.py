"""Fitting the dense network to a generation's lessons.

A batch is cut into the same parts on every machine, and threads share those out. So the weights
don't depend on the number of cores, and a busy machine slows training only by its share.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..optimiser import Optimiser, cpu_has_bfloat16
from .model import DenseModel
from .self_play import Lessons

_PART = 512
"""Positions."""
_MOST_NUMBERS = 4 << 20
"""The outputs and action inputs that are worked out at once. A wider part is taken in slices."""
_DRIFT_WEIGHT = 0.003
_VALUE_WEIGHT = 30
"""The values are what is learned from the game. The policy only has to follow them."""


def dense_optimiser(model: DenseModel) -> Optimiser[DenseModel]:
    hidden = [layer.get_parameter("weight") for layer in (*model.stems, *model.tower)]
    return Optimiser(
        model, hidden, averaging=0.1, adam=0.07, all_decay=True, precision=_precision()
    )


def _precision() -> torch.dtype:
    return torch.bfloat16 if cpu_has_bfloat16() else torch.float32


def fit_lessons(
    optimiser: Optimiser[DenseModel], boards: Sequence[Lessons], reuse: float, rate: float,
    random: np.random.Generator, each: Callable[..., Any],
) -> dict[str, float]:  # fmt: skip
    """Go through every position about `reuse` times. `each` is a `map`. Returns the mean losses."""
    starts = [np.cumsum(lessons.choices) - lessons.choices for lessons in boards]
    parts = [(n, picks) for n, each in enumerate(boards) for picks in _parts(each, reuse, random)]
    if len(boards) > 1:
        parts = [parts[index] for index in random.permutation(len(parts))]

    def gradients(part: tuple[int, np.ndarray]) -> tuple[Sequence[Tensor | None], list[float]]:
        board, picks = part
        model, lessons = optimiser.model, boards[board]
        weights, slices = [*model.parameters()], _slices(lessons, picks)
        total: list[Tensor | None] = [None] * len(weights)
        figures = np.zeros(3)
        for some in slices:
            policy, value, entropy = _losses(model, board, lessons, starts[board], some)
            loss = (policy + _VALUE_WEIGHT * value) / len(slices)
            found = torch.autograd.grad(loss, weights, allow_unused=True)
            total = [*map(_total, zip(total, found, strict=True))]
            figures += policy.item(), value.item(), entropy
        return total, (figures / len(slices)).tolist()

    losses, step = [], 4 if len(parts) >= 16 else 2
    for first in range(0, len(parts), step):
        found, figures = zip(*each(gradients, parts[first : first + step]), strict=True)
        optimiser.step([_total(each) for each in zip(*found, strict=True)], rate, each)
        losses += figures
    names = "loss/policy", "loss/value", "entropy"
    return dict(zip(names, np.mean(losses, axis=0).tolist(), strict=True))


def _parts(lessons: Lessons, reuse: float, random: np.random.Generator) -> np.ndarray:
    """All of one size, since torch compiles and keeps a routine for each shape that it meets."""
    order = np.argsort(lessons.order)
    passes = np.concatenate([random.permutation(order) for _ in range(math.ceil(reuse))])
    return np.resize(passes, (max(round(reuse * len(order) / _PART), 1), _PART))


def _slices(lessons: Lessons, picks: np.ndarray) -> list[np.ndarray]:
    """A part in slices of one size, which is a power of two, that fit in `_MOST_NUMBERS`."""
    per_action = 2 + lessons.action_inputs.shape[1]
    needed = len(picks) * int(lessons.choices[picks].max()) * per_action / _MOST_NUMBERS
    return np.split(picks, min(2 ** math.ceil(math.log2(max(needed, 1))), len(picks)))


def _total(gradients: Sequence[Tensor | None]) -> Tensor | None:
    known = [gradient for gradient in gradients if gradient is not None]
    return sum(known[1:], known[0]) if known else None


def _losses(
    model: DenseModel, board: int, lessons: Lessons, starts: np.ndarray, picks: np.ndarray
) -> tuple[Tensor, Tensor, float]:
    choices = lessons.choices[picks]
    places = np.arange(-(-choices.max() // 8) * 8)
    legal = places < choices[:, None]
    actions = starts[picks, None] + places * legal
    arrays = lessons.inputs[picks], lessons.rows[actions], lessons.action_inputs[actions]
    inputs, rows, action_inputs = map(torch.from_numpy, arrays)
    precision = _precision()
    with torch.autocast("cpu", precision, enabled=precision != torch.float32):
        out = model(board, inputs.to(precision), rows, action_inputs.to(precision))
    targets = torch.from_numpy(lessons.targets[actions] * legal)
    logits = out[..., 0].masked_fill(torch.from_numpy(~legal), -1e4)
    logs = logits.log_softmax(1)
    # Nothing else holds the logits' common part, which would drift until rounding drowns the rest.
    drift = _DRIFT_WEIGHT * (logits[:, 0] - logs[:, 0]).square().mean()
    entropy = -torch.xlogy(targets, targets).sum().item() / len(picks)
    guesses = out[..., 1].gather(1, torch.from_numpy(lessons.played[picks, None]))[:, 0]
    value = (guesses - torch.from_numpy(lessons.returns[picks])).square().mean()
    return -(targets * logs).sum() / len(picks) - entropy + drift, value, entropy
