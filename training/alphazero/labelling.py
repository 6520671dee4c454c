"""Playing batches of games, and labelling each position with a target policy and a target value.

The labels come from a network's search, or in the teacher's first generations from a table of
feature weights. The games are played by the engine, which is the rules in compiled code. The
integer network chooses the moves, since on a CPU it is faster than PyTorch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...agents.core import Player
from ...agents.networks import SOLVED_PLIES, Network, mover_lead, require_engine, search
from ...agents.tables import Table
from ...envs.core import MAX_SEED, WEIGHT_SCALE, BatchPolicy, CompiledTable, Game, InputError
from .opponent_mistakes import points_given_away
from .settings import MOST_OPPONENTS

SEARCH = -1
"""In the `seats` of `search_samples`, this stands for the search itself as a player."""
_OPENING_PLIES = 4
"""Each game opens with up to this many random moves."""
_LAMBDA = 0.8
"""A target value leans this much on how its game went on, as the λ of a λ-return does."""
_LOGITS_PER_POINT_GIVEN_AWAY = 2.0
"""A move's logit rises by this much for each point that the prey's reply gives away.

For comparison, a point in a solved position is worth 3 logits.
"""
_IMITATED_LOGIT_SPREAD = 4.0
"""An imitated table's scores are scaled to logits with this standard deviation."""
_ROLLOUTS = 4
"""An imitated table's value of a position is the mean of this many games played on from it."""
_SEEDS_PER_GAME = 4
"""A game has a seed for each seat, one for its opening and one for chance."""


class Samples(NamedTuple):
    """Labelled positions of one board. The fields' names are keys in a checkpoint."""

    positions: np.ndarray
    """These are the engine's positions, one in each row."""
    policies: np.ndarray
    """These are the target probabilities, as float16 with the shape (positions, actions)."""
    values: np.ndarray
    """Each target is the lead in points that the seat to move has yet to gain, as float32."""

    @classmethod
    def join(cls, parts: Sequence["Samples"]) -> "Samples":
        """Return the samples of all the parts, in order."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class _SearchedPly(NamedTuple):
    """One ply of a batch of games. Values are final margins in points, for the seat to move."""

    positions: np.ndarray
    policies: np.ndarray
    best_values: np.ndarray
    """This is the search's value of its best move."""
    played_values: np.ndarray
    """This is the search's value of the move that was played, or NaN if it never tried that."""


def draw_seats(games: int, opponents: int, learner: int, random: np.random.Generator) -> np.ndarray:
    """Return the number of the player in each seat of each game, with the shape (games, 2).

    The opponents are numbered from 0 to `opponents` - 1, and each takes a random seat in about one
    game of ten. All the remaining seats get the number `learner`.
    """
    seats = np.full((games, 2), learner)
    guests = random.integers(MOST_OPPONENTS, size=games)
    guests_seats = random.integers(2, size=games)
    seats[np.arange(games), guests_seats] = np.where(guests < opponents, guests, learner)
    return seats


def batch_policy(game: Game, player: Player) -> BatchPolicy:
    """Return a function from (the engine's positions, seeds, ply) to the player's move in each.

    Raise `InputError` unless the player is a table or a network.
    """
    engine, _ = require_engine(game)
    compiled = player.agent(game).compiled
    if compiled is None:
        raise InputError("training needs opponents that are tables or networks")
    if isinstance(compiled, CompiledTable):
        return lambda positions, seeds, _ply: engine.choose(positions, compiled, seeds)
    return compiled


