"""One generation's games, and the lessons in them. Workers run this, and need no torch.

There is no search. A position's target policy is softmax((Q + β log π) / (α + β)): a step from
the network's policy π towards its own action values Q, which α keeps from growing too sure
(KLENT, arXiv 2602.10894). The move that was played learns a λ-return (Retrace, Munos et al.,
2016). A game's lessons depend neither on the others in its batch nor on who plays it.
"""

import math
import pickle
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...agents.encoding.encoding import Encoding
from ...agents.networks import OUTPUT_ONE, Dense, Layers, Payoff
from ...envs.compiling import kernel
from ...envs.core import CHANCE, OPENING, Batch, game_seeds
from ...envs.core.sampling_kernels import draw
from .late_actions import LateActions

_WIDTH = 256
"""Games in step."""
_WANDER = 0.03
"""The part of moves that are made at random."""
_LAMBDA = 0.8
_TO_COME = np.empty(0)
"""Stands for a column of `Lessons` that is filled in once the games are over."""


class Regime(NamedTuple):
    alpha: float
    beta: float
    greed: float
    """Values are those of the policy raised to this power, which explores less than it does."""
    opening: int
    """Half of the games open with up to this many random plies, to start somewhere new."""
    discount: float
    cap: int
    """Plies after which a game is broken off, and the network's guess stands for its result."""
    draws_count_leads: bool = False
    """A draw is worth something to whoever leads, in a game that beginners hardly ever win."""


class Lessons(NamedTuple):
    """By position, except that `rows`, `action_inputs` and `targets` are by legal action."""

    order: np.ndarray
    """Sorts the positions by game and ply."""
    inputs: np.ndarray
    choices: np.ndarray
    played: np.ndarray
    """An index among the position's own actions."""
    returns: np.ndarray
    spreads: np.ndarray
    """How much the values of its actions differ."""
    rows: np.ndarray
    action_inputs: np.ndarray
    targets: np.ndarray
    rowless: np.ndarray
    """The `ActionKey` of each move that was made and has no row of its own yet."""

    @classmethod
    def join(cls, parts: Sequence["Lessons"]) -> "Lessons":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


@lru_cache(maxsize=32)
def _unpacked(stage: bytes) -> tuple[Batch, Encoding, Payoff]:
    game, encoding, payoff = pickle.loads(stage)
    return game.batch(), encoding, payoff


