"""The environment that PPO learns in: games on every board, against tables of feature weights.

It also turns each position into the observation that `TablePolicy` takes. An engine is a game's
rules in compiled code, which only some games have.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from gymnasium.vector import VectorEnv
from stable_baselines3.common.vec_env import VecEnv

from ...agents.tables import Table
from ...envs.core import Game, derive
from ...envs.rl.vector_env import CompiledVectorEnv
from ...evaluation.running import Arena
from ..scales import Scales
from .policy import summary_size
from .sparring_games import Rollout, SparringRules, play_rollout

_CRITIC_FEATURE_SCALE = 0.25
"""The critic sees one spread of a feature as an input of this size."""


class Transitions(NamedTuple):
    """A rollout in the form that PPO learns from. Each array's first two axes are (step, env).

    `observations` and `masks` have one step more, for the position in which the rollout stopped.
    """

    observations: np.ndarray
    masks: np.ndarray
    """These say which action slots hold a legal move."""
    actions: np.ndarray
    rewards: np.ndarray
    dones: np.ndarray
    """These say whether the game ended before the learner's next turn."""


class _Turns(NamedTuple):
    """Some positions in which the learner is to move, before they become observations."""

    features: np.ndarray
    """These have the shape (positions, actions, features)."""
    masks: np.ndarray
    leads: np.ndarray
    """Each is the lead of the learner's side in score."""
    seats: np.ndarray

    @classmethod
    def from_gymnasium(cls, features: np.ndarray, info: dict[str, Any]) -> "_Turns":
        """Return the positions that a vector env's observation and info describe."""
        return cls(features, info["action_mask"], info["lead"], info["seat"])


