"""PPO on a weights table, against a sparring partner and the learner's earlier selves.

A round is one rollout and one update. It starts new games and reseeds every generator from
the run's seed and its own number. So the weights and the optimizer are all the state there is,
and a resumed run ends exactly where an unbroken one does.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from ...agents.tables import Table, l1_norm, rescaled
from ...envs.core import Game, derive
from ...evaluation.running import Arena
from ..scales import measure_scales
from .buffer import LeanBuffer
from .policy import TablePolicy
from .settings import HardSettings, usual_steps
from .sparring_env import Sparring

_WARM_LOGITS = 6.0
"""A warm start is scaled to about this gap between moves: near its argmax, but still exploring."""


class _PPO(MaskablePPO):
    playing: tuple[Callable[..., Any], int]
    """A pool's `submit`, and the jobs to cut a rollout into."""

    @torch.no_grad()
    def collect_rollouts(
        self, env: Any, callback: Any, rollout_buffer: Any, *args: Any, **more: Any
    ) -> bool:
        """Without an engine, the games cost the most, and so are played on every core."""
        if env.games[0].engine:
            return super().collect_rollouts(env, callback, rollout_buffer, *args, **more)
        policy: Any = self.policy
        chances = torch.stack([1 - torch.rand(self.n_envs) for _ in range(self.n_steps)]).numpy()
        steps = env.rollout(policy.weights().numpy(), chances, *self.playing)
        seen, actions = torch.from_numpy(steps.observations), torch.from_numpy(steps.actions)
        logits = policy.logits(seen[:-1].flatten(0, 1), steps.masks[:-1].reshape(-1, env.width))
        odds = logits.log_softmax(1).gather(1, actions.view(-1, 1)).view(actions.shape)
        values = torch.stack([policy.predict_values(step)[:, 0] for step in seen])
        rollout_buffer.fill(steps, values, odds)
        self.num_timesteps += actions.numel()
        return True

    def _update_learning_rate(self, optimizers: Any) -> None:
        """The trainer sets the rates, since the weights and the critic each have their own."""

    def _update_info_buffer(self, infos: Any, dones: Any = None) -> None:
        """There are no episode statistics to gather, and looking costs a loop over every env."""


class HardTrainer:
    def __init__(
        self, games: Sequence[Game], partner: Table, settings: HardSettings, start: Table | None
    ) -> None:
        torch.set_num_threads(1)  # Results change with the thread count.
        self.games, self.partner, self.settings = games, partner, settings
        self.features, scales = games[0].features, measure_scales(games)
        compiled = games[0].engine is not None
        envs = settings.envs or math.ceil((640 if compiled else 32) / len(games))
        # A rollout spans one game of a fixed length, or several that vary.
        rollout = math.ceil(scales.plies / 2) if compiled else max(64, math.ceil(2 * scales.plies))
        bonus = settings.win_bonus if games[0].has_score else 1.0
        self.env = Sparring(games, scales, envs, settings.opening_plies, bonus)
        self.round_steps = rollout * self.env.num_envs
        steps = settings.steps or usual_steps(compiled)
        self.rounds = math.ceil(steps / self.round_steps)
        self.model = _PPO(
            TablePolicy,
            self.env,
            n_steps=rollout,
            batch_size=max(2, math.ceil(self.round_steps / settings.minibatches)),
            n_epochs=settings.epochs,
            rollout_buffer_class=LeanBuffer,
            gamma=1.0,
            gae_lambda=settings.gae_lambda,
            ent_coef=settings.entropy,
            # Clipping covers actor and critic together: a tight one lets the critic stall both.
            max_grad_norm=10.0,
            policy_kwargs={
                "spreads": scales.spreads,
                "critic_rate": settings.critic_learning_rate / settings.learning_rate,
            },
            seed=derive(settings.seed, "start") % 2**32,
            device="cpu",
        )
        self.model.set_logger(Logger(None, []))
        self.policy: Any = self.model.policy
        if start is not None:
            weights = start.on("").weights
            head = np.array([weights.get(name, 0) for name in self.features]) * scales.spreads
            head *= _WARM_LOGITS / (np.linalg.norm(head) or 1)
            self.policy.head.data = torch.tensor(head, dtype=torch.float32)
        self.history: list[list[float]] = []
        """The policy's raw weights after each round."""

    def table(self, weights: Sequence[float]) -> Table:
        """Raw weights as a table, at the partner's L1 norm."""
        named = dict(zip(self.features, weights, strict=True))
        return Table(self.games[0].name, rescaled(named, l1_norm(self.partner.weights) or 1.0), 0)

    def opponents(self) -> list[Table]:
        """The pool, with each member as often as it should be met."""
        share, size = self.settings.self_play, self.settings.pool
        if not self.history or not share:
            return [self.partner]
        picks = np.linspace(len(self.history) - 1, 0, size, endpoint=False).round().astype(int)
        selves = [self.table(self.history[pick]) for pick in picks]
        return selves + [self.partner] * math.ceil(size * (1 - share) / max(share, 0.05))

    def play_round(self, arena: Arena | None = None) -> dict[str, float]:
        """Train for one round, and return PPO's own figures."""
        number, settings = len(self.history), self.settings
        seed = derive(settings.seed, f"round {number}")
        self.model.set_random_seed(seed % 2**32)
        self.model.playing = (arena.pool().submit, arena.workers) if arena else (lambda job: job, 1)
        self.env.begin(self.opponents(), seed)
        self.policy.set_rate(settings.learning_rate / (1 + number / settings.halving_rounds))
        self.model.learn(self.round_steps, log_interval=None)  # pyright: ignore[reportArgumentType]
        self.history.append(self.policy.weights().tolist())
        figures = self.model.logger.name_to_value
        return {name: float(value) for name, value in figures.items() if name != "train/n_updates"}

    def arrays(self) -> dict[str, np.ndarray]:
        """All that `restore` needs."""
        arrays = {f"policy/{name}": value for name, value in self.policy.state_dict().items()}
        for index, moments in self.policy.optimizer.state_dict()["state"].items():
            arrays |= {f"adam/{index}/{name}": value for name, value in moments.items()}
        return {name: value.numpy() for name, value in arrays.items()} | {
            "history": np.array(self.history)
        }

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        policy, optimizer = {}, self.policy.optimizer.state_dict()
        for key, value in arrays.items():
            match key.split("/"):
                case ["policy", name]:
                    policy[name] = torch.tensor(value)
                case ["adam", index, name]:
                    optimizer["state"].setdefault(int(index), {})[name] = torch.tensor(value)
        self.policy.load_state_dict(policy)
        self.policy.optimizer.load_state_dict(optimizer)
        self.history = arrays["history"].tolist()
