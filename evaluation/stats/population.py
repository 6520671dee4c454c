"""A model of people as a population: how hard they find each opponent, and forecasts of games.

People's ratings are taken to be normally distributed. The model's parameters are one array, in
logits: the mean of that distribution, the log of its standard deviation, and a shift in each
opponent's rating. `scale` holds the opponents' Elo ratings before any shift.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy

from .placing import OpponentRatings, PeopleGames, log_chances, normalised
from .ratings import ELO

_MEAN, _LOG_SPREAD, _SHIFTS = 0, 1, slice(2, None)
"""The places of the model's parameters in their array."""
_GRID_POINTS = 120
_BLOCK = 8192
"""The number of games that are forecast at once."""
_MOST_PEOPLE = 5000
"""An even sample of this many settles the few numbers that are fitted here."""
_USUAL_SPREAD, _LEAST_SPREAD = 250, 40
"""The expected and the smallest standard deviation of people's ratings, in Elo."""
_MOST_LOG_SPREAD = 3
_PRIOR_DEVIATION = 600
"""The prior on the mean and the shifts, in Elo. It keeps a rating finite where nobody ever wins."""
_LOG_SPREAD_PRIOR_DEVIATION = 0.5
_HESSIAN_STEP = 1e-4

_Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]
"""A function from the model's parameters to minus their log posterior, and its gradient."""


class FeltRatings(NamedTuple):
    """The opponents' ratings as people's games alone give them. Only differences mean anything."""

    elo: np.ndarray
    covariance: np.ndarray

    def gap(self, lower: int, upper: int) -> tuple[float, float]:
        """Return the Elo by which opponent `upper` leads `lower`, and its standard error."""
        covariance = self.covariance
        variance = (
            covariance[lower, lower] - 2 * covariance[lower, upper] + covariance[upper, upper]
        )
        return float(self.elo[upper] - self.elo[lower]), float(np.sqrt(max(variance, 0)))


def _log_normal(grid: np.ndarray, mean: float, spread: float) -> np.ndarray:
    """Return the log probability of each rating in `grid`, under a normal distribution.

    `spread` is its standard deviation. The probabilities add up to 1 over the grid.
    """
    logs = -(((grid - mean) / spread) ** 2) / 2
    return logs - scipy.special.logsumexp(logs)


def _mean_and_spread(parameters: np.ndarray) -> tuple[float, float]:
    """Return the mean and the standard deviation of people's ratings, in Elo."""
    return ELO * parameters[_MEAN], ELO * np.exp(parameters[_LOG_SPREAD])


def _prior_mean(scale: OpponentRatings) -> np.ndarray:
    """Return the parameters that are expected before any game is seen."""
    return np.array(
        [scale.elo.mean() / ELO, np.log(_USUAL_SPREAD / ELO), *np.zeros(len(scale.elo))]
    )


