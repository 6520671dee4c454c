"""The typical sizes of a game's features, scores and length, as measured in random play.

The trainers of tables divide by these, so that one set of settings suits every game.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..envs.core import CHANCE, MAX_PLIES, Game, game_seeds, random_games, seat_seed

_GAMES = 40
"""This many random games are played on each board."""
_LEAST_VARIANCE = 1e-12
"""A feature with less variance than this in a position is taken to be the same for every move."""


@dataclass(frozen=True)
class Scales:
    """The typical sizes of a game's numbers, over all the boards that were measured."""

    spreads: np.ndarray
    """Each feature's standard deviation among a position's moves, in positions where it varies."""
    margin: float
    """The root mean square of the final score difference, or 1 if that would be 0."""
    plies: float
    """The mean length of a game, on the board whose games are longest."""
    most_legal: int
    """The largest number of legal actions that any position had."""


@dataclass
class _SampledGame:
    """The measurements of one random game. Each list has an entry for every ply."""

    feature_variances: list[np.ndarray] = field(default_factory=list)
    legal_counts: list[int] = field(default_factory=list)
    margin: float = 0
    """The final lead of the first seat's side."""


def measure_scales(games: Sequence[Game]) -> Scales:
    """Play random games on each of these boards, and return the scales that they show."""
    boards = [_sample_board(game) for game in games]
    sampled = [each for board in boards for each in board]
    variances = [variance for each in sampled for variance in each.feature_variances]
    times_varied = (np.array(variances) > _LEAST_VARIANCE).sum(axis=0)
    spreads = np.sqrt(np.sum(variances, axis=0) / times_varied.clip(1))
    mean_lengths = [np.mean([len(each.legal_counts) for each in board]) for board in boards]
    return Scales(
        spreads=np.where(times_varied, spreads, 1.0),
        margin=float(np.sqrt(np.mean(np.square([each.margin for each in sampled])))) or 1.0,
        plies=float(max(mean_lengths)),
        most_legal=max(count for each in sampled for count in each.legal_counts),
    )


def _sample_board(game: Game) -> list[_SampledGame]:
    """Measure random games on one board, all in lockstep if the game allows that."""
    seeds = game_seeds(0, game.board, 0, _GAMES).tolist()
    groups = [seeds] if game.plays_in_step else [[row] for row in seeds]
    return [each for group in groups for each in _sample_in_step(game, group)]


def _sample_in_step(game: Game, seeds: list[list[int]]) -> list[_SampledGame]:
    """Play and measure one random game for each row of `seeds`, all together, a ply at a time.

    A row has one game's seeds, as `game_seeds` gives them.
    """
    batch = game.batch()
    batch.expect_tables()
    sampled = [_SampledGame() for _ in seeds]
    last_positions = {}
    chance_seeds = [row[CHANCE] for row in seeds]
    for now in random_games(
        batch, chance_seeds, MAX_PLIES, lambda n, seat: seat_seed(seeds[n], seat)
    ):
        last_positions |= now.ended
        for number, position in zip(now.games, now.positions, strict=True):
            last_positions[number] = position
            features = np.asarray(batch.state(position).action_features(), float)
            sampled[number].feature_variances.append(features.var(axis=0))
            sampled[number].legal_counts.append(len(features))
    leads = batch.leads([last_positions[number] for number in range(len(seeds))])
    for each, lead in zip(sampled, leads, strict=True):
        each.margin = lead
    return sampled
