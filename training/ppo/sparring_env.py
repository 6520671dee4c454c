"""The games that PPO learns from, and what its policy and its critic see of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv
from stable_baselines3.common.vec_env import VecEnv

from ...agents.tables import Table
from ...envs.core import Game, derive
from ...envs.rl.vector_env import CompiledVectorEnv
from ..scales import Scales
from .policy import summary_size
from .sparring_games import Rollout, SparringRules, spar


class Steps(NamedTuple):
    """By (step, env). The first two have one step more."""

    observations: np.ndarray
    masks: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    ends: np.ndarray


class Sparring(VecEnv):
    """Call `begin` before each rollout. Rewards are in typical final score differences."""

    def __init__(
        self, games: Sequence[Game], scales: Scales, envs: int, opening_plies: int, win_bonus: float
    ) -> None:
        self.games, self.scales, self.envs = games, scales, envs
        self._rules = {"opening_plies": opening_plies, "win_bonus": win_bonus * scales.margin}
        most = max(game.num_actions or np.inf for game in games)
        # Random play may not have met the widest position, so leave it room.
        self.width = int(most if games[0].engine else min(most, 2 * scales.choices))
        self._features = len(games[0].features)
        size = self._features * self.width + summary_size(self._features)
        self._boards: list[VectorEnv] = []
        self._infos: list[dict[str, Any]] = [{} for _ in range(envs * len(games))]
        observations = spaces.Box(-np.inf, np.inf, (size,), np.float32)
        super().__init__(len(self._infos), observations, spaces.Discrete(self.width))

    def begin(self, opponents: Sequence[Table], seed: int) -> None:
        """Make the next rollout start new games, from `seed` alone, against `opponents`."""
        self._seed, self._opponents = seed, opponents
        self._boards = [self._board(game) for game in self.games if game.engine]

    def _board(self, game: Game) -> VectorEnv:
        tables = {id(t): t.linear(game) for t in {id(t): t for t in self._opponents}.values()}
        pool = [tables[id(table)] for table in self._opponents]
        return CompiledVectorEnv(game, pool, self.envs, **self._rules)

    def rollout(
        self, weights: np.ndarray, chances: np.ndarray, submit: Callable[..., Any], jobs: int
    ) -> Steps:
        """Without an engine, whole rollouts are played apart. `chances` are by (step, env)."""
        rules, waiting = SparringRules(slots=self.width, **self._rules), []
        share = -(-self.num_envs // jobs) if self.games[0].plays_in_step else self.envs
        for number, own in enumerate(np.split(chances, len(self.games), axis=1)):
            job = partial(spar, self.games[number], self._opponents, rules, weights)
            for first in range(0, self.envs, share):
                seed = derive(self._seed, number) + first
                waiting.append(submit(partial(job, seed, own[:, first : first + share])))
        parts = zip(*(result() for result in waiting), strict=True)
        played = Rollout(*(np.concatenate(part, axis=1) for part in parts))
        masks = np.arange(self.width) < played.choices[..., None]
        info = {"action_mask": masks, "lead": played.leads, "seat": played.seats}
        info = {key: value.reshape(-1, *value.shape[2:]) for key, value in info.items()}
        seen = self._observe([(played.features.reshape(-1, self.width, self._features), info)])
        rewards = played.rewards / self.scales.margin
        return Steps(
            seen.reshape(*masks.shape[:2], -1), masks, played.actions, rewards, played.ends
        )

    def reset(self) -> np.ndarray:
        if not self._boards:
            return np.zeros(0)
        starts = [env.reset(seed=derive(self._seed, i)) for i, env in enumerate(self._boards)]
        return self._observe(starts)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions.reshape(len(self._boards), -1)

    def step_wait(self) -> Any:
        steps = [env.step(part) for env, part in zip(self._boards, self._actions, strict=True)]
        rewards = np.concatenate([step[1] for step in steps])
        over = np.concatenate([step[2] for step in steps])
        observations = self._observe([(step[0], step[4]) for step in steps])
        return observations, rewards / self.scales.margin, over, self._infos

    def _observe(self, boards: list[tuple[np.ndarray, dict[str, Any]]]) -> np.ndarray:
        count, split, envs = self._features, self._features * self.width, len(boards[0][0])
        out = np.zeros((len(boards), envs, split + summary_size(count)), np.float32)
        self._masks = np.zeros((len(boards), envs, self.width), bool)
        for rows, masks, (features, info) in zip(out, self._masks, boards, strict=True):
            features = features.transpose(0, 2, 1)
            actions = features.shape[2]
            masks[:, :actions] = info["action_mask"]
            rows[:, :split].reshape(envs, count, -1)[..., :actions] = features
            choices = masks.sum(axis=1, keepdims=True)
            unit = 0.25 / self.scales.spreads
            rows[:, split : split + count] = np.einsum("efa->ef", features) / choices * unit
            rows[:, split + count : -3] = features.max(axis=2) * unit
            rows[:, -3] = choices[:, 0] / self.scales.choices
            rows[:, -2], rows[:, -1] = info["lead"] / self.scales.margin, info["seat"]
        return out.reshape(len(boards) * envs, -1)

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        if method_name != "action_masks":
            raise AttributeError(method_name)
        return self._masks.reshape(self.num_envs, -1)

    def has_attr(self, attr_name: str) -> bool:
        return attr_name == "action_masks"

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if attr_name != "render_mode":
            raise AttributeError(attr_name)
        return [None] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(attr_name)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self._boards = []
