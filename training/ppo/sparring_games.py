"""Playing PPO's rollouts in a game with no compiled engine. Workers run this, without torch.

The games are the very ones that a `GameEnv` each would play under a `SyncVectorEnv`, and a test
checks that. Here each env goes at its own pace, so that one call to the rules serves the learner in
some envs and its opponents in others. The opponents are tables of feature weights. In one game,
one of them plays every other seat, a partner's too.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...agents.tables import COMPILED_SCORES, Table
from ...envs.compiling import inlined, kernel
from ...envs.core import (
    CHANCE,
    FEATURE_SCALE,
    MAX_SEED,
    OPENING,
    SEEDS_PER_GAME,
    Game,
    InputError,
    LegalActions,
    Position,
    random_action,
    seat_seed,
)
from ...envs.core.picking.sampling_kernels import draw, pick

_MOST_GAMES_WITHOUT_A_TURN = 100
"""An env gives up if this many games in a row end before the learner has moved."""

_MOVER, _LEGAL_COUNT, _ENV, _STEP, _SEAT, _PLY, _SEED = range(7)
"""These are the columns of a request for a move, as `_pick_moves` reads them.

The mover is an index among the opponents, or `_LEARNER`. The step counts the learner's moves in the
env's rollout, and the seed is that of the opponent's seat.
"""
_LEARNER = -1
_NO_MOVE = -1
"""`_pick_moves` gives this for an env whose rollout is complete."""


class SparringRules(NamedTuple):
    """How a rollout's games are opened and rewarded, and how much of them the learner sees."""

    opening_plies: int
    """Each game opens with this many random moves."""
    win_bonus: float
    """A win adds this many points to the last reward, and a loss takes as many away."""
    action_slots: int
    """The learner sees no more than this many of the legal actions."""


class Rollout(NamedTuple):
    """The learner's turns in some envs. Each array's first two axes are (step, env).

    The first four arrays have one step more, for the position in which the rollout stopped.
    """

    features: np.ndarray
    """These have the shape (steps + 1, envs, action slots, features), and are padded with 0."""
    legal_counts: np.ndarray
    leads: np.ndarray
    """Each is the lead of the learner's side in score, and is 0 at its first turn of a game."""
    seats: np.ndarray
    actions: np.ndarray
    """Each is an index among the position's legal actions."""
    rewards: np.ndarray
    """Each is the change in the learner's lead until its next turn, plus any bonus, in points."""
    dones: np.ndarray
    """These say whether the game ended before the learner's next turn."""


def play_rollout(
    game: Game,
    opponents: Sequence[Table],
    rules: SparringRules,
    weights: np.ndarray,
    first_seed: int,
    uniforms: np.ndarray,
) -> Rollout:
    """Play one rollout of the learner against `opponents`, in envs seeded from `first_seed` on.

    The learner samples a softmax of `weights` × features. `uniforms` holds a random number in
    (0, 1] for each (step, env), which picks that move, and its shape gives the rollout's size.
    """
    return _RolloutPlayer(game, opponents, rules, weights, uniforms).play(first_seed)


class _Env:
    """One env of a rollout, which plays one game after another."""

    position: Position

    def __init__(self, number: int, seed: int) -> None:
        """Make the env with this index in the rollout. All of its games are drawn from `seed`."""
        self.number, self._random = number, np.random.default_rng(seed)
        self.step = 0
        """The learner has had this many turns in the rollout."""
        self.games_without_a_turn = 0

    def deal_game(self, seats: int, opponents: int) -> int:
        """Begin a new game: draw one of so many `seats`, one of so many `opponents`, and the seeds.

        Return the seed for the game's own luck. Raise `InputError` if too many games in a row have
        ended before the learner's first turn.
        """
        self.seat = int(self._random.integers(seats))
        """The learner sits here."""
        self.opponent = int(self._random.integers(opponents))
        self.seeds = self._random.integers(MAX_SEED, size=SEEDS_PER_GAME).tolist()
        self.ply = 0
        self.lead = 0.0
        """This was the learner's lead when it was last rewarded."""
        self.awaits_reward = False
        """This is true once the learner has moved in this game."""
        self.games_without_a_turn += 1
        if self.games_without_a_turn > _MOST_GAMES_WITHOUT_A_TURN:
            raise InputError("games end before this seat moves: use fewer opening plies")
        return self.seeds[CHANCE]


