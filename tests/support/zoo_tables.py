"""PettingZoo envs for more than two agents, for partners, and with simultaneous moves."""

import random
from pathlib import Path

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv, ParallelEnv

FILE = Path(__file__)
OPEN = {"perfect_information": True}


def env_name(name):
    """What a ladder or --game calls one of these classes."""
    return f"pettingzoo:{FILE}:{name}"


class Shootout(AECEnv):
    """Each agent in turn knocks out one that is left, which may be itself. The last one wins."""

    metadata = OPEN | {"rewards_are_points": True}

    def __init__(self, agents=4):
        self.possible_agents = list("abcdefghi"[:agents])

    def action_space(self, agent):
        return Discrete(len(self.possible_agents))

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection = [*self.possible_agents], "a"
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent):
        left = np.array([each in self.agents for each in self.possible_agents], np.int8)
        return {"observation": [*left, self.agents.index(agent)], "action_mask": left}

    def step(self, action):
        if self.terminations[self.agent_selection]:
            return self._was_dead_step(action)
        target = self.possible_agents[action]
        left = [agent for agent in self.agents if agent != target]
        self.rewards[target], self.terminations[target] = -1, True
        if len(left) == 1:
            self.rewards[left[0]], self.terminations[left[0]] = 1, True
        self.agent_selection = next((a for a in left if a > self.agent_selection), left[0])
        return self._deads_step_first()


class ShootoutInPairs(Shootout):
    metadata = Shootout.metadata | {"teams": [["a", "c"], ["b", "d"]]}


class ShootoutOfStrangers(Shootout):
    metadata = Shootout.metadata | {"teams": [["a", "c"], ["b", "x"]]}


class ShootoutNamesWinners(Shootout):
    def ladderproof_winner(self):
        return ["b", "d"]


class NeverBuriesItsDead(Shootout):
    def _was_dead_step(self, action):
        pass


class Lift(Shootout):
    """Each agent adds from 0 to 2 to one pile, and all are paid its height."""

    metadata = OPEN

    def __init__(self, agents=3):
        super().__init__(agents)

    def action_space(self, agent):
        return Discrete(3)

    def reset(self, seed=None, options=None):
        super().reset()
        self.pile = []

    def observe(self, agent):
        return np.array([len(self.pile), sum(self.pile)])

    def step(self, action):
        self.pile.append(action)
        if len(self.pile) == len(self.agents):
            self.rewards = dict.fromkeys(self.agents, sum(self.pile))
            self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[len(self.pile) % len(self.agents)]


class LiftToFive(Lift):
    metadata = OPEN | {"success_return": 5}


class Climb(ParallelEnv, EzPickle):
    """Three agents name a number at once, with a die added. One who alone is lowest drops out."""

    metadata = OPEN | {"rewards_are_points": True}
    possible_agents = ("a", "b", "c")

    def __init__(self):
        EzPickle.__init__(self)

    def action_space(self, agent):
        return Discrete(8)

    def reset(self, seed=None, options=None):
        self.agents, self.round, self.last = [*self.possible_agents], 0, [0, 0, 0]
        self.dice = random.Random(seed)
        return self.observations(self.agents), {agent: {} for agent in self.agents}

    def observations(self, agents):
        return {agent: np.array([self.round, *self.last]) for agent in agents}

    def bonus(self, agent):
        return self.dice.randrange(2)

    def step(self, actions):
        totals = {agent: action + self.bonus(agent) for agent, action in actions.items()}
        self.round += 1
        self.last = [totals.get(agent, -1) for agent in self.possible_agents]
        lowest = [agent for agent in totals if totals[agent] == min(totals.values())]
        left = [agent for agent in totals if [agent] != lowest]
        self.agents = left if len(left) > 1 and self.round < 4 else []
        return (
            self.observations(totals),
            {agent: int(agent in left) for agent in totals},
            {agent: agent not in self.agents for agent in totals},
            dict.fromkeys(totals, False),
            {agent: {} for agent in totals},
        )


class ClimbWithSecrets(Climb):
    """Each agent has a bonus of its own for the whole game, which only it is shown."""

    metadata = {"rewards_are_points": True}  # noqa: RUF012

    def reset(self, seed=None, options=None):
        dice = random.Random(seed)
        self.bonuses = {agent: dice.randrange(6) for agent in self.possible_agents}
        self.agents, self.round = [*self.possible_agents], 0
        return self.observations(self.agents), {agent: {} for agent in self.agents}

    def observations(self, agents):
        return {agent: {"round": self.round, "bonus": self.bonuses[agent]} for agent in agents}

    def bonus(self, agent):
        return self.bonuses[agent]


class ClimbRedrawn(ClimbWithSecrets):
    def ladderproof_redraw(self, seed, agent):
        dice = random.Random(seed)
        self.bonuses |= {each: dice.randrange(6) for each in self.bonuses if each != agent}
        return self.observations(self.agents), {each: {} for each in self.agents}


class ClimbRedrawnUnseen(ClimbRedrawn):
    def ladderproof_redraw(self, seed, agent):
        super().ladderproof_redraw(seed, agent)
