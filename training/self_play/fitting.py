"""Fitting the dense network to one generation's samples, by gradient descent.

The samples are cut into the same minibatches on every machine, and threads share those out. So the
weights don't depend on the number of cores, and a busy machine slows training only by its share.
The fitting runs on a GPU if there is one, and its rounding may then differ from run to run.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..optimiser import Map, Optimiser, best_device
from .model import DenseModel
from .playing import Samples
from .symmetry.tying import Ties

_SMALL_BATCH, _LARGE_BATCH = 512, 1024
"""A minibatch has one of these numbers of positions, all from one board."""
_MANY_DRAWS = 8192
"""A generation that trains on this many positions or more has large minibatches."""
_BATCHES_PER_STEP = 2
"""A step of the optimiser adds up this many minibatches."""
_MOST_NUMBERS = 4 << 20
"""A minibatch with more outputs and action inputs than this is worked out in slices."""
_ACTION_PADDING = 8
"""Each position's actions are padded to a multiple of this, so that torch meets few shapes."""
_ILLEGAL_LOGIT = -1e4
_DRIFT_LOSS_WEIGHT = 0.003
"""The loss that holds the logits' common offset near 0 has this weight."""
_DEVICE = best_device()

Gradients = Sequence[Tensor | None]
"""A gradient for each parameter of the model. It is None for the layers of another board."""


class _Minibatch(NamedTuple):
    """Some positions of one board."""

    board: int
    positions: np.ndarray
    """These are indices among the board's samples."""


class _Losses(NamedTuple):
    """The mean losses over some positions."""

    policy: Tensor
    """This is the policy's Kullback-Leibler divergence from its target, plus the drift's loss."""
    value: Tensor
    """This is the squared error in the value of the move that was played."""
    target_entropy: float
    """This is the entropy of the target policy, in nats. It is only logged."""


def dense_optimiser(model: DenseModel) -> Optimiser[DenseModel]:
    """Return an optimiser with Muon for the input and hidden weights, and Adam for the rest.

    The model is moved to the device that it will be trained on.
    """
    model.to(_DEVICE.name)
    return Optimiser(
        model,
        muon_weights=[layer.get_parameter("weight") for layer in (*model.stems, *model.tower)],
        averaging=0.1,
        adam_rate_factor=0.04,
        decay_adam_weights=True,
        muon_precision=_precision(),
        muon_iterations=3,
    )


def _precision() -> torch.dtype:
    """Return the type to compute in: bfloat16 if the device has it, or else float32."""
    return torch.bfloat16 if _DEVICE.has_bfloat16 else torch.float32


def fit_samples(
    optimiser: Optimiser[DenseModel],
    ties: Ties | None,
    samples: Sequence[Samples],
    draws: Sequence[float],
    learning_rate: float,
    value_weight: float,
    random: np.random.Generator,
    parallel_map: Map,
) -> dict[str, float]:
    """Train the optimiser's model, keeping any `ties`, and return its mean losses.

    For each of the model's stems, so many `draws` of a position are made from its `samples`.
    The values' loss counts `value_weight` times. `parallel_map` is a `map` that may use threads.
    """
    model = optimiser.model
    first_actions = [np.cumsum(each.legal_counts) - each.legal_counts for each in samples]

    def gradients_of(batch: _Minibatch) -> tuple[Gradients, np.ndarray]:
        """Return one minibatch's gradients, and its `_Losses` as three numbers."""
        board, weights = batch.board, list(model.parameters())
        slices = _split_to_fit_memory(samples[board], batch.positions)
        total: Gradients = [None] * len(weights)
        total_losses = np.zeros(len(_Losses._fields))
        for positions in slices:
            losses = _losses(model, board, samples[board], first_actions[board], positions)
            loss = (losses.policy + value_weight * losses.value) / len(slices)
            total = _add_gradients([total, torch.autograd.grad(loss, weights, allow_unused=True)])
            total_losses += losses.policy.item(), losses.value.item(), losses.target_entropy
        return total, total_losses / len(slices)

    # Cut each board's samples into minibatches, and shuffle the boards together.
    size = _LARGE_BATCH if sum(draws) >= _MANY_DRAWS else _SMALL_BATCH
    batches = [
        _Minibatch(board, positions)
        for board, board_samples in enumerate(samples)
        for positions in _draw_minibatches(board_samples, draws[board], size, random)
    ]
    if len(samples) > 1:
        batches = [batches[index] for index in random.permutation(len(batches))]

    # Each step of the optimiser adds up a few minibatches, which threads work out side by side.
    all_losses = []
    for first in range(0, len(batches), _BATCHES_PER_STEP):
        results = parallel_map(gradients_of, batches[first : first + _BATCHES_PER_STEP])
        gradients, losses = zip(*results, strict=True)
        total = _add_gradients(gradients)
        if ties:
            total = list(parallel_map(ties.shared, model.parameters(), total))
        optimiser.step(total, learning_rate, parallel_map)
        all_losses += losses
    if ties:
        ties.tie()  # Rounding lets tied weights drift apart.
    policy_loss, value_loss, entropy = np.mean(all_losses, axis=0).tolist()
    return {"loss/policy": policy_loss, "loss/value": value_loss, "entropy": entropy}


