"""The actor and critic that PPO trains. The actor is a table: one weight for each feature."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import nn

_ILLEGAL_LOGIT = -1e8


def summary_size(features: int) -> int:
    """Return the number of the critic's inputs, in a game with this many features.

    They are each feature's mean and its maximum over the legal moves, and then the number of legal
    moves, the learner's lead and its seat.
    """
    return 2 * features + 3


class TablePolicy(MaskableActorCriticPolicy):
    """A linear actor whose weights all moves share, and a small dense network as the critic.

    An observation is a flat row: the actor's (features × actions) numbers, and then the critic's
    summary. The actor's parameter, `head`, is in logits for one standard deviation of each feature,
    so that one learning rate suits features of any size.
    """

    def __init__(
        self, *args: Any, spreads: np.ndarray, critic_rate_factor: float, **kwargs: Any
    ) -> None:
        """Take the library's arguments, and `spreads`, which is each feature's standard deviation.

        The critic's learning rate is `critic_rate_factor` times the actor's.
        """
        self._spreads, self._critic_rate_factor = spreads, critic_rate_factor
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Any) -> None:
        """Make the actor, the critic and their optimiser, in place of the library's networks."""
        self._inverse_spreads = torch.tensor(1 / self._spreads, dtype=torch.float32)
        self.head = nn.Parameter(torch.zeros(len(self._spreads)))
        self._summary_size = summary_size(len(self._spreads))
        self.critic = nn.Sequential(
            nn.Linear(self._summary_size, 64),
            nn.ReLU(),
            nn.Linear(64, 32),
            nn.ReLU(),
            nn.Linear(32, 1),
        )
        groups = [{"params": [self.head]}, {"params": self.critic.parameters()}]
        self.optimizer = torch.optim.Adam(groups, lr=lr_schedule(1), eps=1e-6)

    def set_learning_rate(self, rate: float) -> None:
        """Set the actor's learning rate, and the critic's in proportion."""
        actor, critic = self.optimizer.param_groups
        actor["lr"], critic["lr"] = rate, rate * self._critic_rate_factor

    def weights(self) -> torch.Tensor:
        """Return the actor as a table's weights, in logits for one unit of each feature."""
        return self.head * self._inverse_spreads

    def logits(self, obs: Any, action_masks: Any = None) -> torch.Tensor:
        """Return the logits by (observation, action). An illegal action's is hugely negative."""
        features = obs[:, : -self._summary_size].unflatten(1, (len(self._spreads), -1))
        logits = (self.weights().expand(len(obs), 1, -1) @ features).squeeze(1)
        if action_masks is None:
            return logits
        return torch.where(torch.as_tensor(action_masks).bool(), logits, _ILLEGAL_LOGIT)

    def predict_values(self, obs: Any) -> torch.Tensor:
        """Return the critic's estimate of the learner's rewards to come, as (observations, 1)."""
        return self.critic(obs[:, -self._summary_size :])

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        """Return the actor's distribution over the actions, in the library's own form."""
        return self.action_dist.proba_distribution(self.logits(obs, action_masks))

    # The next two avoid torch.distributions, whose checks and copies cost more than the model.

    def forward(self, obs: Any, deterministic: bool = False, action_masks: Any = None) -> Any:
        """Return (actions, values, the actions' log-probabilities) for a batch of observations.

        Actions are sampled, or if `deterministic` are the likeliest.
        """
        log_probs = self.logits(obs, action_masks).log_softmax(1)
        if deterministic:
            actions = log_probs.argmax(1)
        else:
            cumulative = log_probs.softmax(1).cumsum(1)
            # The draw is in (0, total], so that it never lands on an action of probability 0.
            drawn = (1 - torch.rand(len(obs), 1)) * cumulative[:, -1:]
            actions = (cumulative < drawn).sum(1)
        return actions, self.predict_values(obs), log_probs.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Any, actions: torch.Tensor, action_masks: Any = None) -> Any:
        """Return the values, the log-probabilities of `actions`, and the policy's entropies."""
        logits = self.logits(obs, action_masks)
        log_probs = logits.log_softmax(1)
        entropy = -(logits.softmax(1) * log_probs).sum(1)
        return self.predict_values(obs), log_probs.gather(1, actions[:, None])[:, 0], entropy
