"""Fitting the convolutional network to labelled positions, by gradient descent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...agents.networks import Layers, network_input, require_engine
from ...envs.core import Game
from ..optimiser import Optimiser, best_device
from .labelling import Samples
from .resnet import ResNet

_BATCH_SIZE = 128
"""A minibatch has this many positions, all from one board."""
_BATCHES_PER_STEP = 2
"""Each step of the optimiser adds up the gradients of this many minibatches."""
_HUBER_POINTS = 3.0
"""Past this many points of error, the value's loss grows only linearly."""
_AVERAGING = 0.02
"""Each step moves the averaged weights this fraction of the way to the latest ones."""
_ILLEGAL_LOGIT = -1e4


class _Minibatch(NamedTuple):
    """The network's inputs and targets for some positions of one board."""

    planes: np.ndarray
    """These are the inputs, with the shape (positions, rows, columns, planes)."""
    legal: np.ndarray
    """This mask has the shape (positions, actions), as `policies` do."""
    policies: np.ndarray
    values: np.ndarray


class Learner(Optimiser[ResNet]):
    """A `ResNet` with its optimiser, on the best device that this machine has."""

    def __init__(self, model: ResNet) -> None:
        """Move the model to the device, and choose the Muon optimiser for its 3×3 convolutions."""
        self._device = best_device()
        model = model.to(self._device.name, memory_format=torch.channels_last)  # pyright: ignore
        convolutions = [weight for weight in model.parameters() if weight.shape[2:] == (3, 3)]
        super().__init__(model, convolutions, _AVERAGING)

    def layers(self) -> Layers:
        """Return the running average of the weights, quantized to the integers that play."""
        return self.average.quantized()

    def fit(
        self,
        games: Sequence[Game],
        samples: Sequence[Samples],
        *,
        draws: int,
        learning_rate: float,
        value_loss_weight: float,
        random: np.random.Generator,
    ) -> dict[str, float]:
        """Train on about `draws` positions drawn from the samples, and return the mean losses.

        `games` is the game on each board, and `samples` has an entry for each. A board is drawn in
        proportion to its number of positions. The loss is the policy's, plus `value_loss_weight`
        times the value's.
        """
        sizes = np.array([len(each.positions) for each in samples])
        policy_losses, value_losses = [], []
        for _ in range(max(draws // (_BATCHES_PER_STEP * _BATCH_SIZE), 1)):
            self.model.zero_grad()
            for board in random.choice(len(games), _BATCHES_PER_STEP, p=sizes / sizes.sum()):
                batch = _draw_minibatch(games[board], samples[board], random)
                policy_loss, value_loss = self._losses(batch)
                (policy_loss + value_loss_weight * value_loss).backward()
                policy_losses.append(policy_loss.item())
                value_losses.append(value_loss.item())
            self.step([weight.grad for weight in self.model.parameters()], learning_rate)
        return {
            "loss/policy": float(np.mean(policy_losses)),
            "loss/value": float(np.mean(value_losses)),
        }

    def _losses(self, batch: _Minibatch) -> tuple[Tensor, Tensor]:
        """Return the policy's Kullback-Leibler divergence, and the value's Huber loss."""
        device = self._device
        planes, legal, policies, values = (torch.from_numpy(a).to(device.name) for a in batch)
        with torch.autocast(device.name, torch.bfloat16, enabled=device.has_bfloat16):
            logits, predicted_values = self.model(planes)
        log_probs = functional.log_softmax(logits.masked_fill(~legal, _ILLEGAL_LOGIT), dim=1)
        return (
            functional.kl_div(log_probs, policies.float(), reduction="batchmean"),
            functional.huber_loss(predicted_values / _HUBER_POINTS, values / _HUBER_POINTS),
        )


def _draw_minibatch(game: Game, samples: Samples, random: np.random.Generator) -> _Minibatch:
    """Draw a minibatch with replacement, and apply a random board symmetry to each position."""
    engine, _ = require_engine(game)
    rows = random.integers(len(samples.positions), size=_BATCH_SIZE)
    positions = samples.positions[rows]
    planes, legal = network_input(game, positions), engine.legal(positions)
    # A symmetry is a permutation of the squares, and each square is one action.
    symmetries = np.array([range(legal.shape[1]), *game.symmetries().values()])
    permutations = symmetries[random.integers(len(symmetries), size=len(rows))]
    turned = np.arange(len(rows))[:, None], permutations
    return _Minibatch(
        planes=planes.reshape(*legal.shape, -1)[turned].reshape(planes.shape),
        legal=legal[turned],
        policies=samples.policies[rows][turned],
        values=samples.values[rows],
    )
