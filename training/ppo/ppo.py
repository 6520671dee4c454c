"""PPO on a weights table, against a sparring partner and the learner's earlier selves.

A round is one rollout and one update, which Stable-Baselines3's MaskablePPO carries out. Each round
starts new games, and reseeds every generator from the run's seed and the round's number. So the
weights and the optimiser are all the state there is, and a resumed run ends exactly where an
unbroken one does.
"""

import math
from collections.abc import Sequence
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
from .settings import HardSettings, default_envs, default_steps
from .sparring_env import SparringEnv

_WARM_START_LOGITS = 6.0
"""A warm start is scaled to about this gap between moves: near its argmax, but still exploring."""
_SHORTEST_ROLLOUT = 64
"""In a game with no engine, a rollout has at least this many of the learner's moves in each env."""
_LEAST_SELF_PLAY = 0.05
"""A smaller `self_play` counts as about this much, which keeps the list of opponents short."""
_LIBRARY_SEEDS = 2**32
"""Stable-Baselines3 takes seeds below this."""


class _PPO(MaskablePPO):
    """MaskablePPO that can play its rollouts in worker processes, and keeps no episode records."""

    arena: Arena | None = None
    """Rollouts of a game with no engine are played here, or with None, in this process."""

    @torch.no_grad()
    def collect_rollouts(
        self, env: Any, callback: Any, rollout_buffer: Any, *args: Any, **more: Any
    ) -> bool:
        """Play one rollout with the present policy into `rollout_buffer`. Return True to go on.

        A game with an engine, or compiled rules, is stepped by the library's own loop. In any
        other, the rules take most of the time, so workers play the whole rollout, and the policy
        evaluates it afterwards.
        """
        if env.games[0].engine:
            return super().collect_rollouts(env, callback, rollout_buffer, *args, **more)
        policy: Any = self.policy
        uniforms = torch.stack([1 - torch.rand(self.n_envs) for _ in range(self.n_steps)]).numpy()
        rollout = env.play_rollout(policy.weights().numpy(), uniforms, self.arena)

        observations = torch.from_numpy(rollout.observations)
        actions = torch.from_numpy(rollout.actions)
        masks = rollout.masks[:-1].reshape(-1, env.action_slots)
        logits = policy.logits(observations[:-1].flatten(0, 1), masks)
        log_probs = logits.log_softmax(1).gather(1, actions.view(-1, 1)).view(actions.shape)
        values = torch.stack([policy.predict_values(step)[:, 0] for step in observations])
        rollout_buffer.fill(rollout, values, log_probs)
        self.num_timesteps += actions.numel()
        return True

    def _update_learning_rate(self, optimizers: Any) -> None:
        """Do nothing, since `HardTrainer` gives the actor and the critic rates of their own."""

    def _update_info_buffer(self, infos: Any, dones: Any = None) -> None:
        """Do nothing, since there are no episode statistics, and looking for them is slow."""


