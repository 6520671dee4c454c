"""A Gymnasium vector env that plays many games at once in a game's compiled engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..core import MAX_SEED, NO_ACTION, CompiledTable, Game, InputError, uniform_table
from .gym_env import ILLEGAL_REWARD


class CompiledVectorEnv(VectorEnv):
    """`num_envs` games on one board, each from a random seat against a table drawn from a list.

    Spaces and rewards are those of `GameEnv`. A finished game restarts on the same step, and its
    last observation and info are in `final_obs` and `final_info`, as in `SyncVectorEnv`.

    A *table* is a player that scores each move by a weighted sum of its features. Each game begins
    with `opening_plies` random moves. `win_bonus` is added to the reward for a win, and subtracted
    for a loss.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        opponents: Sequence[CompiledTable],
        num_envs: int,
        opening_plies: int = 0,
        win_bonus: float = 0.0,
    ) -> None:
        if game.engine is None or not game.num_actions or not game.length:
            raise InputError(f"{game.name} has no compiled path: use GameEnv")
        if opening_plies > game.length - 2:
            raise InputError("games end before each seat moves: use fewer opening plies")
        self.engine, self.length, self.num_envs = game.engine, game.length, num_envs
        self.opponents, self.opening_plies = list(opponents), opening_plies
        self.win_bonus = win_bonus
        self._shape = shape = game.num_actions, len(game.features)
        self.single_observation_space = spaces.Box(*game.feature_range, shape, np.float32)
        self.single_action_space = spaces.Discrete(game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._uniform = uniform_table(len(game.features))
        self._all_games = np.arange(num_envs)
        self._positions = self.engine.start(num_envs)
        # Each game has the learner's seat and lead, and its opponent's index and seed.
        self._seats = np.zeros(num_envs, np.int64)
        self._lead = np.zeros(num_envs, np.int64)
        self._opponent_indices = np.zeros(num_envs, np.int64)
        self._seeds = np.zeros(num_envs, np.int64)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start every game anew, and return the observations and info at the learner's turn."""
        super().reset(seed=seed)
        self._restart(self._all_games)
        return self._observe()

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        """Play the learner's action and the opponent's reply in every game, as `GameEnv` does."""
        # Play both sides' moves.
        actions = np.asarray(actions, np.int64)
        within = actions.clip(0, self._mask.shape[1] - 1)
        illegal = (within != actions) | ~self._mask[self._all_games, within]
        self.engine.play(self._positions, np.where(illegal, NO_ACTION, actions))
        self.engine.play(self._positions, self._opponent_moves(self._all_games))

        # Reward the change in the learner's lead.
        first_scores, second_scores = self.engine.scores(self._positions).T
        lead = (first_scores - second_scores) * (1 - 2 * self._seats)
        over = illegal | (self.engine.plies(self._positions) == self.length)
        rewards = lead - self._lead + over * np.sign(lead) * self.win_bonus
        self._lead = np.where(illegal, self._lead, lead)

        # Restart the games that ended.
        endings = {}
        if over.any():
            endings = self._final_infos(over, illegal)
            self._restart(np.flatnonzero(over))
        observations, info = self._observe()
        rewards = np.where(illegal, ILLEGAL_REWARD, rewards)
        info |= {"illegal": illegal, **endings}
        return observations, rewards, over, np.zeros_like(over), info

    def _final_infos(self, over: np.ndarray, illegal: np.ndarray) -> dict[str, Any]:
        """Return Gymnasium's `final_obs` and `final_info` entries for the games that are `over`.

        No action is legal in a finished game, so its observation and its mask are all zero.
        """
        games, last = np.flatnonzero(over), np.full(self.num_envs, None, object)
        zeros = np.zeros((len(games), *self._shape), np.float32)
        for game, rows in zip(games.tolist(), zeros, strict=True):
            last[game] = rows
        info = {
            "action_mask": np.zeros(self._mask.shape, np.int8),
            "seat": self._seats * over,
            "lead": (self._lead * over).astype(float),
        }
        info |= {f"_{key}": over.copy() for key in info}
        info |= {"illegal": illegal.copy(), "_illegal": illegal.copy()}
        found = {"final_obs": last, "final_info": info}
        return found | {f"_{key}": over.copy() for key in found}

    def _opponent_moves(self, games: np.ndarray) -> np.ndarray:
        """Return the opponent's move in each game whose index is in `games`."""
        positions, seeds = self._positions[games], self._seeds[games]
        return self.engine.choose(positions, self.opponents, seeds, self._opponent_indices[games])

    def _restart(self, games: np.ndarray) -> None:
        """Start these games anew with a fresh seat and opponent, up to the learner's turn."""
        for values, choices in (
            (self._seats, 2),
            (self._opponent_indices, len(self.opponents)),
            (self._seeds, MAX_SEED),
        ):
            values[games] = self.np_random.integers(choices, size=len(games))
        fresh = self.engine.start(len(games))
        for _ in range(self.opening_plies):
            self.engine.play(fresh, self.engine.choose(fresh, self._uniform, self._seeds[games]))
        self._positions[games], self._lead[games] = fresh, 0
        waiting = self._seats[games] != self.opening_plies % 2
        self.engine.play(fresh, np.where(waiting, self._opponent_moves(games), NO_ACTION))
        self._positions[games] = fresh

    def _observe(self) -> tuple[np.ndarray, dict[str, Any]]:
        """Update the masks, and return features shaped (games, actions, features) and info."""
        self._mask = self.engine.legal(self._positions)
        info = {
            "action_mask": self._mask.astype(np.int8),
            "seat": self._seats.copy(),
            "lead": self._lead.astype(float),
        }
        return self.engine.features(self._positions).transpose(0, 2, 1), info
