"""MaskablePPO's rollout buffer, without its copies of the observations.

An observation is a few kilobytes and the policy is 14 numbers, so moving memory is most of the
work. This gives the very same minibatches as the stock buffer, except for a last one of one row.
"""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples


class LeanBuffer(MaskableRolloutBuffer):
    def reset(self) -> None:
        if hasattr(self, "observations"):
            self.pos, self.full = 0, False  # Every entry is about to be overwritten.
        else:
            super().reset()

    def fill(self, steps: Any, values: torch.Tensor, log_odds: torch.Tensor) -> None:
        """A whole rollout at once, from its `Steps`. `values` has one step more."""
        self.reset()
        self.observations[:], self.action_masks[:] = steps.observations[:-1], steps.masks[:-1]
        self.actions[..., 0], self.rewards[:] = steps.actions, steps.rewards
        self.episode_starts[0], self.episode_starts[1:] = True, steps.ends[:-1]
        self.values[:], self.log_probs[:] = values[:-1].numpy(), log_odds.numpy()
        self.pos, self.full = self.buffer_size, True
        self.compute_returns_and_advantage(values[-1], steps.ends[-1])

    def get(self, batch_size: int | None = None) -> Generator[Any, None, None]:
        count = self.buffer_size * self.n_envs
        size = batch_size or count
        env, step = np.divmod(np.random.permutation(count), self.buffer_size)
        order = torch.from_numpy(step * self.n_envs + env)
        arrays = self.observations, self.actions, self.values, self.log_probs
        arrays += self.advantages, self.returns, self.action_masks
        observations, *rest = (torch.from_numpy(array).flatten(0, 1) for array in arrays)
        batch = torch.empty(size, observations.shape[1])
        for rows in order.split(size):
            if len(rows) == 1:
                continue  # MaskablePPO divides by the advantages' spread, which would be NaN.
            torch.index_select(observations, 0, rows, out=batch[: len(rows)])
            yield MaskableRolloutBufferSamples(batch[: len(rows)], *(each[rows] for each in rest))
