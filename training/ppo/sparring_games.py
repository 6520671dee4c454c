"""A rollout's games on the batch interface. Workers run this, and need no torch.

They are the very games of a `GameEnv` each, under a `SyncVectorEnv`; a test holds the two
together. Each goes at its own pace, so that one call serves the learner and its opponents alike.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...agents.tables import COMPILED_SCORES, Table
from ...envs.compiling import kernel
from ...envs.core import CHANCE, FEATURE_SCALE, MAX_SEED, OPENING, Game, InputError, draw
from ...envs.core.sampling_kernels import draw as compiled_draw
from ...envs.core.sampling_kernels import pick

_LEARNER = -1
_MOST_TRIES = 100


class SparringRules(NamedTuple):
    opening_plies: int
    win_bonus: float
    slots: int
    """The learner sees no more than this many of the legal actions."""


class Rollout(NamedTuple):
    """By (step, env). The first four have one step more, for the position that is left."""

    features: np.ndarray
    choices: np.ndarray
    leads: np.ndarray
    seats: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    ends: np.ndarray


class _Env:
    __slots__ = ("lead", "number", "opponent", "ply", "position", "random", "seat", "seeds",
                 "step", "tries", "waiting")  # fmt: skip

    def __init__(self, number: int, seed: int) -> None:
        self.number, self.random, self.step, self.tries = number, np.random.default_rng(seed), 0, 0

    def deal(self, opponents: int) -> int:
        """Draw a new game's seat, opponent and seeds, and return its seed of chance."""
        self.seat, self.opponent = (
            int(self.random.integers(2)),
            int(self.random.integers(opponents)),
        )
        self.seeds = self.random.integers(MAX_SEED, size=4).tolist()
        self.ply, self.lead, self.waiting, self.tries = 0, 0.0, False, self.tries + 1
        if self.tries > _MOST_TRIES:
            raise InputError("games end before this seat moves: use fewer opening plies")
        return self.seeds[CHANCE]


def spar(
    game: Game, opponents: Sequence[Table], rules: SparringRules, weights: np.ndarray,
    first_seed: int, chances: np.ndarray,
) -> Rollout:  # fmt: skip
    """A job. `chances` are in (0, 1], by (step, env), and pick the learner's moves."""
    return _Sparring(game, opponents, rules, weights, chances).play(first_seed)


