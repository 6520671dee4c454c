"""The policy that PPO trains: one weight per feature, shared by every action."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import nn

_MASKED = -1e8


def summary_size(features: int) -> int:
    """The critic's input: each feature's mean and maximum, the choices, the lead and the seat."""
    return 2 * features + 3


class TablePolicy(MaskableActorCriticPolicy):
    """An observation is (features × actions) numbers for the actor, then the critic's summary."""

    def __init__(self, *args: Any, spreads: np.ndarray, critic_rate: float, **kwargs: Any) -> None:
        self._spreads, self._critic_rate = spreads, critic_rate
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Any) -> None:
        # This replaces the stock head, which has weights per action, before the optimizer is made.
        self.gains = torch.tensor(1 / self._spreads, dtype=torch.float32)
        self.head = nn.Parameter(torch.zeros(len(self.gains)))
        self._summary = summary_size(len(self.gains))
        self.critic = nn.Sequential(
            nn.Linear(self._summary, 64), nn.ReLU(), nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 1)
        )
        groups = [{"params": [self.head]}, {"params": self.critic.parameters()}]
        self.optimizer = torch.optim.Adam(groups, lr=lr_schedule(1), eps=1e-6)

    def set_rate(self, rate: float) -> None:
        actor, critic = self.optimizer.param_groups
        actor["lr"], critic["lr"] = rate, rate * self._critic_rate

    def weights(self) -> torch.Tensor:
        """Logits per unit of each feature."""
        return self.head * self.gains

    def logits(self, obs: Any, action_masks: Any = None) -> torch.Tensor:
        features = obs[:, : -self._summary].unflatten(1, (len(self.gains), -1))
        logits = (self.weights().expand(len(obs), 1, -1) @ features).squeeze(1)
        if action_masks is None:
            return logits
        return torch.where(torch.as_tensor(action_masks).bool(), logits, _MASKED)

    def predict_values(self, obs: Any) -> torch.Tensor:
        return self.critic(obs[:, -self._summary :])

    def get_distribution(self, obs: Any, action_masks: Any = None) -> Any:
        return self.action_dist.proba_distribution(self.logits(obs, action_masks))

    # The next two skip torch.distributions, whose checks and copies cost more than the model.

    def forward(self, obs: Any, deterministic: bool = False, action_masks: Any = None) -> Any:
        log_odds = self.logits(obs, action_masks).log_softmax(1)
        if deterministic:
            actions = log_odds.argmax(1)
        else:
            running = log_odds.softmax(1).cumsum(1)
            # In (0, total], so that it never lands on an action of probability 0.
            drawn = (1 - torch.rand(len(obs), 1)) * running[:, -1:]
            actions = (running < drawn).sum(1)
        return actions, self.predict_values(obs), log_odds.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(self, obs: Any, actions: torch.Tensor, action_masks: Any = None) -> Any:
        logits = self.logits(obs, action_masks)
        log_odds = logits.log_softmax(1)
        entropy = -(logits.softmax(1) * log_odds).sum(1)
        return self.predict_values(obs), log_odds.gather(1, actions[:, None])[:, 0], entropy