def play_lessons(
    stage: bytes, layers: Layers, late: LateActions, regime: Regime, seed: int, games: range
) -> Lessons:
    """A job. `stage` is the pickled game, encoding and payoff, which a worker unpacks once."""
    batch, encoding, payoff = _unpacked(stage)
    dense, width = Dense(encoding, layers), _WIDTH if batch.game.plays_in_step else 1
    parts = np.array_split(games, -(-len(games) // width))
    return Lessons.join([_play(batch, dense, late, payoff, regime, seed, part) for part in parts])


class _Ply(NamedTuple):
    games: np.ndarray
    seats: np.ndarray
    figures: np.ndarray
    """By position: its value, that of the move played, that move's trace, and the spread."""


def _play(
    batch: Batch,
    dense: Dense,
    late: LateActions,
    payoff: Payoff,
    regime: Regime,
    seed: int,
    numbers: np.ndarray,
) -> Lessons:
    seeds = game_seeds(seed, batch.game.board, int(numbers[0]), len(numbers))
    live, positions = np.arange(len(numbers)), batch.start(seeds[:, CHANCE].tolist())
    ends = np.full(len(numbers), np.nan)
    plies: list[_Ply] = []
    kept, worth = [], payoff.counting_leads if regime.draws_count_leads else payoff.of
    for ply in range(regime.cap + 1):
        movers = batch.movers(positions)
        if None in movers:
            over = np.array([seat is None for seat in movers])
            results = batch.results([positions[row] for row in np.flatnonzero(over)])
            ends[live[over]] = [worth(*result) / OUTPUT_ONE for result in results]
            live, positions = live[~over], [positions[row] for row in np.flatnonzero(~over)]
        if not positions or ply == regime.cap:
            break
        seats = [seat for seat in movers if seat is not None]
        seen = dense.encoding.look(batch, positions, seats, batch.legal(positions))
        rowless = late.place(seen, dense.encoding, batch, positions)
        targets, figures = np.empty(len(seen.rows), np.float32), np.empty((len(live), 4))
        played = np.empty(len(live), np.int64)
        streams = seeds[live, OPENING]
        _improve(*dense.run(seen), seen.starts, regime, streams, ply, targets, played, figures)
        made = seen.starts[:-1] + played
        batch.play(positions, seen.actions[made].tolist())
        plies.append(_Ply(live, np.array(seats), figures))
        keys = [rowless[index] for index in made.tolist() if index in rowless] if rowless else []
        kept.append(
            Lessons(
                order=_TO_COME,
                inputs=seen.inputs,
                choices=np.diff(seen.starts),
                played=played,
                returns=_TO_COME,
                spreads=figures[:, 3],
                rows=seen.rows,
                action_inputs=seen.action_inputs,
                targets=targets,
                rowless=np.array(keys, object),
            )
        )
    returns = _returns(plies, ends, regime, batch.game.hidden_information)
    return Lessons.join(
        [
            lessons._replace(order=numbers[step.games] * regime.cap + ply, returns=returns[ply])
            for ply, (step, lessons) in enumerate(zip(plies, kept, strict=True))
        ]
    )


def _returns(
    plies: Sequence[_Ply], ends: np.ndarray, regime: Regime, hidden: bool
) -> list[np.ndarray]:
    """By ply, what each move came to for its maker.

    With secrets, the other seat's opinion rests on what it alone knows. So each seat then looks
    only to its own next turn.
    """
    ahead, returns = np.stack([ends, ends], axis=1), []
    for games, seats, figures in reversed(plies):
        value, guess, trace, _ = figures.T
        sign, chain = 1 - 2 * seats, seats * hidden
        came = sign * ahead[games, chain] * regime.discount
        came = np.where(np.isnan(came), guess, came)
        ahead[games, chain] = sign * (value + _LAMBDA * trace * (came - guess))
        returns.append(came.astype(np.float32))
    return returns[::-1]


@kernel
def _improve(
    logits: np.ndarray, values: np.ndarray, starts: np.ndarray, regime: Regime, seeds: np.ndarray,
    ply: int, targets: np.ndarray, played: np.ndarray, figures: np.ndarray,
) -> None:  # fmt: skip
    """Fill in each position's target policy, a move drawn from it, and `_Ply.figures`."""
    scale = 1 / (OUTPUT_ONE * (regime.alpha + regime.beta))
    for row in range(len(played)):
        low, count = starts[row], starts[row + 1] - starts[row]
        best, mean, variance, whole, greedy, value = -np.inf, 0.0, 0.0, 0.0, 0.0, 0.0
        for at in range(low, low + count):
            best = max(best, values[at] + regime.beta * logits[at])
            mean += values[at] / count
        for at in range(low, low + count):
            targets[at] = math.exp((values[at] + regime.beta * logits[at] - best) * scale)
            whole += targets[at]
            variance += (values[at] - mean) ** 2 / count
        opens = ply < draw(seeds[row], 0) % (2 * regime.opening) - regime.opening
        wander = 1.0 if opens else _WANDER
        left, choice = draw(seeds[row], ply + 1) / 2**53, low
        for at in range(low, low + count):
            targets[at] /= whole
            weight = targets[at] ** regime.greed
            greedy, value = greedy + weight, value + weight * values[at]
            choice = at if left >= 0 else choice
            left -= (1 - wander) * targets[at] + wander / count
        chance = (1 - wander) * targets[choice] + wander / count
        played[row] = choice - low
        figures[row, 0], figures[row, 1] = value / greedy / OUTPUT_ONE, values[choice] / OUTPUT_ONE
        figures[row, 2] = min(targets[choice] ** regime.greed / greedy / chance, 1.0)
        figures[row, 3] = math.sqrt(variance) / OUTPUT_ONE
