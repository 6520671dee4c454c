"""Playing a generation's games, and turning them into samples. Workers run this, without torch.

There is no search. A position's target policy is softmax((Q + β log π) / (α + β)): a step from
the network's policy π towards its own action values Q, which α keeps from growing too sure
(KLENT, arXiv 2602.10894). The value of the move that was played learns a λ-return (Retrace, Munos
et al., 2016). A game's samples depend neither on the other games in its batch nor on the worker.

Values and returns are in units of the game's `Payoff`, in which a win is worth about 1.
"""

import math
import pickle
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...agents.encoding.encoding import Encoded, Encoding
from ...agents.networks import OUTPUT_ONE, Dense, Layers, Payoff
from ...envs.compiling import kernel
from ...envs.core import CHANCE, OPENING, Batch, Game, Seating, draws, game_seeds
from ...envs.core.picking.sampling_kernels import draw
from .late_actions import LateActions

_GAMES_IN_STEP = 512
"""At most this many games are played in lockstep."""
_EPSILON = 0.03
"""This fraction of the moves is made uniformly at random, to explore."""
_WEAK_PARTNER_ONE_IN, _WEAK_EPSILON = 3, 0.4
"""Where seats have partners, one seat in one of so many games makes this fraction at random.

So the network learns to play beside someone who errs, and not only beside itself.
"""
_WEAK_SEAT_DRAW = 2**30
"""This index in a game's stream of numbers is past any ply's."""
_LOOSE, _CAREFUL = 0.7, 2.5
"""Loose and careful moves are drawn from the target policy raised to these powers."""
_DRAW_RANGE = 2**53
"""`draw` returns a whole number below this."""


class PlayConfig(NamedTuple):
    """How one generation's games are played, and how their targets are made."""

    alpha: float
    """This is α, the weight of the target policy's entropy. More of it keeps the policy softer."""
    beta: float
    """This is β, the weight of the divergence from the present policy. More makes steps smaller."""
    return_lambda: float
    """This is the λ of the λ-return. At 1, a return would lean wholly on how its game went on."""
    move_cap: int
    """A game is broken off after this many plies, and the network's value stands for its result."""
    draws_count_leads: bool = False
    """A draw is worth something to whoever leads, in a game that beginners hardly ever win."""
    sharpness: float = 1.0
    """Values are learned for the target policy raised to this power, which explores less."""
    opening_plies: int = 1
    """Up to half of the games open with random moves, fewer than this many, to start afresh."""
    loose_plies: int = 0
    """Unless this is 0, a game is played loosely for up to this many plies, and then carefully.

    So the network meets the positions that weak play leads to, and learns what they are worth.
    """
    discount: float = 1.0
    """A return shrinks by this factor for each move that it is passed back."""
    anticipation: float = 0.0
    """A move's odds of being played are raised by e to the power of this times its value.

    So values are learned against where the policy is heading, and not where it has been. Mixes that
    answer one another then spiral in to their equilibrium, and don't circle it (the extragradient
    method, with a longer step ahead than is taken: Hsieh et al., arXiv 2003.10162).
    """
    magnet_part: float = 0.0
    """This part of β holds the target near the magnet, an older policy, and not the present one.

    That stops mixes from circling in a long game, where values lag too far for anticipation. Unlike
    a larger α it leaves no bias, since the magnet moves on (Perolat et al., arXiv 2002.08456).
    """


class Samples(NamedTuple):
    """The positions of some games on one board, with their training targets.

    The first six arrays have an entry for each position. The next three have an entry for each
    legal action, one position after another.
    """

    sort_keys: np.ndarray
    """Sorting by these orders the positions by game and then by ply."""
    inputs: np.ndarray
    """These are the network's inputs, as uint8 with the shape (positions, width)."""
    legal_counts: np.ndarray
    played: np.ndarray
    """Each is the index of the move that was made, among the position's legal actions."""
    returns: np.ndarray
    """Each is the target for the value of the move that was made, for the seat that made it."""
    value_spreads: np.ndarray
    """Each is the standard deviation of the network's values of the position's legal actions."""
    head_rows: np.ndarray
    """Each is the row of the network's head that scores the action."""
    action_inputs: np.ndarray
    """These are each action's encoded features, as uint8 with the shape (actions, width)."""
    target_policy: np.ndarray
    """Each is the action's target probability."""
    new_actions: np.ndarray
    """These are the `ActionKey`s of the moves that were made, and have no row of their own yet."""

    @classmethod
    def join(cls, parts: Sequence["Samples"]) -> "Samples":
        """Return the samples of all the parts, in order."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class _Decisions(NamedTuple):
    """What `_decide` works out at one ply. Values are for the seat to move.

    `target_policy` has an entry for each legal action, and the rest have one for each position.
    """

    target_policy: np.ndarray
    played: np.ndarray
    """Each is the index of the chosen move, among the position's legal actions."""
    position_values: np.ndarray
    """Each is the mean of the position's action values, under the sharpened policy."""
    played_values: np.ndarray
    """Each is the network's value of the chosen move."""
    traces: np.ndarray
    """Each is Retrace's ratio for the chosen move: sharpened over playing probability, up to 1."""
    value_spreads: np.ndarray