class _RolloutPlayer:
    """The state of `play_rollout`: the batch of games, the opponents, and the arrays to fill."""

    def __init__(
        self,
        game: Game,
        opponents: Sequence[Table],
        rules: SparringRules,
        weights: np.ndarray,
        uniforms: np.ndarray,
    ) -> None:
        """Prepare the opponents for the compiled kernel, and allocate the rollout."""
        self._batch, self._rules, self._weights = game.batch(), rules, weights
        self._batch.expect_tables()
        self._uniforms = np.ascontiguousarray(uniforms)

        distinct = {id(table): table.scorer(game) for table in opponents}
        self._opponents = [distinct[id(table)] for table in opponents]
        tables = [agent.linear for agent in self._opponents]
        self._table_weights = np.array([table.weights for table in tables])
        self._table_temperatures = np.array([table.temperatures for table in tables])
        self._table_switches = np.array([table.switch for table in tables])
        self._largest_l1_norm = int(np.abs(self._table_weights).sum(axis=2).max())

        steps, envs = uniforms.shape
        by_turn, by_move = (steps + 1, envs), (steps, envs)
        self._rollout = Rollout(
            features=np.zeros((*by_turn, rules.action_slots, len(game.features)), np.float32),
            legal_counts=np.zeros(by_turn, np.int64),
            leads=np.zeros(by_turn),
            seats=np.zeros(by_turn, np.int64),
            actions=np.zeros(by_move, np.int64),
            rewards=np.zeros(by_move),
            dones=np.zeros(by_move, bool),
        )

    def play(self, first_seed: int) -> Rollout:
        """Play the whole rollout, a ply at a time in all envs, and return it.

        Env number i is seeded with `first_seed` + i.
        """
        envs = [_Env(number, first_seed + number) for number in range(self._uniforms.shape[1])]
        self._start_games(envs)
        while envs:
            seats = self._replace_finished_games(envs)
            back_at_learner = [
                env
                for env, seat in zip(envs, seats, strict=True)
                if env.awaits_reward and seat == env.seat
            ]
            self._reward_last_moves(back_at_learner)
            actions = self._choose_moves(envs, seats)
            envs = [env for env, action in zip(envs, actions, strict=True) if action is not None]
            moves = [action for action in actions if action is not None]
            self._batch.play([env.position for env in envs], moves)
        return self._rollout

    def _start_games(self, envs: Sequence[_Env]) -> None:
        """Start a new game in each of these envs, replacing its position."""
        seats, opponents = self._batch.seating.seats, len(self._opponents)
        starts = self._batch.start([env.deal_game(seats, opponents) for env in envs])
        for env, position in zip(envs, starts, strict=True):
            env.position = position

    def _replace_finished_games(self, envs: Sequence[_Env]) -> list[int | None]:
        """Record the last reward of each game that has ended, and start a new one in its env.

        Return each env's seat to move.
        """
        while None in (seats := self._batch.movers([env.position for env in envs])):
            finished = [env for env, seat in zip(envs, seats, strict=True) if seat is None]
            rewarded = [env for env in finished if env.awaits_reward]
            self._reward_last_moves(rewarded)
            winners = self._batch.winners([env.position for env in rewarded])
            for env, winner in zip(rewarded, winners, strict=True):
                sign = self._batch.seating.outcome(winner, env.seat)
                self._rollout.rewards[env.step - 1, env.number] += sign * self._rules.win_bonus
                self._rollout.dones[env.step - 1, env.number] = True
            self._start_games(finished)
        return seats

    def _reward_last_moves(self, envs: Sequence[_Env]) -> None:
        """Reward the learner's last move in each env with the change in its lead since then."""
        rewards, leads = self._rollout.rewards, self._rollout.leads
        all_scores = self._batch.scores([env.position for env in envs])
        for env, scores in zip(envs, all_scores, strict=True):
            lead = float(self._batch.seating.lead(scores, env.seat))
            rewards[env.step - 1, env.number] = lead - env.lead
            leads[env.step, env.number] = env.lead = lead

    def _choose_moves(self, envs: Sequence[_Env], seats: Sequence[int | None]) -> list[int | None]:
        """Return each env's next move, whoever makes it, or None if its rollout is complete.

        `seats` has each env's seat to move. This advances the envs' counters and records the
        learner's turns in the rollout, but does not play the moves.
        """
        legal = self._batch.legal([env.position for env in envs])
        actions: list[int | None] = [None] * len(envs)
        rows, requests = [], []
        for row, (env, seat) in enumerate(zip(envs, seats, strict=True)):
            ply, opponents_seed = env.ply, seat_seed(env.seeds, seat or 0)
            env.ply += 1
            # A random move needs no features, so it is made at once.
            if ply < self._rules.opening_plies:
                actions[row] = random_action(legal[row], env.seeds[OPENING], ply)
                continue
            if seat != env.seat and self._opponents[env.opponent].is_uniform:
                actions[row] = random_action(legal[row], opponents_seed, ply)
                continue
            mover = _LEARNER if seat == env.seat else env.opponent
            rows.append(row)
            requests += mover, len(legal[row]), env.number, env.step, seat, ply, opponents_seed
            if mover == _LEARNER:
                if not env.awaits_reward:
                    self._rollout.leads[env.step, env.number] = 0
                env.step, env.awaits_reward, env.games_without_a_turn = env.step + 1, True, 0
        if rows:
            moves = self._choose_by_features(
                [envs[row].position for row in rows],
                [legal[row] for row in rows],
                np.array(requests).reshape(len(rows), -1),
            )
            for row, move in zip(rows, moves, strict=True):
                actions[row] = move
        return actions

    def _choose_by_features(
        self, positions: list[Position], legal: LegalActions, requests: np.ndarray
    ) -> list[int | None]:
        """Return the learner's or an opponent's move in each position, recording the learner's.

        `requests` has a row for each position, with the columns `_MOVER` to `_SEED`. A move is None
        if the env's rollout is complete.
        """
        features = self._batch.features(positions, legal)
        picks = np.empty(len(requests), np.int64)
        largest_feature = _pick_moves(
            features,
            requests,
            self._weights,
            self._uniforms,
            self._table_weights,
            self._table_temperatures,
            self._table_switches,
            np.empty(len(features), np.int64),
            np.empty(len(features), np.float32),
            self._rollout.features,
            self._rollout.legal_counts,
            self._rollout.seats,
            self._rollout.actions,
            picks,
        )
        moves = [
            None if index == _NO_MOVE else actions[index]
            for actions, index in zip(legal, picks.tolist(), strict=True)
        ]
        # Where the kernel's integers may have overflowed, the tables choose again, exactly.
        if largest_feature * FEATURE_SCALE * self._largest_l1_norm >= COMPILED_SCORES:
            for row, request in enumerate(requests.tolist()):
                if request[_MOVER] != _LEARNER:
                    agent, state = (
                        self._opponents[request[_MOVER]],
                        self._batch.state(positions[row]),
                    )
                    moves[row] = agent.choose_action(state, request[_SEED], range(request[_PLY]))
        return moves


