"""Playing a batch of games, with every position labelled by search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...agents.core import Player
from ...agents.networks import SOLVED_PLIES, Network, lead, require_engine, search
from ...agents.tables import Table
from ...envs.core import MAX_SEED, WEIGHT_SCALE, BatchPolicy, Game, InputError, Linear
from .opponent_mistakes import slips

_OPENING_PLIES = 4
"""Each game opens with up to this many random moves."""
_TRACE = 0.8
"""How far a value leans on the rest of its game, and not on its own search."""
_BAIT = 2.0
"""Logits for each point that the prey gives away. A solved point counts 3."""
_SPREAD, _ROLLOUTS = 4.0, 4
"""To imitate a table: the standard deviation of its logits, and the games behind a value."""


class Examples(NamedTuple):
    """Labelled positions of one board."""

    positions: np.ndarray
    policies: np.ndarray
    values: np.ndarray
    """The margin still to come for the seat to move."""

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def batch_policy(game: Game, player: Player) -> BatchPolicy:
    """A player's moves on the compiled path."""
    engine, compiled = require_engine(game)[0], player.agent(game).compiled
    if compiled is None:
        raise InputError("training needs opponents that are tables or networks")
    if isinstance(compiled, Linear):
        return lambda positions, seeds, _ply: engine.choose(positions, compiled, seeds)
    return compiled


def labelled_games(
    game: Game, network: Network, simulations: int, players: Sequence[Player], seats: np.ndarray,
    random: np.random.Generator, solved_plies: int = SOLVED_PLIES, prey: Sequence[Player] = (),
) -> Examples:  # fmt: skip
    """Play a game per row of `seats`: two indices into `players`, or -1 for the search itself.

    The policies lean towards moves that `prey` answer badly.
    """
    engine, length = require_engine(game)
    policies = [batch_policy(game, player) for player in players]
    replies = [batch_policy(game, player) for player in prey]
    positions, games = engine.start(len(seats)), np.arange(len(seats))
    seeds = random.integers(MAX_SEED, size=len(seats))
    openings = random.integers(_OPENING_PLIES + 1, size=len(seats))
    history = []
    for ply in range(length):
        legal = engine.legal(positions)
        noise = random.gumbel(size=legal.shape)
        found = search(game, positions, network.evaluate, simulations, noise, solved_plies)
        actions = np.where(found.finalists, found.logits + noise, -np.inf).argmax(axis=1)
        for number, policy in enumerate(policies):
            if (turn := seats[:, ply % 2] == number).any():
                actions[turn] = policy(positions[turn], seeds[turn], ply)
        actions = np.where(ply < openings, np.where(legal, noise, -np.inf).argmax(axis=1), actions)

        best = np.where(found.finalists, found.logits, -np.inf).argmax(axis=1)
        values = found.values[games, [best, actions]]
        bait = _BAIT * slips(game, network, positions, found, replies, seeds, ply)
        history.append((positions.copy(), softmax(found.logits + bait), *values))
        engine.play(positions, actions)

    # A value is its search's, corrected by how much better the game then went than search
    # expected of the move made. So a poor move made to explore costs its position nothing.
    examples, later = [], lead(engine, positions)
    for positions, target, searched, expected in reversed(history):
        later = searched + _TRACE * np.nan_to_num(-later - expected)
        to_come = (later - lead(engine, positions)).astype(np.float32)
        examples.append(Examples(positions, target, to_come))
    return Examples.join(examples)


def table_games(game: Game, table: Table, count: int, random: np.random.Generator) -> Examples:
    """A table's games against itself, labelled with its policy and its rollouts' mean margin."""
    engine, length = require_engine(game)
    linear, positions, examples = table.linear(game), engine.start(count), []
    for ply in range(length):
        legal = engine.legal(positions)
        weights = linear.weights[int(ply >= linear.switch)] / WEIGHT_SCALE
        scores = np.where(legal, weights @ engine.features(positions), np.nan)
        unit = np.nanstd(scores, axis=1).mean() / _SPREAD or 1.0
        logits = np.where(legal, scores / unit, -np.inf)

        # A little temperature, or every rollout from a position would be the same game.
        loose = linear._replace(temperatures=np.full(2, round(unit * WEIGHT_SCALE / 4)))
        ends = np.repeat(positions, _ROLLOUTS, axis=0)
        engine.play_out(ends, loose, loose, random.integers(MAX_SEED, size=(len(ends), 4)), 0)
        margins = lead(engine, ends).reshape(count, -1).mean(axis=1) * (-1) ** (length - ply)
        to_come = (margins - lead(engine, positions)).astype(np.float32)
        examples.append(Examples(positions.copy(), softmax(logits), to_come))
        engine.play(positions, (logits + random.gumbel(size=legal.shape)).argmax(axis=1))
    return Examples.join(examples)


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return (odds / odds.sum(axis=1, keepdims=True)).astype(np.float16)
