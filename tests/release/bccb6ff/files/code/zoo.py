"""A user's PettingZoo envs, with the hooks that the guide names. Pinned results hold this text."""

import random

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv


class Climb(AECEnv):
    """Players add 1 to 3 to a total. Whoever takes it to the limit or beyond loses."""

    metadata = {"name": "climb", "perfect_information": True}  # noqa: RUF012
    possible_agents = ["north", "south"]  # noqa: RUF012

    def action_space(self, agent):
        return Discrete(3)

    def observation_space(self, agent):
        return Dict(observation=Box(0, 20, (1,), np.int8), action_mask=Box(0, 1, (3,), np.int8))

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection = list(self.possible_agents), "north"
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.total, self.limit = 0, 14

    def observe(self, agent):
        return {"observation": np.array([self.total], np.int8), "action_mask": np.ones(3, np.int8)}

    def step(self, action):
        self.total += int(action) + 1
        self.agent_selection = "south" if self.agent_selection == "north" else "north"
        self.terminations = dict.fromkeys(self.agents, self.total >= self.limit)

    def ladderproof_winner(self):
        return self.agent_selection


class BlindClimb(Climb):
    """Nobody knows the limit."""

    metadata = {"name": "blind-climb"}  # noqa: RUF012

    def reset(self, seed=None, options=None):
        super().reset(seed, options)
        self.ladderproof_redraw(seed)

    def ladderproof_redraw(self, seed):
        self.limit = random.Random(seed).randint(max(self.total + 1, 8), 16)
