"""The speed of our PPO trainer, beside stock MaskablePPO on a plain Python environment.

Both use one thread.
"""

import random
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO

from ladderproof.agents.shipped import load_player
from ladderproof.agents.tables.table import require_table
from ladderproof.envs import make_game
from ladderproof.training.ppo.ppo import HardTrainer
from ladderproof.training.ppo.settings import HardSettings

from .baseline import PlainGame

_SIDE, _FEATURES = 8, 3
"""Every board is padded to this side, and each square has this many features."""
_SQUARES = _SIDE**2


class _AgainstMediumEnv(gymnasium.Env):
    """The yardstick's Cell Division as a Gymnasium environment, with Medium as the opponent."""

    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Discrete(_SQUARES)
        self.observation_space = gymnasium.spaces.Box(0, 1, (_SQUARES, _FEATURES))
        self.rng = random.Random(0)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        """Start a game on a board of random size, and return its observation."""
        self.game = PlainGame(self.rng.randint(4, _SIDE))
        return self._observation(), {}

    def action_masks(self) -> np.ndarray:
        """Return whether each square is free, with shape (squares,)."""
        return np.array([(n // _SIDE, n % _SIDE) in self.game.free for n in range(_SQUARES)])

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict]:
        """Play `action` and Medium's reply. The reward is the learner's points less Medium's."""
        cell = divmod(int(action), _SIDE)
        reward, _, _ = self.game.features(cell)
        self.game.play(cell)
        if self.game.free:
            cell = self.game.medium_move(self.rng)
            mediums_gain, _, _ = self.game.features(cell)
            reward -= mediums_gain
            self.game.play(cell)
        return self._observation(), reward, not self.game.free, False, {}

    def _observation(self) -> np.ndarray:
        """Return each free square's features, and zeros elsewhere, with shape (squares,
        features).
        """
        features = np.zeros((_SIDE, _SIDE, _FEATURES), np.float32)
        for cell in self.game.free:
            features[cell] = self.game.features(cell)
        return features.reshape(_SQUARES, _FEATURES)


def measure() -> dict[str, float]:
    """Return each trainer's steps a second, and their ratio."""
    torch.set_num_threads(1)
    model, steps = MaskablePPO("MlpPolicy", _AgainstMediumEnv(), seed=0), 8192
    started = time.perf_counter()
    model.learn(steps)
    stock = steps / (time.perf_counter() - started)

    game = make_game("cell-division")
    medium = require_table(load_player("medium", game), "medium")
    trainer = HardTrainer([*map(game.on, game.default_boards)], medium, HardSettings(), None)
    trainer.play_round()
    started, rounds = time.perf_counter(), 20
    for _ in range(rounds):
        trainer.play_round()
    ours = rounds * trainer.round_steps / (time.perf_counter() - started)
    return {"stock steps a second": stock, "our steps a second": ours, "ours / stock": ours / stock}