class SparringEnv(VecEnv):
    """A Stable-Baselines3 vector env with `envs_per_board` games in progress on each board.

    Call `begin_round` before each rollout. A game with an engine is then played through `reset` and
    `step`, and any other through `play_rollout`. A reward is the change in the learner's lead, plus
    a bonus for a win, in units of a typical final score difference.
    """

    def __init__(
        self,
        games: Sequence[Game],
        scales: Scales,
        envs_per_board: int,
        opening_plies: int,
        win_bonus: float,
    ) -> None:
        """Size the spaces for `games`, which is the game on each board.

        `scales` has the typical sizes of its features and scores. Each game opens with
        `opening_plies` random moves. `win_bonus` is in typical final score differences.
        """
        self.games, self._scales, self._envs_per_board = games, scales, envs_per_board
        self._opening_plies, self._win_bonus = opening_plies, win_bonus * scales.margin
        most_actions = max(game.num_actions or np.inf for game in games)
        # Random play may not have met the position with the most legal moves, so leave it room.
        slots = most_actions if games[0].engine else min(most_actions, 2 * scales.most_legal)
        self.action_slots = int(slots)
        """An observation has room for this many actions."""
        self._feature_count = len(games[0].features)
        self._compiled_envs: list[VectorEnv] = []
        self._infos: list[dict[str, Any]] = [{} for _ in range(envs_per_board * len(games))]
        size = self._feature_count * self.action_slots + summary_size(self._feature_count)
        observation_space = spaces.Box(-np.inf, np.inf, (size,), np.float32)
        super().__init__(len(self._infos), observation_space, spaces.Discrete(self.action_slots))

    def begin_round(self, opponents: Sequence[Table], seed: int) -> None:
        """Make the next rollout start new games, from `seed` alone, against `opponents`."""
        self._seed, self._opponents = seed, opponents
        self._compiled_envs = [self._compiled_env(game) for game in self.games if game.engine]

    def _compiled_env(self, game: Game) -> VectorEnv:
        """Return a vector env for one board on the engine, against this round's opponents."""
        distinct = {id(table): table for table in self._opponents}
        compiled = {key: table.linear(game) for key, table in distinct.items()}
        opponents = [compiled[id(table)] for table in self._opponents]
        return CompiledVectorEnv(
            game, opponents, self._envs_per_board, self._opening_plies, self._win_bonus
        )

    def play_rollout(
        self, weights: np.ndarray, uniforms: np.ndarray, arena: Arena | None
    ) -> Transitions:
        """Play a whole rollout of a game with no engine, on the arena's workers if there is one.

        The learner samples a softmax of `weights` × features. `uniforms` holds a random number in
        (0, 1] for each (step, env), which picks that move.
        """
        # Share each board's envs out as jobs.
        rules = SparringRules(self._opening_plies, self._win_bonus, self.action_slots)
        envs_per_job = self._envs_per_board
        if self.games[0].plays_in_step:
            envs_per_job = math.ceil(self.num_envs / (arena.workers if arena else 1))
        results = []
        for board, board_uniforms in enumerate(np.split(uniforms, len(self.games), axis=1)):
            play = partial(play_rollout, self.games[board], self._opponents, rules, weights)
            for first in range(0, self._envs_per_board, envs_per_job):
                first_seed = derive(self._seed, board) + first
                job = partial(play, first_seed, board_uniforms[:, first : first + envs_per_job])
                results.append(arena.pool().submit(job) if arena else job)
        columns = zip(*(result() for result in results), strict=True)
        rollout = Rollout(*(np.concatenate(column, axis=1) for column in columns))

        # Turn all of its positions into observations at once.
        masks = np.arange(self.action_slots) < rollout.legal_counts[..., None]
        turns = _Turns(
            features=rollout.features.reshape(-1, self.action_slots, self._feature_count),
            masks=masks.reshape(-1, self.action_slots),
            leads=rollout.leads.ravel(),
            seats=rollout.seats.ravel(),
        )
        return Transitions(
            observations=self._observe([turns]).reshape(*rollout.seats.shape, -1),
            masks=masks,
            actions=rollout.actions,
            rewards=rollout.rewards / self._scales.margin,
            dones=rollout.dones,
        )

    def reset(self) -> np.ndarray:
        """Start every board's games, and return their observations, which need an engine.

        With no engine, this starts nothing and returns an empty array.
        """
        if not self._compiled_envs:
            return np.zeros(0)
        starts = [
            env.reset(seed=derive(self._seed, board))
            for board, env in enumerate(self._compiled_envs)
        ]
        return self._observe([_Turns.from_gymnasium(*start) for start in starts])

    def step_async(self, actions: np.ndarray) -> None:
        """Keep the learner's action in each env, for `step_wait` to play."""
        self._actions = actions.reshape(len(self._compiled_envs), -1)

    def step_wait(self) -> Any:
        """Play the actions and their replies. Return the observations, rewards, dones and infos."""
        turns, rewards, dones = [], [], []
        for env, actions in zip(self._compiled_envs, self._actions, strict=True):
            features, board_rewards, terminated, _, info = env.step(actions)
            turns.append(_Turns.from_gymnasium(features, info))
            rewards.append(board_rewards)
            dones.append(terminated)
        scaled_rewards = np.concatenate(rewards) / self._scales.margin
        return self._observe(turns), scaled_rewards, np.concatenate(dones), self._infos

    def _observe(self, boards: Sequence[_Turns]) -> np.ndarray:
        """Return a flat observation for each position of each board, in shape (positions, size).

        Their masks of legal actions are stored, for `env_method` to return.
        """
        count, positions, scales = self._feature_count, len(boards[0].seats), self._scales
        # An observation is the actor's part, the features' means, their maxima, and three numbers.
        means_start = count * self.action_slots
        maxima_start = means_start + count
        legal_count_column, lead_column, seat_column = -3, -2, -1
        size = means_start + summary_size(count)
        observations = np.zeros((len(boards), positions, size), np.float32)
        self._masks = np.zeros((len(boards), positions, self.action_slots), bool)
        feature_scale = _CRITIC_FEATURE_SCALE / scales.spreads
        for rows, masks, turns in zip(observations, self._masks, boards, strict=True):
            features = turns.features.transpose(0, 2, 1)
            actions = features.shape[2]
            masks[:, :actions] = turns.masks
            rows[:, :means_start].reshape(positions, count, -1)[..., :actions] = features
            legal_counts = masks.sum(axis=1, keepdims=True)
            means = np.einsum("pfa->pf", features) / legal_counts
            rows[:, means_start:maxima_start] = means * feature_scale
            rows[:, maxima_start:legal_count_column] = features.max(axis=2) * feature_scale
            rows[:, legal_count_column] = legal_counts[:, 0] / scales.most_legal
            rows[:, lead_column] = turns.leads / scales.margin
            rows[:, seat_column] = turns.seats
        return observations.reshape(len(boards) * positions, -1)

    # Stable-Baselines3 requires the rest, and MaskablePPO asks for the masks through them.

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        """Return each env's mask of legal actions. `action_masks` is the only method there is."""
        if method_name != "action_masks":
            raise AttributeError(method_name)
        return self._masks.reshape(self.num_envs, -1)

    def has_attr(self, attr_name: str) -> bool:
        """Return whether the envs have this attribute, which is true only of `action_masks`."""
        return attr_name == "action_masks"

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """Return None for each env's `render_mode`, the only attribute that the library reads."""
        if attr_name != "render_mode":
            raise AttributeError(attr_name)
        return [None] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """Raise `AttributeError`, since the envs have nothing to set."""
        raise AttributeError(attr_name)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        """Return False for each env, since none is wrapped."""
        return [False] * self.num_envs

    def close(self) -> None:
        """Drop the games in progress."""
        self._compiled_envs = []
