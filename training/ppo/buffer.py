"""MaskablePPO's rollout buffer, changed so that it does not copy the observations.

An observation is a few kilobytes and the policy is a few numbers, so moving memory is most of the
work. The minibatches are the same as the library's, except that one of a single row is skipped.
"""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from .sparring_env import Transitions


class LeanBuffer(MaskableRolloutBuffer):
    """A rollout buffer that allocates its arrays once, and can take a whole rollout at once."""

    def reset(self) -> None:
        """Empty the buffer. Its arrays are kept, since every entry is about to be overwritten."""
        if hasattr(self, "observations"):
            self.pos, self.full = 0, False
        else:
            super().reset()

    def fill(self, rollout: Transitions, values: torch.Tensor, log_probs: torch.Tensor) -> None:
        """Store a whole rollout, and compute its returns and advantages.

        `values` and `log_probs` are by (step, env). `values` has one step more, for the position in
        which the rollout stopped.
        """
        self.reset()
        self.observations[:], self.action_masks[:] = rollout.observations[:-1], rollout.masks[:-1]
        self.actions[..., 0], self.rewards[:] = rollout.actions, rollout.rewards
        self.episode_starts[0], self.episode_starts[1:] = True, rollout.dones[:-1]
        self.values[:], self.log_probs[:] = values[:-1].numpy(), log_probs.numpy()
        self.pos, self.full = self.buffer_size, True
        self.compute_returns_and_advantage(values[-1], rollout.dones[-1])

    def get(self, batch_size: int | None = None) -> Generator[Any, None, None]:
        """Yield the rollout in shuffled minibatches, or with no `batch_size`, all in one.

        Their observations share one tensor, so each minibatch is valid only until the next.
        """
        count = self.buffer_size * self.n_envs
        size = batch_size or count
        # The library shuffles rows that are ordered by env, and these are ordered by step.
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
