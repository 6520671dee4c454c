"""Offers any game as a single-agent Gymnasium env. The opponent moves inside `step`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import gymnasium
import numpy as np

from ..core import (
    CHANCE,
    MAX_SEED,
    OPENING,
    SEEDS_PER_GAME,
    Game,
    InputError,
    State,
    random_action,
    seat_seed,
    without_pending,
)
from .pictures import picture

Opponent = Callable[[State, int, Sequence[int]], int]
"""An opponent maps (state, its seat's seed, the moves so far) to an action."""

ILLEGAL_REWARD = -1000.0
_RESET_ATTEMPTS = 100
"""`reset` starts at most this many games in search of one in which the learner gets a move."""


class GameEnv(gymnasium.Env):
    """One seat of a game against an opponent, or against one drawn per episode from a list.

    At a larger table, that opponent plays every other seat, a partner's too.

    Observation: float32, (actions, features); the rows of illegal actions are zero.
    Action: `Discrete(actions)`. `action_masks()` and `info["action_mask"]` mark the legal ones.
        For a game with no fixed action count, give `slots` as the number of actions to offer.
        Action i is then the i-th legal action, and any beyond that number can't be chosen.
    Reward: the change in my side's lead in score since my last move, plus `win_bonus` for a win and
        minus it for a loss. The bonus is 0 by default, and 1 in a game with no score.
    An illegal action forfeits: the episode ends with reward −1000 and `info["illegal"]`.
    `seat` counts from 0, and None draws one per episode; `reset(options={"seat": 1})` overrides it.
    The first `opening_plies` moves of each game are played at random, for every seat.
    """

    metadata = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        opponent: Opponent | Sequence[Opponent],
        seat: int | None = None,
        opening_plies: int = 0,
        win_bonus: float | None = None,
        slots: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        # Any game takes rgb_array here, since Stable-Baselines3's make_vec_env always asks for it.
        if render_mode not in (None, *GameEnv.metadata["render_modes"]):
            raise InputError(f"render_mode is ansi, human or rgb_array, not {render_mode!r}")
        self.game, self.render_mode, self.opening_plies = game, render_mode, opening_plies
        self.opponents = [opponent] if callable(opponent) else list(opponent)
        self.win_bonus = float(not game.has_score) if win_bonus is None else win_bonus
        self._fixed_seat, self._slots = _checked_seat(game, seat), slots
        actions = slots or game.num_actions
        if not actions:
            raise InputError(f"{game.name} has no num_actions: give it one, or pass slots")
        self._shape = actions, len(game.features)
        self.action_space = gymnasium.spaces.Discrete(actions)
        self.observation_space = gymnasium.spaces.Box(*game.feature_range, self._shape, np.float32)
        self.state = game.new_state(0)
        self._mask = np.zeros(actions, bool)
        if not _has_grid(self.state):
            self.metadata = self.metadata | {"render_modes": ["ansi", "human"]}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start a game, and return the observation and info at the learner's first turn."""
        super().reset(seed=seed)
        wanted = _checked_seat(self.game, (options or {}).get("seat", self._fixed_seat))
        for _ in range(_RESET_ATTEMPTS):
            self.seat = int(self.np_random.integers(self.game.seats)) if wanted is None else wanted
            self._opponent = self.opponents[self.np_random.integers(len(self.opponents))]
            self._seeds = self.np_random.integers(MAX_SEED, size=SEEDS_PER_GAME).tolist()
            self.state, self._moves, self._lead = self.game.new_state(self._seeds[CHANCE]), [], 0.0
            self._play_until_my_turn()
            if self.state.to_move() is not None:
                return self._observe(over=False)
        raise InputError("games end before this seat moves: use fewer opening plies")

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Play the learner's action and the opponent's replies, and return Gymnasium's 5-tuple."""
        action = int(action)
        if not (0 <= action < len(self._mask) and self._mask[action]):
            observation, info = self._observe(over=True)
            return observation, ILLEGAL_REWARD, True, False, info | {"illegal": True}
        self._play(self.state.legal_actions()[action] if self._slots else action)
        self._play_until_my_turn()
        seating = self.game.seating
        lead = float(seating.lead(self.state.scores(), self.seat))
        reward, self._lead = lead - self._lead, lead
        over = self.state.to_move() is None
        if over:
            reward += self.win_bonus * seating.outcome(self.state.winner(), self.seat)
        observation, info = self._observe(over)
        return observation, reward, over, False, info

    def action_masks(self) -> np.ndarray:
        """Return True for each legal action, in the form that MaskablePPO asks for."""
        return self._mask.copy()

    def render(self) -> Any:
        """Draw the learner's view as `render_mode` asks: as pixels, as text, or on the terminal."""
        if self.render_mode == "rgb_array":
            grid = self.state.grid()
            if grid is None:
                raise InputError(f"{self.game.name} has no board to draw: use render_mode='ansi'")
            return picture(grid)
        if self.render_mode == "human":
            print(self.state.render(self.seat))
        return self.state.render(self.seat) if self.render_mode == "ansi" else None

    def _play(self, action: int) -> None:
        """Play an action for whichever seat is to move, and add it to the game's moves."""
        self.state.play(action)
        self._moves.append(action)

    def _play_until_my_turn(self) -> None:
        """Play the opening and the opponent's moves, up to the learner's turn or the end."""
        while (seat := self.state.to_move()) is not None:
            if len(self._moves) < self.opening_plies:
                legal = self.state.legal_actions()
                self._play(random_action(legal, self._seeds[OPENING], len(self._moves)))
            elif seat != self.seat:
                told = without_pending(self._moves, self.state)
                self._play(self._opponent(self.state, seat_seed(self._seeds, seat), told))
            else:
                return

    def _observe(self, over: bool) -> tuple[np.ndarray, dict[str, Any]]:
        """Update the mask, and return the observation and info. No action is legal if `over`."""
        observation = np.zeros(self._shape, np.float32)
        self._mask = np.zeros(self._shape[0], bool)
        if not over:
            features = np.asarray(self.state.action_features())[: self._slots]
            rows = list(range(len(features)) if self._slots else self.state.legal_actions())
            observation[rows], self._mask[rows] = features, True
        if self.render_mode == "human":
            self.render()
        # The mask is int8, since `Discrete.sample(mask)` takes nothing else.
        info = {"action_mask": self._mask.astype(np.int8), "seat": self.seat, "lead": self._lead}
        return observation, info


def _has_grid(state: State) -> bool:
    """Return whether the game can be drawn as a board."""
    with suppress(InputError):  # A fault in drawing must not stop training, which never draws.
        return state.grid() is not None
    return False


def _checked_seat(game: Game, seat: int | None) -> int | None:
    """Return `seat`, or raise `InputError` if it is neither None nor one of the game's."""
    if seat not in (None, *range(game.seats)):
        seats = ", ".join(f"{each} ({game.seating.seat_name(each)})" for each in range(game.seats))
        raise InputError(f"seat is {seats} or None (any), not {seat!r}")
    return seat