def search_samples(
    game: Game,
    network: Network,
    simulations: int,
    players: Sequence[Player],
    seats: np.ndarray,
    random: np.random.Generator,
    solved_plies: int = SOLVED_PLIES,
    prey: Sequence[Player] = (),
) -> Samples:
    """Play a game for each row of `seats`, and label every position by the network's search.

    `seats` has the shape (games, 2), and holds indices into `players`, or `SEARCH`. Each search
    runs `simulations`, and the last `solved_plies` of a game are solved exactly. The target
    policies lean towards the moves that the players in `prey` answer badly.
    """
    engine, length = require_engine(game)
    policies = [batch_policy(game, player) for player in players]
    prey_policies = [batch_policy(game, player) for player in prey]
    positions, games = engine.start(len(seats)), np.arange(len(seats))
    seeds = random.integers(MAX_SEED, size=len(seats))
    opening_plies = random.integers(_OPENING_PLIES + 1, size=len(seats))
    plies = []
    for ply in range(length):
        # Search every position, whoever is to move.
        legal = engine.legal(positions)
        noise = random.gumbel(size=legal.shape)
        searched = search(game, positions, network.evaluate, simulations, noise, solved_plies)

        # Choose the moves: the search's own, another player's, or in the opening a random one.
        actions = np.where(searched.finalists, searched.logits + noise, -np.inf).argmax(axis=1)
        for number, policy in enumerate(policies):
            if (has_turn := seats[:, ply % 2] == number).any():
                actions[has_turn] = policy(positions[has_turn], seeds[has_turn], ply)
        random_actions = np.where(legal, noise, -np.inf).argmax(axis=1)
        actions = np.where(ply < opening_plies, random_actions, actions)

        # The target policy is the search's, with a bonus for moves that invite mistakes.
        gifts = points_given_away(game, network, positions, searched, prey_policies, seeds, ply)
        best_actions = np.where(searched.finalists, searched.logits, -np.inf).argmax(axis=1)
        plies.append(
            _SearchedPly(
                positions=positions.copy(),
                policies=softmax(searched.logits + _LOGITS_PER_POINT_GIVEN_AWAY * gifts),
                best_values=searched.values[games, best_actions],
                played_values=searched.values[games, actions],
            )
        )
        engine.play(positions, actions)

    # Work out the target values from the last ply back. Each is the search's value, corrected by
    # how much better the game went on than the search expected of the move that was played. So a
    # poor move that was made to explore costs its position nothing.
    samples, returns = [], mover_lead(engine, positions)
    for each in reversed(plies):
        surprise = np.nan_to_num(-returns - each.played_values)
        returns = each.best_values + _LAMBDA * surprise
        yet_to_gain = (returns - mover_lead(engine, each.positions)).astype(np.float32)
        samples.append(Samples(each.positions, each.policies, yet_to_gain))
    return Samples.join(samples)


def imitation_samples(game: Game, table: Table, games: int, random: np.random.Generator) -> Samples:
    """Play a table against itself for so many `games`, and return every position with labels.

    The target policy is a softmax of the table's scores. The target value comes from a few games
    that the table plays on from the position.
    """
    engine, length = require_engine(game)
    linear, positions, samples = table.linear(game), engine.start(games), []
    for ply in range(length):
        # The target policy is a softmax of the table's scores.
        legal = engine.legal(positions)
        weights = linear.weights[int(ply >= linear.switch)] / WEIGHT_SCALE
        scores = np.where(legal, weights @ engine.features(positions), np.nan)
        score_per_logit = np.nanstd(scores, axis=1).mean() / _IMITATED_LOGIT_SPREAD or 1.0
        logits = np.where(legal, scores / score_per_logit, -np.inf)

        # The target value is the mean margin of some rollouts. They are played at a quarter of the
        # policy's temperature, since at 0 every rollout from a position would be the same game.
        temperature = round(score_per_logit * WEIGHT_SCALE / 4)
        policy = linear._replace(temperatures=np.full(2, temperature))
        rollouts = np.repeat(positions, _ROLLOUTS, axis=0)
        seeds = random.integers(MAX_SEED, size=(len(rollouts), _SEEDS_PER_GAME))
        engine.play_out(rollouts, policy, policy, seeds, 0)
        for_this_mover = (-1) ** (length - ply)
        margins = mover_lead(engine, rollouts).reshape(games, -1).mean(axis=1) * for_this_mover
        yet_to_gain = (margins - mover_lead(engine, positions)).astype(np.float32)
        samples.append(Samples(positions.copy(), softmax(logits), yet_to_gain))

        # Adding Gumbel noise and taking the best move samples from the softmax.
        engine.play(positions, (logits + random.gumbel(size=legal.shape)).argmax(axis=1))
    return Samples.join(samples)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return the probabilities for each row of logits, as float16."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return (odds / odds.sum(axis=1, keepdims=True)).astype(np.float16)