class _Ply(NamedTuple):
    """One ply of the games that were still going on."""

    games: np.ndarray
    """These are the games' indices in their batch."""
    seats: np.ndarray
    """These are the seats to move."""
    encoded: Encoded
    decisions: _Decisions
    new_actions: np.ndarray


def play_samples(
    setup: bytes,
    layers: Layers,
    magnet_layers: Layers | None,
    late: LateActions,
    config: PlayConfig,
    seed: int,
    games: range,
) -> Samples:
    """Play the games with these numbers, with the network `layers` in every seat, as one job.

    Return their positions with training targets. `setup` is the pickled game, encoding and payoff.
    `late` has the actions that were first met in training. `seed` and a game's number fix its luck.
    """
    batch, encoding, payoff = _unpickle_setup(setup)
    network = Dense(encoding, layers)
    magnet = Dense(encoding, magnet_layers) if magnet_layers else None
    at_once = _GAMES_IN_STEP if batch.game.plays_in_step else 1
    groups = np.array_split(games, math.ceil(len(games) / at_once))
    return Samples.join(
        [_play_in_step(batch, network, magnet, late, payoff, config, seed, each) for each in groups]
    )


@lru_cache(maxsize=32)
def _unpickle_setup(setup: bytes) -> tuple[Batch, Encoding, Payoff]:
    """Return a `Batch` that plays the pickled game, with the encoding and the payoff, cached."""
    game, encoding, payoff = pickle.loads(setup)
    return game.batch(), encoding, payoff


def _play_in_step(
    batch: Batch,
    network: Dense,
    magnet: Dense | None,
    late: LateActions,
    payoff: Payoff,
    config: PlayConfig,
    seed: int,
    numbers: np.ndarray,
) -> Samples:
    """Do the work of `play_samples` for games with consecutive `numbers`, all in lockstep."""
    seeds = game_seeds(seed, batch.game.board, int(numbers[0]), len(numbers))
    live, positions = np.arange(len(numbers)), batch.start(seeds[:, CHANCE].tolist())
    seating, weak_seats = batch.seating, _weak_seats(batch.seating, seeds)
    viewpoints = range(1 if _shares_a_viewpoint(batch.game) else seating.seats)
    outcomes = np.full((len(numbers), len(viewpoints)), np.nan)
    plies: list[_Ply] = []
    for ply in range(config.move_cap + 1):
        # Record the outcomes of the games that have ended, and drop those games.
        movers = batch.movers(positions)
        if None in movers:
            is_over = np.array([seat is None for seat in movers])
            ended = [positions[row] for row in np.flatnonzero(is_over)]
            for seat in viewpoints:
                payoffs = payoff.values(batch, ended, seat, config.draws_count_leads)
                outcomes[live[is_over], seat] = np.array(payoffs) / OUTPUT_ONE
            live, positions = live[~is_over], [positions[row] for row in np.flatnonzero(~is_over)]
        if not positions or ply == config.move_cap:
            break

        # Run the network, improve on its policy, and draw a move in each game.
        seats = [seat for seat in movers if seat is not None]
        encoded = network.encoding.encode_positions(batch, positions, seats, batch.legal(positions))
        without_rows = late.assign_rows(encoded, network.encoding, batch, positions)
        logits, values = network.run(encoded)
        if magnet:
            pull = config.magnet_part * (magnet.run(encoded)[0] - logits)
            logits = logits + np.rint(pull).astype(logits.dtype)
        decisions = _Decisions(
            target_policy=np.empty(len(encoded.rows), np.float32),
            played=np.empty(len(live), np.int64),
            position_values=np.empty(len(live)),
            played_values=np.empty(len(live)),
            traces=np.empty(len(live)),
            value_spreads=np.empty(len(live)),
        )
        odds, own_seeds = np.empty(len(logits)), seeds[live, OPENING]
        epsilons = np.where(weak_seats[live] == seats, _WEAK_EPSILON, _EPSILON)
        _decide(logits, values, encoded.starts, config, own_seeds, epsilons, ply, odds, *decisions)

        # Play the moves.
        made = encoded.starts[:-1] + decisions.played
        batch.play(positions, encoded.actions[made].tolist())
        new_actions = [without_rows[index] for index in made.tolist() if index in without_rows]
        plies.append(_Ply(live, np.array(seats), encoded, decisions, np.array(new_actions, object)))

    returns = _lambda_returns(plies, outcomes, config, _shares_a_viewpoint(batch.game))
    return Samples.join(
        [
            Samples(
                sort_keys=numbers[each.games] * config.move_cap + ply,
                inputs=each.encoded.inputs,
                legal_counts=np.diff(each.encoded.starts),
                played=each.decisions.played,
                returns=returns[ply],
                value_spreads=each.decisions.value_spreads,
                head_rows=each.encoded.rows,
                action_inputs=each.encoded.action_inputs,
                target_policy=each.decisions.target_policy,
                new_actions=each.new_actions,
            )
            for ply, each in enumerate(plies)
        ]
    )


