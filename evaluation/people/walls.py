"""Finding how people do against each tier, where they stall or stop, and which steps are walls.

A *step* is the gap between two neighbouring tiers, and a *wall* is one that is too large for
people. A game's *points* are the person's: 1 for a win, 0 for a loss, and an even part of
a draw or a shared win.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np
import scipy

from ...envs.core import Seating
from ..play import games_of_pair
from ..stats import (
    ELO,
    ERROR,
    Estimate,
    OpponentRatings,
    PeopleGames,
    Rate,
    Z,
    felt_ratings,
    forecasts,
    grouped_rate,
    share_between_two,
    share_interval,
)
from .cells import WIN
from .opponents import Opponents
from .survey_file import FeltStep, Outlook, Range, TierFigures
from .tables import stall_tries

ENOUGH_PEOPLE, _ENOUGH_GAMES = 10, 30
_NOTICEABLE_SHARE, _NOTICEABLE_ELO = 0.03, 50
"""A large log makes any gap certain, so it must also be large enough to matter."""
_OUT_OF_LINE, _LARGE_STEP_ELO = 1.5, 300
"""A step stands out if it is this many times the median of the others, and at least this large."""
_HELD_BACK = 0.2
"""A step is no wall unless this fraction of those who tried its upper tier never beat it."""


def tier_figures(
    games: np.ndarray,
    last_games: np.ndarray,
    rated: PeopleGames,
    scale: OpponentRatings,
    opponents: Opponents,
    tiers: Sequence[str],
    seating: Seating,
) -> list[TierFigures]:
    """Return how people did against each of the ladder's players, and then each step's levels.

    `scale` has the ratings of the `opponents`, and `tiers` names those that are difficulty tiers.
    `games` is an array of `careers.GAMES` on one board, with the unrated ones too, since each was a
    try to the person who played it. `last_games` are those after which their person never played
    again, on any board. `rated` has only the games that count towards ratings. A tier that is no
    rival stalls or stops nobody.
    """
    forecast = forecasts(rated, scale)
    groups = [(name, [index]) for index, name in enumerate(opponents.players)]
    met = {*np.unique(rated.opponent).tolist()}
    groups += [each for each in opponents.levels_by_step().items() if met.intersection(each[1])]
    critical_z = _critical_z(sum(not met.isdisjoint(indices) for _, indices in groups))
    figures = []
    for name, indices in groups:
        against = games[np.isin(games["opponent"], indices)]
        tried, tries = np.unique(against["person"], return_counts=True)
        never_won = ~np.isin(tried, against["person"][against["result"] == WIN])
        ended_here = last_games["person"][np.isin(last_games["opponent"], indices)]
        is_against = np.isin(rated.opponent, indices) & (seating.seats > 1)
        held_back = never_won & (seating.side_count > 1)
        points, expected = rated.points[is_against], forecast[is_against]
        # A step's levels count as often as they were played.
        counted = rated.opponent[is_against] if len(indices) > 1 else indices
        elo, margin, played = scale.elo[counted].mean(), scale.error[counted].mean(), len(points)
        share = predicted = None
        if played:
            real = peoples_points(points, rated.person[is_against], seating)
            share = Range.of(*share_between_two(real, seating.side_count), places=4)
            mean = float(expected.mean())
            as_share = share_between_two(Rate(mean, mean, mean, played), seating.side_count)
            predicted = round(as_share.value, 4)
        figures.append(
            TierFigures(
                name=name,
                probe=name not in tiers,
                rating=Range.of(elo, elo - margin, elo + margin),
                games=played,
                share=share,
                win_rate=round(float((points == 1).mean()), 4) if played else None,
                predicted=predicted,
                finding=_compare_with_forecast(points, expected, margin / Z, critical_z),
                tried=len(tried),
                won=int((~never_won).sum()),
                stalled=int((held_back & (tries >= stall_tries(seating))).sum()),
                stopped=int(np.isin(ended_here, tried[held_back]).sum()),
                last_games=len(ended_here),
            )
        )
    return figures


def _critical_z(tests: int) -> float:
    """Return how many standard errors make a gap clear among this many `tests` (Bonferroni)."""
    return -float(scipy.special.ndtri(ERROR / 2 / tests))


def peoples_points(points: np.ndarray, people: np.ndarray, seating: Seating) -> Estimate:
    """Return people's mean points per game, with its interval.

    `points` and `people`, which is the person's index, have an entry for each game. With enough
    people, the interval allows for the differences between them. With few, it takes each game as an
    independent trial.
    """
    if len(np.unique(people)) >= ENOUGH_PEOPLE:
        return grouped_rate(points, people)
    counts = np.bincount(np.rint(seating.pot * points).astype(int), minlength=seating.pot + 1)
    return share_interval(counts.tolist(), par=1 / games_of_pair(seating))


def _compare_with_forecast(
    points: np.ndarray, forecast: np.ndarray, tier_error: float, critical_z: float
) -> Outlook:
    """Return whether people found a tier clearly harder or easier than their ratings predicted.

    `points` and `forecast` have each game's real and expected points. `tier_error` is the standard
    error of the tier's own rating, in Elo. A clear gap is at least `critical_z` standard errors.
    """
    if len(points) < _ENOUGH_GAMES:
        return "too few games"
    gap, variance = float((points - forecast).sum()), float((forecast * (1 - forecast)).sum())
    noise = math.hypot(math.sqrt(variance), variance * tier_error / ELO)
    if abs(gap) < max(critical_z * noise, _NOTICEABLE_SHARE * len(points)):
        return "no clear gap"
    return "easier" if gap > 0 else "harder"


def felt_steps(
    rated: PeopleGames, scale: OpponentRatings, figures: Sequence[TierFigures], wall_share: float
) -> list[FeltStep]:
    """Return each step's size in Elo as people's games show it, and whether it is a wall.

    `rated` has the games against the ladder's players, in whose order `scale` and `figures` are. A
    step is a wall if many who tried its upper tier never won, and people find it clearly larger
    than one of these: its size in the tiers' own games, the other steps, or a step whose upper tier
    wins the fraction `wall_share` of games.
    """
    pairs = list(pairwise(index for index, tier in enumerate(figures) if not tier.probe))
    sizes = [float(scale.elo[upper] - scale.elo[lower]) for lower, upper in pairs]
    who_met = [np.unique(rated.person[rated.opponent == index]) for index in range(len(figures))]
    is_measurable = [
        len(np.intersect1d(who_met[lower], who_met[upper], assume_unique=True)) >= ENOUGH_PEOPLE
        for lower, upper in pairs
    ]
    felt = felt_ratings(rated, scale) if any(is_measurable) else None
    critical_z = _critical_z(max(sum(is_measurable), 1))

    steps = []
    for number, (lower, upper) in enumerate(pairs):
        tier, size = figures[upper], sizes[number]
        other_sizes = sizes[:number] + sizes[number + 1 :]
        gap = wall = None
        if felt and is_measurable[number]:
            value, error = felt.gap(lower, upper)
            gap = Range.of(value, value - Z * error, value + Z * error)
            at_least = value - critical_z * error
            ladder_error = math.hypot(scale.error[lower], scale.error[upper]) / Z
            if tier.tried - tier.won < _HELD_BACK * tier.tried:
                wall = None
            elif value - critical_z * math.hypot(error, ladder_error) > (
                max(size, 0) + _NOTICEABLE_ELO
            ):
                wall = "it is far larger for people than between the tiers"
            elif other_sizes and at_least > max(
                _OUT_OF_LINE * median(other_sizes), _LARGE_STEP_ELO
            ):
                wall = "it is far larger than the ladder's other steps"
            elif at_least > ELO * scipy.special.logit(wall_share):
                wall = "someone who matches the lower tier has almost no chance"
        steps.append(FeltStep(figures[lower].name, tier.name, round(size) + 0.0, gap, wall))
    return steps