def _draw_minibatches(
    samples: Samples, draws: float, size: int, random: np.random.Generator
) -> np.ndarray:
    """Return about `draws` shuffled indices of positions, with a row for each batch of this `size`.

    All minibatches have one size, since torch compiles and keeps a routine for each shape it meets.
    """
    order = np.argsort(samples.sort_keys)
    passes = [random.permutation(order) for _ in range(math.ceil(draws / len(order)))]
    return np.resize(np.concatenate(passes), (max(round(draws / size), 1), size))


def _split_to_fit_memory(samples: Samples, positions: np.ndarray) -> list[np.ndarray]:
    """Split a minibatch's indices, `positions`, into equal slices that fit in `_MOST_NUMBERS`."""
    numbers_per_action = 2 + samples.action_inputs.shape[1]  # A logit, a value and its inputs.
    numbers = len(positions) * int(samples.legal_counts[positions].max()) * numbers_per_action
    halvings = math.ceil(math.log2(max(numbers / _MOST_NUMBERS, 1)))
    return np.split(positions, min(2**halvings, len(positions)))


def _add_gradients(terms: Sequence[Gradients]) -> Gradients:
    """Add up several sets of gradients, parameter by parameter. None stays if all are None."""
    totals = []
    for gradients in zip(*terms, strict=True):
        known = [gradient for gradient in gradients if gradient is not None]
        totals.append(sum(known[1:], known[0]) if known else None)
    return totals


def _on_device(array: np.ndarray) -> Tensor:
    """Return an array as a tensor on the device that trains."""
    return torch.from_numpy(array).to(_DEVICE.name)


def _losses(
    model: DenseModel,
    board: int,
    samples: Samples,
    first_actions: np.ndarray,
    positions: np.ndarray,
) -> _Losses:
    """Run the model on some positions of the board with this index, and return its losses.

    `positions` are indices into `samples`. `first_actions` gives, for every position in `samples`,
    the index of its first action in the arrays that have an entry for each action.
    """
    # Pad every position's actions to one length, by repeating its first.
    legal_counts = samples.legal_counts[positions]
    slots = np.arange(math.ceil(legal_counts.max() / _ACTION_PADDING) * _ACTION_PADDING)
    is_legal = slots < legal_counts[:, None]
    actions = first_actions[positions, None] + slots * is_legal

    precision = _precision()
    inputs = _on_device(samples.inputs[positions]).to(precision)
    head_rows = _on_device(samples.head_rows[actions])
    action_inputs = _on_device(samples.action_inputs[actions]).to(precision)
    with torch.autocast(_DEVICE.name, precision, enabled=precision != torch.float32):
        logits, values = model(board, inputs, head_rows, action_inputs)

    # The policy learns its target. Nothing else holds the logits' common offset, which would drift
    # until rounding drowned their differences.
    targets = _on_device(samples.target_policy[actions] * is_legal)
    logits = logits.masked_fill(_on_device(~is_legal), _ILLEGAL_LOGIT)
    log_probs = logits.log_softmax(1)
    drift_loss = _DRIFT_LOSS_WEIGHT * (logits[:, 0] - log_probs[:, 0]).square().mean()
    target_entropy = -torch.xlogy(targets, targets).sum().item() / len(positions)

    # Only the move that was played has a return to learn from.
    played_values = values.gather(1, _on_device(samples.played[positions, None]))[:, 0]
    value_loss = (played_values - _on_device(samples.returns[positions])).square().mean()

    cross_entropy = -(targets * log_probs).sum() / len(positions)
    return _Losses(cross_entropy - target_entropy + drift_loss, value_loss, target_entropy)