@kernel
def _pick_moves(
    features: np.ndarray,
    requests: np.ndarray,
    weights: np.ndarray,
    uniforms: np.ndarray,
    table_weights: np.ndarray,
    table_temperatures: np.ndarray,
    table_switches: np.ndarray,
    scores: np.ndarray,
    logits: np.ndarray,
    rollout_features: np.ndarray,
    rollout_legal_counts: np.ndarray,
    rollout_seats: np.ndarray,
    rollout_actions: np.ndarray,
    picks: np.ndarray,
) -> float:
    """Fill `picks` with the index of the move chosen for each request, among its legal moves.

    `requests` has a row for each position, with the columns `_MOVER` to `_SEED`. `features` has a
    row for each legal move, one request after another. The learner chooses by `weights` and
    `uniforms`, as in `play_rollout`, and its turns are recorded in the `rollout_` arrays. The
    `table_` arrays hold the opponents' `CompiledTable` forms. `scores` and `logits` are scratch
    space. Return the largest absolute feature that an opponent weighed, as a check for overflow.
    """
    first, largest_feature = 0, 0.0
    for row in range(len(requests)):
        mover, count = requests[row, _MOVER], requests[row, _LEGAL_COUNT]
        own_features = features[first : first + count]
        first += count

        if mover != _LEARNER:
            # An opponent picks as a table does anywhere else.
            ply, seed = requests[row, _PLY], requests[row, _SEED]
            phase = 1 if ply >= table_switches[mover] else 0
            largest = _score_moves(own_features, table_weights[mover, phase], scores)
            largest_feature = max(largest_feature, largest)
            temperature = table_temperatures[mover, phase] * FEATURE_SCALE
            picks[row] = pick(scores, count, temperature, draw(seed, ply))
            continue

        # The learner's position is recorded, even if it is the one in which the rollout stops.
        step, env = requests[row, _STEP], requests[row, _ENV]
        recorded = rollout_features[step, env]
        count = min(count, len(recorded))
        rollout_legal_counts[step, env], rollout_seats[step, env] = count, requests[row, _SEAT]
        for action in range(count):
            logits[action] = 0
            for feature in range(len(weights)):
                recorded[action, feature] = own_features[action, feature]
                logits[action] += weights[feature] * recorded[action, feature]
        picks[row] = _NO_MOVE
        if step < len(rollout_actions):
            picks[row] = _sample_softmax(logits, count, uniforms[step, env])
            rollout_actions[step, env] = picks[row]
    return largest_feature


@inlined
def _score_moves(features: np.ndarray, weights: np.ndarray, scores: np.ndarray) -> float:
    """Fill `scores` with each move's `features` · `weights`, in fixed point.

    `features` has a row for each move. Return the largest absolute value in it.
    """
    largest = 0.0
    for action in range(len(features)):
        scores[action] = 0
        for feature in range(len(weights)):
            largest = max(largest, abs(features[action, feature]))
            fixed_point = np.int64(np.rint(features[action, feature] * FEATURE_SCALE))
            scores[action] += fixed_point * weights[feature]
        scores[action] = min(max(scores[action], -COMPILED_SCORES), COMPILED_SCORES)
    return largest


@inlined
def _sample_softmax(logits: np.ndarray, count: int, uniform: float) -> int:
    """Return the index that `uniform`, in (0, 1], picks from a softmax of `logits[:count]`."""
    best = np.float32(-np.inf)
    for action in range(count):
        best = max(best, logits[action])
    total, cumulative, index = 0.0, 0.0, 0
    for action in range(count):
        total += math.exp(np.float64(logits[action] - best))
    for action in range(count - 1):
        cumulative += math.exp(np.float64(logits[action] - best))
        index += cumulative < uniform * total
    return index
