"""How people do against each tier, where they stall or stop, and whether a step is a wall."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np
from scipy.special import logit, ndtri

from ..stats import (
    ELO,
    ERROR,
    Encounters,
    Scale,
    Z,
    felt_ratings,
    forecasts,
    grouped_rate,
    share_interval,
)
from .cells import WIN
from .survey_file import FeltStep, Outlook, Range, TierFigures

STALL_TRIES = 5
"""Someone has stalled who tried this often and never won."""
ENOUGH_PEOPLE, _ENOUGH_GAMES = 10, 30
_NOTICEABLE_SHARE, _NOTICEABLE_ELO = 0.03, 50
"""A large log makes any gap certain, so it must also be large enough to matter."""
_OUT_OF_LINE, _LARGE_STEP, _HELD_BACK = 1.5, 300, 0.2


def tier_figures(
    games: np.ndarray, last: np.ndarray, rated: Encounters, scale: Scale, names: Sequence[str],
    tiers: Sequence[str],
) -> list[TierFigures]:  # fmt: skip
    """`games` holds the unrated ones too, since each was a try to the person who played it.

    `last` are those of them after which their person never played again, on any board.
    """
    expected, found = forecasts(rated, scale), []
    clear = -float(ndtri(ERROR / 2 / len(np.unique(rated.opponent))))
    for at, name in enumerate(names):
        met = games[games["opponent"] == at]
        tried, tries = np.unique(met["person"], return_counts=True)
        never = ~np.isin(tried, met["person"][met["result"] == WIN])
        ended_here = last["person"][last["opponent"] == at]
        points, forecast = rated.points[own := rated.opponent == at], expected[own]
        elo, error, played = scale.elo[at], scale.error[at], len(points)
        figures = TierFigures(
            name=name,
            probe=name not in tiers,
            rating=Range.of(elo, elo - error, elo + error),
            games=played,
            share=_share(points, rated.person[own]) if played else None,
            win_rate=round(float((points == 1).mean()), 4) if played else None,
            predicted=round(float(forecast.mean()), 4) if played else None,
            finding=_finding(points, forecast, error / Z, clear),
            tried=len(tried),
            won=int((~never).sum()),
            stalled=int((never & (tries >= STALL_TRIES)).sum()),
            stopped=int(np.isin(ended_here, tried[never]).sum()),
            last_games=len(ended_here),
        )
        found.append(figures)
    return found


def _share(points: np.ndarray, people: np.ndarray) -> Range:
    """People's share of the points, with its interval.

    Among enough people it allows for how they differ, and so speaks of others like them too. A few
    can't show that, so their interval is of their own share, and takes each game as one trial.
    """
    if len(np.unique(people)) >= ENOUGH_PEOPLE:
        return Range.of(*grouped_rate(points, people), places=4)
    losses_draws_wins = np.bincount((2 * points).astype(int), minlength=3).tolist()
    return Range.of(*share_interval(losses_draws_wins), places=4)


def _finding(points: np.ndarray, forecast: np.ndarray, tier_error: float, clear: float) -> Outlook:
    if len(points) < _ENOUGH_GAMES:
        return "too few games"
    gap, variance = float((points - forecast).sum()), float((forecast * (1 - forecast)).sum())
    noise = math.hypot(math.sqrt(variance), variance * tier_error / ELO)
    if abs(gap) < max(clear * noise, _NOTICEABLE_SHARE * len(points)):
        return "no clear gap"
    return "easier" if gap > 0 else "harder"


def felt_steps(
    rated: Encounters, scale: Scale, figures: Sequence[TierFigures], wall_share: float
) -> list[FeltStep]:
    """Everyone stalls somewhere, at their own level. So stalling alone makes no wall.

    A step is one if it holds people back, and their games show it to be clearly larger than
    between the tiers, or than the other steps, or than the ladder's own mark for a wall.
    """
    pairs = list(pairwise(at for at, tier in enumerate(figures) if not tier.probe))
    sizes = [float(scale.elo[upper] - scale.elo[lower]) for lower, upper in pairs]
    met = [np.unique(rated.person[rated.opponent == at]) for at in range(len(figures))]
    known = [len(np.intersect1d(met[a], met[b], True)) >= ENOUGH_PEOPLE for a, b in pairs]
    felt = felt_ratings(rated, scale) if any(known) else None
    clear, steps = -float(ndtri(ERROR / 2 / max(sum(known), 1))), []
    for at, (lower, upper) in enumerate(pairs):
        tier, size, others = figures[upper], sizes[at], sizes[:at] + sizes[at + 1 :]
        gap = wall = None
        if felt and known[at]:
            value, error = felt.gap(lower, upper)
            gap, least = (
                Range.of(value, value - Z * error, value + Z * error),
                value - clear * error,
            )
            doubt = math.hypot(error, math.hypot(scale.error[lower], scale.error[upper]) / Z)
            if tier.tried - tier.won < _HELD_BACK * tier.tried:
                wall = None
            elif value - clear * doubt > max(size, 0) + _NOTICEABLE_ELO:
                wall = "it is far larger for people than between the tiers"
            elif others and least > max(_OUT_OF_LINE * median(others), _LARGE_STEP):
                wall = "it is far larger than the ladder's other steps"
            elif least > ELO * logit(wall_share):
                wall = "someone who matches the lower tier has almost no chance"
        steps.append(FeltStep(figures[lower].name, tier.name, round(size) + 0.0, gap, wall))
    return steps