class _Sparring:
    def __init__(
        self, game: Game, opponents: Sequence[Table], rules: SparringRules, weights: np.ndarray,
        chances: np.ndarray,
    ) -> None:  # fmt: skip
        self.batch, self.rules, self.weights = game.batch(), rules, weights
        self.batch.expect_tables()
        self.chances, (self.steps, envs) = np.ascontiguousarray(chances), chances.shape
        made = {id(table): table.agent(game) for table in opponents}
        self.agents = [made[id(table)] for table in opponents]
        self.tables = tuple(map(np.array, zip(*(a.linear for a in self.agents), strict=True)))
        self.reach = int(np.abs(self.tables[0]).sum(axis=2).max())
        seen, done = (self.steps + 1, envs), (self.steps, envs)
        self.out = Rollout(
            np.zeros((*seen, rules.slots, len(game.features)), np.float32),
            np.zeros(seen, np.int64),
            np.zeros(seen), np.zeros(seen, np.int64), np.zeros(done, np.int64), np.zeros(done),
            np.zeros(done, bool),
        )  # fmt: skip

    def play(self, first_seed: int) -> Rollout:
        live = [_Env(number, first_seed + number) for number in range(self.chances.shape[1])]
        self._start(live)
        while live:
            seats = self._movers(live)
            self._pay([e for e, seat in zip(live, seats, strict=True) if self._is_up(e, seat)])
            positions = [env.position for env in live]
            actions = self._choose(live, positions, seats)
            if None in actions:
                live = [env for env, a in zip(live, actions, strict=True) if a is not None]
                positions, actions = (
                    [e.position for e in live],
                    [a for a in actions if a is not None],
                )
            self.batch.play(positions, actions)
        return self.out

    def _is_up(self, env: _Env, seat: int | None) -> bool:
        return env.waiting and seat == env.seat

    def _start(self, envs: Sequence[_Env]) -> None:
        starts = self.batch.start([env.deal(len(self.agents)) for env in envs])
        for env, position in zip(envs, starts, strict=True):
            env.position = position

    def _movers(self, envs: Sequence[_Env]) -> list[int | None]:
        """Finished games are paid for, and make way for new ones."""
        while None in (seats := self.batch.movers([env.position for env in envs])):
            over = [env for env, seat in zip(envs, seats, strict=True) if seat is None]
            self._pay(paid := [env for env in over if env.waiting])
            for env, (winner, _) in zip(
                paid, self.batch.results([e.position for e in paid]), strict=True
            ):
                bonus = 0 if winner is None else 1 if winner == env.seat else -1
                self.out.rewards[env.step - 1, env.number] += bonus * self.rules.win_bonus
                self.out.ends[env.step - 1, env.number] = True
            self._start(over)
        return seats

    def _pay(self, envs: Sequence[_Env]) -> None:
        """For their last moves: the change in the lead since."""
        rewards, leads = self.out.rewards, self.out.leads
        for env, scores in zip(envs, self.batch.scores([e.position for e in envs]), strict=True):
            lead = float(scores[env.seat] - scores[1 - env.seat])
            rewards[env.step - 1, env.number], env.lead = lead - env.lead, lead
            leads[env.step, env.number] = lead

    def _choose(self, envs: Sequence[_Env], positions: list, seats: Sequence[int | None]) -> list:
        """Each env's move, or None for one whose rollout is complete."""
        legal, actions, rows, asks = self.batch.legal(positions), [], [], []
        for row, (env, seat) in enumerate(zip(envs, seats, strict=True)):
            ply, env.ply, action = env.ply, env.ply + 1, None
            if ply < self.rules.opening_plies:
                action = legal[row][draw(env.seeds[OPENING], ply) % len(legal[row])]
            elif seat == env.seat:
                rows.append(row)
                asks += _LEARNER, len(legal[row]), env.step, env.number, seat
                if not env.waiting:
                    self.out.leads[env.step, env.number] = 0
                env.step, env.waiting, env.tries = env.step + 1, True, 0
            elif self.agents[env.opponent].is_uniform:
                action = legal[row][draw(env.seeds[1 - env.seat], ply) % len(legal[row])]
            else:
                rows.append(row)
                asks += env.opponent, len(legal[row]), ply, env.seeds[1 - env.seat], seat
            actions.append(action)
        if rows:
            features = self.batch.features([positions[r] for r in rows], [legal[r] for r in rows])
            asked, picked = np.array(asks).reshape(len(rows), -1), np.empty(len(rows), np.int64)
            work = np.empty(len(features), np.int64), np.empty(len(features), np.float32)
            given = features, asked, self.weights, self.chances, *self.tables
            largest = _pick_moves(*given, *work, *self.out[:2], *self.out[3:5], picked)
            for row, index in zip(rows, picked.tolist(), strict=True):
                actions[row] = None if index < 0 else legal[row][index]
            if largest * FEATURE_SCALE * self.reach >= COMPILED_SCORES:
                for row, (opponent, _, ply, seed, _) in zip(rows, asked.tolist(), strict=True):
                    if opponent != _LEARNER:
                        state = self.batch.state(positions[row])
                        actions[row] = self.agents[opponent].choose_action(state, seed, range(ply))
        return actions


@kernel
def _pick_moves(
    features: np.ndarray, asks: np.ndarray, weights: np.ndarray, chances: np.ndarray,
    tables: np.ndarray, temperatures: np.ndarray, switches: np.ndarray, scores: np.ndarray,
    odds: np.ndarray, seen: np.ndarray, choices: np.ndarray, seats: np.ndarray,
    actions: np.ndarray, picked: np.ndarray,
) -> float:  # fmt: skip
    """Fill `picked` with indices, and record the learner's turns. Returns the largest feature."""
    first, largest, columns = 0, 0.0, features.shape[1]
    for row in range(len(asks)):
        who, count = asks[row, 0], asks[row, 1]
        own, first = features[first : first + count], first + count
        if who != _LEARNER:
            ply, seed = asks[row, 2], asks[row, 3]
            phase = 1 if ply >= switches[who] else 0
            for action in range(count):
                scores[action] = 0
                for k in range(columns):
                    largest = max(largest, abs(own[action, k]))
                    counted = np.int64(np.rint(own[action, k] * FEATURE_SCALE))
                    scores[action] += counted * tables[who, phase, k]
                scores[action] = min(max(scores[action], -COMPILED_SCORES), COMPILED_SCORES)
            heat = temperatures[who, phase] * FEATURE_SCALE
            picked[row] = pick(scores, count, heat, compiled_draw(seed, ply))
            continue
        step, env, count = asks[row, 2], asks[row, 3], min(count, seen.shape[2])
        choices[step, env], seats[step, env], best = count, asks[row, 4], np.float32(-np.inf)
        for action in range(count):
            odds[action] = 0
            for k in range(columns):
                seen[step, env, action, k] = own[action, k]
                odds[action] += weights[k] * seen[step, env, action, k]
            best = max(best, odds[action])
        picked[row] = -1
        if step < len(actions):
            whole, running, index = 0.0, 0.0, 0
            for action in range(count):
                whole += math.exp(np.float64(odds[action] - best))
            for action in range(count - 1):
                running += math.exp(np.float64(odds[action] - best))
                index += running < chances[step, env] * whole
            picked[row] = actions[step, env] = index
    return largest