def _loss_function(games: PeopleGames, scale: OpponentRatings) -> _Loss:
    """Return a function that gives the model's loss on these games, and the loss's gradient.

    The loss is minus the log posterior, with each person's own rating marginalised out.
    """
    people, person_index = np.unique(games.person, return_inverse=True)
    tallies = games._replace(person=person_index).tallies(len(people), scale)
    tallies = tallies[:: len(people) // _MOST_PEOPLE + 1]
    grid, to_beat = scale.grid(_GRID_POINTS), scale.to_beat()
    prior_mean = _prior_mean(scale)
    prior_deviation = np.full(len(prior_mean), _PRIOR_DEVIATION / ELO)
    prior_deviation[_LOG_SPREAD] = _LOG_SPREAD_PRIOR_DEVIATION

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Return minus the log posterior of `parameters`, and its gradient."""
        # Find each person's posterior over the grid, and the likelihood of all the games.
        mean, spread = _mean_and_spread(parameters)
        shifted = to_beat + ELO * parameters[_SHIFTS].repeat(scale.seats)
        log_population = _log_normal(grid, mean, spread)
        log_joint = tallies @ log_chances(grid, shifted) + log_population
        posterior = normalised(log_joint)
        log_likelihood = (log_joint.max(axis=1) - np.log(posterior.max(axis=1))).sum()

        # Find the gradient of the log-likelihood.
        surplus = posterior.sum(axis=0) - len(posterior) * np.exp(log_population)
        z_scores = (grid - mean) / spread
        win_chance = scipy.special.expit((grid - shifted[:, None]) / ELO)
        won, lost = np.vsplit(tallies.T @ posterior, 2)
        by_seat = (lost * win_chance - won * (1 - win_chance)).sum(axis=1)
        by_shift = by_seat.reshape(-1, scale.seats).sum(axis=1)
        gradient = np.array([surplus @ z_scores * ELO / spread, surplus @ z_scores**2, *by_shift])

        # Add the prior.
        from_prior = (parameters - prior_mean) / prior_deviation
        return from_prior @ from_prior / 2 - log_likelihood, from_prior / prior_deviation - gradient

    return loss


def _fit(loss: _Loss, scale: OpponentRatings, with_shifts: bool) -> np.ndarray:
    """Return the parameters that minimise `loss`. Unless `with_shifts`, the shifts stay at 0."""
    bounds = [(None, None), (np.log(_LEAST_SPREAD / ELO), _MOST_LOG_SPREAD)]
    bounds += [(None, None) if with_shifts else (0, 0)] * len(scale.elo)
    return scipy.optimize.minimize(
        loss, _prior_mean(scale), jac=True, bounds=bounds, options={"ftol": 1e-12}
    ).x


def felt_ratings(games: PeopleGames, scale: OpponentRatings) -> FeltRatings:
    """Return the opponents' ratings as fitted to people's games, with `scale` as a weak prior."""
    loss = _loss_function(games, scale)
    best = _fit(loss, scale, with_shifts=True)

    def gradient(parameters: np.ndarray) -> np.ndarray:
        """Return the gradient of the loss."""
        _, slope = loss(parameters)
        return slope

    # The covariance is the inverse of the Hessian, which central differences give.
    steps = np.eye(len(best)) * _HESSIAN_STEP
    differences = np.array([gradient(best + step) - gradient(best - step) for step in steps])
    hessian = differences / (2 * _HESSIAN_STEP)
    curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
    # No direction is taken to be flatter than the prior alone makes it.
    covariance = (directions / curvatures.clip((ELO / _PRIOR_DEVIATION) ** 2)) @ directions.T
    return FeltRatings(scale.elo + ELO * best[_SHIFTS], ELO**2 * covariance[_SHIFTS, _SHIFTS])


def forecasts(games: PeopleGames, scale: OpponentRatings) -> np.ndarray:
    """Return the points (0 to 1) that each game's person could expect, given their earlier games.

    The people are split into two halves, and a person's prior is the population fitted to the other
    half. So no game affects its own forecast.
    """
    # Fit a prior for each half of the people.
    grid, to_beat, half = scale.grid(_GRID_POINTS), scale.to_beat(), games.person % 2
    fits = [
        _fit(_loss_function(games.only(half != own_half), scale), scale, with_shifts=False)
        for own_half in (0, 1)
    ]
    log_priors = np.array([_log_normal(grid, *_mean_and_spread(fit)) for fit in fits])

    # Update each person's prior by their games, one after another.
    log_wins, log_losses = np.vsplit(log_chances(grid, to_beat), 2)
    win_chances, expected = np.exp(log_wins), np.empty(len(half))
    # A person's games may straddle two blocks, so their evidence is carried over.
    carried, last_person = np.zeros(len(grid)), -1
    for start in range(0, len(half), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(half)))
        block = games.only(rows)
        person, matchup, points = block.person, block.matchups(scale), block.points[:, None]
        evidence = points * log_wins[matchup] + (1 - points) * log_losses[matchup]
        earlier = evidence.cumsum(axis=0) - evidence
        earlier -= earlier[np.searchsorted(person, person)]
        earlier[person == last_person] += carried
        posterior = normalised(earlier + log_priors[half[rows]])
        expected[rows] = (posterior * win_chances[matchup]).sum(axis=1)
        carried, last_person = earlier[-1] + evidence[-1], person[-1]
    return expected
