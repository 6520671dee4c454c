"""Small PettingZoo envs, as users write them. Tests add a subclass, and name it as a game."""

import random  # noqa: F401 (for the subclasses)

import numpy as np
from gymnasium.spaces import Box, Discrete
from pettingzoo import AECEnv


class Calls(AECEnv):
    """Each side calls three coins, for a point each. Subclasses say where the coins come from."""

    metadata = {"perfect_information": True, "rewards_are_points": True}  # noqa: RUF012
    possible_agents = ("north", "south")

    def action_space(self, agent):
        return Discrete(2)

    def observation_space(self, agent):
        return Box(0, 6, (1,))

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.turn = list(self.possible_agents), "north", 0
        self.rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.deal(seed)

    def deal(self, seed):
        self.np_random = np.random.default_rng(seed)

    def toss(self):
        return self.np_random.choice(2)

    def pay(self, action):
        return {self.agent_selection: int(action == self.toss())}

    def observe(self, agent):
        return np.array([self.turn])

    def step(self, action):
        self.rewards = self.pay(action)
        self.turn += 1
        self.terminations = dict.fromkeys(self.agents, self.turn == 6)
        self.agent_selection = self.possible_agents[self.turn % 2]