class HardTrainer:
    """The state of PPO between rounds: the policy, its optimiser and its earlier weights.

    `history` lists the policy's weights after each round so far.
    """

    def __init__(
        self, games: Sequence[Game], partner: Table, settings: HardSettings, start: Table | None
    ) -> None:
        """Prepare to train from the table `start` or from zero weights, with torch on one thread.

        `games` is the game on each board, and `partner` is the fixed opponent.
        """
        torch.set_num_threads(1)  # Results change with the thread count.
        self.games, self.partner, self.settings = games, partner, settings
        self.features, scales = games[0].features, measure_scales(games)
        self.history: list[list[float]] = []
        """These are the policy's unscaled weights after each round so far."""

        # Size the rounds. A rollout spans one game of a fixed length, or several that vary.
        has_engine = games[0].engine is not None
        envs_per_board = settings.envs or math.ceil(default_envs(has_engine) / len(games))
        if has_engine:
            rollout_steps = math.ceil(scales.plies / 2)
        else:
            rollout_steps = max(_SHORTEST_ROLLOUT, math.ceil(2 * scales.plies))
        win_bonus = settings.win_bonus if games[0].has_score else 1.0
        self.env = SparringEnv(games, scales, envs_per_board, settings.opening_plies, win_bonus)
        self.round_steps = rollout_steps * self.env.num_envs
        """The learner makes this many moves in a round."""
        self.rounds = math.ceil((settings.steps or default_steps(has_engine)) / self.round_steps)
        """The whole run has this many rounds."""

        self.model = _PPO(
            TablePolicy,
            self.env,
            n_steps=rollout_steps,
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
                "critic_rate_factor": settings.critic_learning_rate / settings.learning_rate,
            },
            seed=derive(settings.seed, "start") % _LIBRARY_SEEDS,
            device="cpu",
        )
        self.model.set_logger(Logger(None, []))
        self.policy: Any = self.model.policy
        if start is not None:
            weights = start.on("").weights
            head = np.array([weights.get(name, 0) for name in self.features]) * scales.spreads
            head *= _WARM_START_LOGITS / (np.linalg.norm(head) or 1)
            self.policy.head.data = torch.tensor(head, dtype=torch.float32)

    @property
    def steps(self) -> int:
        """Return the number of moves that the learner has made so far."""
        return len(self.history) * self.round_steps

    def table(self, weights: Sequence[float]) -> Table:
        """Return an entry of `history` as a table, scaled to the sparring partner's L1 norm."""
        named = dict(zip(self.features, weights, strict=True))
        return Table(self.games[0].name, rescaled(named, l1_norm(self.partner.weights) or 1.0), 0)

    def opponents(self) -> list[Table]:
        """Return the list from which each game of the next round draws its opponent, uniformly.

        Earlier selves from all through the run make up about the fraction `settings.self_play` of
        it, and copies of the sparring partner the rest.
        """
        fraction, size = self.settings.self_play, self.settings.pool
        if not self.history or not fraction:
            return [self.partner]
        rounds = np.linspace(len(self.history) - 1, 0, size, endpoint=False).round().astype(int)
        earlier_selves = [self.table(self.history[number]) for number in rounds]
        partners = math.ceil(size * (1 - fraction) / max(fraction, _LEAST_SELF_PLAY))
        return earlier_selves + [self.partner] * partners

    def play_round(self, arena: Arena | None = None) -> dict[str, float]:
        """Play one rollout, update the policy, and add its new weights to `history`.

        Return PPO's losses and other metrics. A game with no engine is played on any `arena`.
        """
        number, settings = len(self.history), self.settings

        # Start new games, whose randomness depends only on the round's number.
        seed = derive(settings.seed, f"round {number}")
        self.model.set_random_seed(seed % _LIBRARY_SEEDS)
        self.env.begin_round(self.opponents(), seed)

        # Collect the rollout, compute its advantages, and descend PPO's clipped loss.
        self.model.arena = arena
        slowdown = 1 + number / settings.halving_rounds
        self.policy.set_learning_rate(settings.learning_rate / slowdown)
        self.model.learn(self.round_steps, log_interval=None)  # pyright: ignore[reportArgumentType]

        self.history.append(self.policy.weights().tolist())
        metrics = self.model.logger.name_to_value
        return {name: float(value) for name, value in metrics.items() if name != "train/n_updates"}

    def arrays(self) -> dict[str, np.ndarray]:
        """Return the policy, Adam's state and the history as named arrays, for a checkpoint."""
        tensors = {f"policy/{name}": value for name, value in self.policy.state_dict().items()}
        for index, moments in self.policy.optimizer.state_dict()["state"].items():
            tensors |= {f"adam/{index}/{name}": value for name, value in moments.items()}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        return arrays | {"history": np.array(self.history)}

    def restore(self, arrays: dict[str, np.ndarray]) -> None:
        """Load the state that `arrays` returned."""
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
