"""People as a crowd: how hard they find each opponent, and forecasts of their games."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from .placing import Encounters, Scale, log_chances, normalised
from .ratings import ELO

_POINTS, _BLOCK = 120, 8192
_MOST_PEOPLE = 5000
"""An even sample of this many settles the few numbers that are fitted here."""
_USUAL_SPREAD, _LEAST_SPREAD, _DOUBT = 250, 40, 600
"""In Elo. `_DOUBT` keeps a rating finite where nobody ever wins."""


class Felt(NamedTuple):
    """The opponents' ratings as people's games alone give them. Only differences mean anything."""

    elo: np.ndarray
    covariance: np.ndarray

    def gap(self, lower: int, upper: int) -> tuple[float, float]:
        """With its standard error."""
        (a, b), (_, c) = self.covariance[np.ix_([lower, upper], [lower, upper])]
        return float(self.elo[upper] - self.elo[lower]), float(np.sqrt(max(a - 2 * b + c, 0)))


def _log_bell(grid: np.ndarray, mean: float, spread: float) -> np.ndarray:
    logs = -(((grid - mean) / spread) ** 2) / 2
    return logs - logsumexp(logs)


def _cost(games: Encounters, scale: Scale) -> Callable[[np.ndarray], tuple[float, np.ndarray]]:
    """Minus the log posterior and its slope, with ratings that lie on a bell curve.

    Its arguments, in logits: the mean, the log of the spread, and a shift for each opponent.
    """
    people, number = np.unique(games.person, return_inverse=True)
    tallies = games._replace(person=number).tallies(len(people), len(scale.elo))
    tallies = tallies[:: len(people) // _MOST_PEOPLE + 1]
    grid, to_beat = scale.grid(_POINTS), scale.to_beat()
    centre, width = np.zeros(2 + len(scale.elo)), np.full(2 + len(scale.elo), _DOUBT / ELO)
    centre[:2], width[1] = (scale.elo.mean() / ELO, np.log(_USUAL_SPREAD / ELO)), 0.5

    def cost(numbers: np.ndarray) -> tuple[float, np.ndarray]:
        mean, spread = ELO * numbers[0], ELO * np.exp(numbers[1])
        shifted, bell = to_beat + ELO * numbers[2:].repeat(2), _log_bell(grid, mean, spread)
        logs = tallies @ log_chances(grid, shifted) + bell
        posterior, best = normalised(logs), logs.max(axis=1)
        surplus = posterior.sum(axis=0) - len(posterior) * np.exp(bell)
        away, chance = (grid - mean) / spread, expit((grid - shifted[:, None]) / ELO)
        won, lost = np.vsplit(tallies.T @ posterior, 2)
        shifts = (lost * chance - won * (1 - chance)).sum(axis=1).reshape(-1, 2).sum(axis=1)
        slope = np.array([surplus @ away * ELO / spread, surplus @ away**2, *shifts])
        total, off = (best - np.log(posterior.max(axis=1))).sum(), (numbers - centre) / width
        return off @ off / 2 - total, off / width - slope

    return cost


def _best(cost: Callable, scale: Scale, shifts: bool) -> np.ndarray:
    start = [scale.elo.mean() / ELO, np.log(_USUAL_SPREAD / ELO), *np.zeros(len(scale.elo))]
    bounds = [(None, None), (np.log(_LEAST_SPREAD / ELO), 3)]
    bounds += [(None, None) if shifts else (0, 0)] * len(scale.elo)
    return minimize(cost, start, jac=True, bounds=bounds, options={"ftol": 1e-12}).x


def felt_ratings(games: Encounters, scale: Scale) -> Felt:
    cost = _cost(games, scale)
    best = _best(cost, scale, shifts=True)
    nudges = np.eye(len(best)) * 1e-4
    curve = np.array([cost(best + nudge)[1] - cost(best - nudge)[1] for nudge in nudges]) / 2e-4
    # No direction is taken to be flatter than the prior alone makes it.
    sizes, ways = np.linalg.eigh((curve + curve.T) / 2)
    covariance = (ways / sizes.clip((ELO / _DOUBT) ** 2)) @ ways.T
    return Felt(scale.elo + ELO * best[2:], ELO**2 * covariance[2:, 2:])


def forecasts(games: Encounters, scale: Scale) -> np.ndarray:
    """The points to expect of each game, from the scale and that person's earlier games.

    A person starts as one of the crowd, which is fitted to the other half of the people. So no
    game has a part in its own forecast.
    """
    grid, to_beat, half = scale.grid(_POINTS), scale.to_beat(), games.person % 2
    crowds = [_best(_cost(games.only(half != own), scale), scale, False) for own in (0, 1)]
    bells = np.array([_log_bell(grid, ELO * crowd[0], ELO * np.exp(crowd[1])) for crowd in crowds])
    wins, losses = np.vsplit(log_chances(grid, to_beat), 2)
    by_points, chances = np.stack([losses, (wins + losses) / 2, wins]), np.exp(wins)
    found, carried, last = np.empty(len(half)), np.zeros(len(grid)), -1
    for start in range(0, len(half), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(half)))
        person, opponent, seat, points = games.only(rows)
        cell = 2 * opponent.astype(int) + seat
        own = by_points[(2 * points).astype(int), cell]
        earlier = own.cumsum(axis=0) - own
        earlier -= earlier[np.searchsorted(person, person)]
        earlier[person == last] += carried
        found[rows] = (normalised(earlier + bells[half[rows]]) * chances[cell]).sum(axis=1)
        carried, last = earlier[-1] + own[-1], person[-1]
    return found
