"""Our trainer beside stock MaskablePPO on one plain-Python env. Both use one thread."""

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


class _AgainstMedium(gymnasium.Env):
    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Discrete(64)
        self.observation_space = gymnasium.spaces.Box(0, 1, (64, 3))
        self.chooser = random.Random(0)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, dict]:
        self.game = PlainGame(self.chooser.randint(4, 8))
        return self._rows(), {}

    def action_masks(self) -> np.ndarray:
        return np.array([(square // 8, square % 8) in self.game.free for square in range(64)])

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict]:
        cell = int(action) // 8, int(action) % 8
        reward = self.game.features(cell)[0]
        self.game.play(cell)
        if self.game.free:
            cell = self.game.mediums_move(self.chooser)
            reward -= self.game.features(cell)[0]
            self.game.play(cell)
        return self._rows(), reward, not self.game.free, False, {}

    def _rows(self) -> np.ndarray:
        rows = np.zeros((8, 8, 3), np.float32)
        for cell in self.game.free:
            rows[cell] = self.game.features(cell)
        return rows.reshape(64, 3)


def measure() -> dict[str, float]:
    torch.set_num_threads(1)
    model, steps = MaskablePPO("MlpPolicy", _AgainstMedium(), seed=0), 8192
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