def _weak_seats(seating: Seating, seeds: np.ndarray) -> np.ndarray:
    """Return the seat that plays weakly in the game of each row of `seeds`, or a larger number."""
    if not seating.has_partners:
        return np.full(len(seeds), seating.seats)
    return draws(seeds[:, OPENING], _WEAK_SEAT_DRAW) % (_WEAK_PARTNER_ONE_IN * seating.seats)


def _shares_a_viewpoint(game: Game) -> bool:
    """Return whether a position's value to its mover also gives its value to every other seat.

    That takes two opponents who both see everything. With secrets, a seat's values rest on what it
    alone knows, and with a third side, one's loss need not be another's gain.
    """
    return game.seating.is_duel and not game.keeps_secrets


def _lambda_returns(
    plies: Sequence[_Ply], outcomes: np.ndarray, config: PlayConfig, shares_a_viewpoint: bool
) -> list[np.ndarray]:
    """Return, for each ply, the Retrace λ-return of every move, for the seat that made it.

    `outcomes` holds the payoffs by (game, seat), with NaN if the game was broken off. A return
    looks to its own seat's next turn. If the game `shares_a_viewpoint`, there is only the first
    seat's column, and a return looks to the very next position.
    """
    next_return, returns_by_ply = outcomes.copy(), []
    for ply in reversed(plies):
        decided = ply.decisions
        point_of_view, sign = (0, 1 - 2 * ply.seats) if shares_a_viewpoint else (ply.seats, 1)
        returns = sign * next_return[ply.games, point_of_view] * config.discount
        returns = np.where(np.isnan(returns), decided.played_values, returns)
        correction = config.return_lambda * decided.traces * (returns - decided.played_values)
        next_return[ply.games, point_of_view] = sign * (decided.position_values + correction)
        returns_by_ply.append(returns.astype(np.float32))
    return returns_by_ply[::-1]


@kernel
def _decide(
    logits: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    config: PlayConfig,
    seeds: np.ndarray,
    epsilons: np.ndarray,
    ply: int,
    odds: np.ndarray,
    target_policy: np.ndarray,
    played: np.ndarray,
    position_values: np.ndarray,
    played_values: np.ndarray,
    traces: np.ndarray,
    value_spreads: np.ndarray,
) -> None:
    """Work out each position's target policy and draw a move, filling in the last six arrays.

    Those are the fields of `_Decisions`. `logits` and `values` are the network's for each action,
    in fixed point with `OUTPUT_ONE` as 1. Position i has the actions from `starts[i]` up to
    `starts[i + 1]`, draws its randomness from `seeds[i]`, and moves at random with the chance
    `epsilons[i]`. `odds` is scratch, for each action.
    """
    inverse_temperature = 1 / (OUTPUT_ONE * (config.alpha + config.beta))
    for row in range(len(played)):
        first, end = starts[row], starts[row + 1]
        count = end - first

        # The target policy is softmax((Q + β log π) / (α + β)). It is normalised further down.
        best, mean_value = -np.inf, 0.0
        for action in range(first, end):
            best = max(best, values[action] + config.beta * logits[action])
            mean_value += values[action] / count
        total, variance = 0.0, 0.0
        for action in range(first, end):
            preference = values[action] + config.beta * logits[action]
            target_policy[action] = math.exp((preference - best) * inverse_temperature)
            total += target_policy[action]
            variance += (values[action] - mean_value) ** 2 / count

        # Draw a move from a power of the target policy, mixed with random play. In the opening,
        # draw it wholly at random.
        random_plies = draw(seeds[row], 0) % (2 * config.opening_plies) - config.opening_plies
        epsilon = 1.0 if ply < random_plies else epsilons[row]
        power = 1.0
        if config.loose_plies:
            power = _LOOSE if ply < draw(seeds[row], 1) % config.loose_plies else _CAREFUL
        total_odds = 0.0
        for action in range(first, end):
            target_policy[action] /= total
            odds[action] = target_policy[action] ** power
            if config.anticipation:
                gain = (values[action] - mean_value) / OUTPUT_ONE
                odds[action] *= math.exp(config.anticipation * gain)
            total_odds += odds[action]
        remaining, choice = draw(seeds[row], ply + 2) / _DRAW_RANGE, first
        for action in range(first, end):
            choice = action if remaining >= 0 else choice
            remaining -= (1 - epsilon) * odds[action] / total_odds + epsilon / count
        playing_probability = (1 - epsilon) * odds[choice] / total_odds + epsilon / count

        # Value the position under the sharpened policy, which is the one that returns are for.
        sharpened_total, weighted_values = 0.0, 0.0
        for action in range(first, end):
            weight = target_policy[action] ** config.sharpness
            sharpened_total += weight
            weighted_values += weight * values[action]
        sharpened_probability = target_policy[choice] ** config.sharpness / sharpened_total

        played[row] = choice - first
        position_values[row] = weighted_values / sharpened_total / OUTPUT_ONE
        played_values[row] = values[choice] / OUTPUT_ONE
        traces[row] = min(sharpened_probability / playing_probability, 1.0)
        value_spreads[row] = math.sqrt(variance) / OUTPUT_ONE
