"""Calibrating an analyst's chance of winning, on games between equal players.

Some positions of each game are analysed, and shape the analyst's curve. To show how true that is,
each third of the games is *held out* in turn, and judged by a curve that is fitted to the rest. An
*outcome* is the mover's part of the win, so that a draw between two is half.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import scipy

from ...agents.core import Player, Turns
from ...agents.levels import THOUSAND, Analyst, best_values, chance_on
from ...envs.core import Game, draw
from ..play import Deal
from ..play.observing import observed_games
from ..running import Arena
from ..stats import Estimate, Rate, Z
from .rounds import growing_rounds

FEWEST_GAMES = 150
"""With fewer games than this, a curve would be mostly noise, and none is fitted."""
_FIRST_GAMES, _GAMES_IN_A_JOB = 24, 256
_FOLDS = 3
_POSITIONS_IN_A_GAME = 4
"""About so many are analysed. More would add little, since they share one outcome."""
_POINTS, _OUTLYING = 17, 0.005
"""A curve has so many evenly spaced points. This fraction of the values lies beyond each end."""
_STIFFNESS = 4000
"""This weighs the penalty on a curve's squared second differences, which keeps it smooth.

It was chosen on four games, with 170 to 1,000 of their games to fit.
"""
_REWEIGHTINGS, _LEAST_VARIANCE = 3, 0.02
_BANDS = 5
"""The held-out positions are shown in this many bands of their predicted chance."""

SAMPLE = np.dtype([("game", np.int64), ("value", np.int64), ("outcome", float)])
"""An analysed position has its game's number, its best move's value, and its outcome."""


class Band(NamedTuple):
    """The positions whose predicted chance is from `low` up to `high`."""

    low: float
    high: float
    positions: int
    predicted: float
    """This is their mean chance."""
    outcome: Estimate


class Calibrated(NamedTuple):
    """An analyst with a measured curve, and how that fared in so many held-out `games`."""

    analyst: Analyst
    games: int
    bands: list[Band]


def sample_positions(
    game: Game, player: Player, tier: Player, simulations: int, stride: int, deal: Deal
) -> np.ndarray:
    """Play `player` against itself, and return a `SAMPLE` for one ply in `stride`. This is a job.

    The network `tier` analyses with so many `simulations`. All of a job's games are analysed at the
    same plies, which is quicker. Those plies are drawn, so that they favour no seat.
    """
    found: list[tuple[int, int, int]] = []

    def analyse_some(turns: Turns, games: list[int], _actions: list[int]) -> None:
        """Note the value of each of these positions, if their ply is drawn."""
        if draw(draw(deal.seed, deal.start), turns.ply) % stride == 0:
            values = best_values(turns, tier, simulations)
            found.extend(zip(games, [turns.seat] * len(games), values, strict=True))

    batch, played = observed_games(game, [player] * game.seats, deal, analyse_some)
    seating = game.seating
    winners = [batch.winners([each.position])[0] if each.ended else None for each in played]
    rows = [
        (deal.start + index, value, seating.points(winners[index], seat) / seating.pot)
        for index, seat, value in found
    ]
    return np.array(rows, SAMPLE)


def play_samples(
    game: Game, player: Player, tier: Player, analyst: Analyst, deal: Deal, arena: Arena
) -> np.ndarray:
    """Return the samples of up to the games of `deal`, in which `player` plays itself.

    `tier` is the player of the `analyst`.
    """
    if not arena.deadline.allows():
        return np.zeros(0, SAMPLE)
    _, trials = observed_games(game, [player] * game.seats, replace(deal, games=2), lambda *_: None)
    stride = max(sum(len(each.moves) for each in trials) // (2 * _POSITIONS_IN_A_GAME), 1)
    job = partial(sample_positions, game, player, tier, analyst.simulations, stride)
    samples, done = [np.zeros(0, SAMPLE)], 0
    for games in growing_rounds(_FIRST_GAMES, deal.games, arena.deadline):
        # A round has several jobs however small it is, so that many plies are seen.
        size = min(max(games // 4, _FIRST_GAMES // 2), _GAMES_IN_A_JOB)
        deals = [
            replace(deal, start=done + first, games=min(size, games - first))
            for first in range(0, games, size)
        ]
        samples += [wait() for wait in [arena.pool().submit(partial(job, own)) for own in deals]]
        done += games
    return np.concatenate(samples)


def calibrate_analyst(analyst: Analyst, samples: np.ndarray) -> Calibrated | None:
    """Return the analyst with a curve that fits these `samples`, or None if they are too few."""
    if (games := len(np.unique(samples["game"]))) < FEWEST_GAMES:
        return None
    held_out_chances = np.empty(len(samples))
    for fold in range(_FOLDS):
        is_held_out = samples["game"] % _FOLDS == fold
        curve = fit_curve(samples[~is_held_out])
        held_out_chances[is_held_out] = chances_of(curve, samples[is_held_out])
    measured = analyst.model_copy(update={"curve": fit_curve(samples), "measured": True})
    return Calibrated(measured, games, bands_of(held_out_chances, samples))


def fit_curve(samples: np.ndarray) -> list[tuple[int, int]]:
    """Return a rising curve that is near the outcomes of the `samples`, and bends little.

    A value is the network's guess at the outcome, so a few games give nearly a straight line.
    """
    values, outcomes = samples["value"], samples["outcome"]
    low, high = np.quantile(values, [_OUTLYING, 1 - _OUTLYING])
    points = np.unique(np.linspace(low, high, _POINTS).round())
    # A sample's chance is a mixture of those of the two points around its value.
    mixtures = np.column_stack([np.interp(values, points, row) for row in np.eye(len(points))])
    bends = np.diff(np.eye(len(points)), n=2, axis=0)

    # Solve by least squares. An outcome that was nearly certain varies little, and so counts more.
    chances = np.full(len(points), 0.5)
    for _ in range(_REWEIGHTINGS):
        predicted = mixtures @ chances
        weighted = mixtures.T / np.maximum(predicted * (1 - predicted), _LEAST_VARIANCE)
        best = np.linalg.solve(
            weighted @ mixtures + _STIFFNESS * bends.T @ bends, weighted @ outcomes
        )
        chances = scipy.optimize.isotonic_regression(best).x.clip(0, 1)
    pairs = zip(points.tolist(), chances.tolist(), strict=True)
    return [(int(point), round(THOUSAND * chance)) for point, chance in pairs]


def chances_of(curve: Sequence[tuple[int, int]], samples: np.ndarray) -> np.ndarray:
    """Return the chance, from 0 to 1, that the `curve` gives to each of the `samples`."""
    return np.array([chance_on(curve, value) for value in samples["value"].tolist()]) / THOUSAND


def bands_of(chances: np.ndarray, samples: np.ndarray) -> list[Band]:
    """Return the predicted `chances` and the outcome of the `samples`, in each band with any."""
    band_of = np.minimum(chances * _BANDS, _BANDS - 1).astype(int)
    return [
        Band(
            band / _BANDS,
            (band + 1) / _BANDS,
            int((band_of == band).sum()),
            float(chances[band_of == band].mean()),
            _mean_outcome(samples[band_of == band]),
        )
        for band in np.unique(band_of).tolist()
    ]


def _mean_outcome(samples: np.ndarray) -> Estimate:
    """Estimate the mean outcome of some positions, where those of one game count together."""
    mean = float(samples["outcome"].mean())
    games, game_of = np.unique(samples["game"], return_inverse=True)
    surprises = np.bincount(game_of, samples["outcome"] - mean)
    # One imagined upset keeps the interval from closing where every game went the same way.
    margin = Z * float(np.sqrt(surprises @ surprises + 1)) / len(samples)
    return Rate(mean, max(mean - margin, 0), min(mean + margin, 1), len(games))
