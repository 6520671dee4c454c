"""Offers any game as a PettingZoo AEC env, in which the agents take turns."""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from ..core import MAX_SEED, Game, InputError, import_extra
from .pictures import picture

if TYPE_CHECKING:
    from pettingzoo import AECEnv
else:
    AECEnv = import_extra("pettingzoo", "pettingzoo", "A PettingZoo env").AECEnv

ILLEGAL_REWARD = -1.0


class GameAECEnv(AECEnv):
    """Every seat of a game: `player_0`, `player_1` and so on. Agents may move in any order.

    Seats that choose at once are asked in turn, and none is shown a choice until all are made.

    Observation: `observation`, float32 (actions, features), with zero rows for illegal actions,
        and `action_mask`, int8. Both are all zero for an agent that is not to move.
    Action: `Discrete(game.num_actions)`.
    Reward: at the end, +1 for a win, −1 for a loss or a failure, and 0 for a draw. Partners get
        the same, and a seat that is knocked out waits for the end. `info["scores"]` has the points.
        An illegal action ends the game with −1 for its agent, as in PettingZoo's classics.
    """

    def __init__(self, game: Game, render_mode: str | None = None) -> None:
        super().__init__()
        pictures = ["rgb_array"] if game.new_state(0).grid() else []
        self.metadata = {
            "name": f"{game.name.replace('-', '_')}_v{game.version}",
            "render_modes": ["ansi", "human", *pictures],
            "render_fps": 2,
            "is_parallelizable": False,
        }
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(
                f"render_mode is one of {self.metadata['render_modes']}, not {render_mode!r}"
            )
        if not game.num_actions or not game.features:
            raise InputError(f"{game.name} needs num_actions and features to be a PettingZoo env")
        self.game, self.render_mode = game, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.seats)]
        self._shape = game.num_actions, len(game.features)
        self.action_spaces = {a: spaces.Discrete(game.num_actions) for a in self.possible_agents}
        self.observation_spaces = {
            agent: self._new_observation_space() for agent in self.possible_agents
        }
        self._generator = np.random.default_rng()

    def _new_observation_space(self) -> spaces.Dict:
        """Return one agent's observation space. Each agent needs its own, to be seeded apart."""
        low, high = self.game.feature_range
        rows = spaces.Box(min(low, 0), max(high, 0), self._shape, np.float32)
        mask = spaces.Box(0, 1, self._shape[:1], np.int8)
        return spaces.Dict({"observation": rows, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Space:
        """Return the space of an agent's features and action mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """Return the space of an agent's actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> None:
        """Start a new game, whose luck is drawn from the env's generator.

        A `seed` reseeds that generator first. `options` is ignored.
        """
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        self.position = self.game.new_state(int(self._generator.integers(MAX_SEED)))
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self._record_step([0.0] * self.game.seats, over=self.position.to_move() is None)

    def step(self, action: Any) -> None:
        """Play an action for the selected agent. An illegal action forfeits the game."""
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        self._cumulative_rewards[agent] = 0.0
        if int(action) not in self.position.legal_actions():
            return self._record_step(
                [ILLEGAL_REWARD if a == agent else 0.0 for a in self.agents], over=True
            )
        self.position.play(int(action))
        over = self.position.to_move() is None
        if not over:
            return self._record_step([0.0] * self.game.seats, over)
        seating, winner = self.game.seating, self.position.winner()
        return self._record_step(
            [float(seating.outcome(winner, seat)) for seat in range(seating.seats)], over
        )

    def _record_step(self, rewards: list[float], over: bool) -> None:
        """Publish each seat's reward for a step, and select the agent that moves next."""
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, over)
        self.infos = {agent: {"scores": self.position.scores()} for agent in self.agents}
        self._mover = None if over else self.possible_agents[self.position.to_move() or 0]
        self.agent_selection = self._mover or self.agent_selection
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Return the features and the mask of an agent's actions, all zero unless it is to move."""
        rows, mask = np.zeros(self._shape, np.float32), np.zeros(self._shape[0], np.int8)
        if agent == self._mover:
            legal = list(self.position.legal_actions())
            rows[legal], mask[legal] = self.position.action_features(), 1
        return {"observation": rows, "action_mask": mask}

    def render(self) -> Any:
        """Draw the position as `render_mode` asks: as pixels, as text, or on the terminal."""
        if self.render_mode == "rgb_array":
            return picture(self.position.grid() or [])
        if self.render_mode == "human":
            print(self.position.render())
        return self.position.render() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since the env holds no resources."""
