"""A conditional logit: the feature weights that best explain which moves were picked.

A move's score is the dot product of its features with `weights`, which has one for each feature.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy

from .intervals import ERROR, Rate, Z

_RIDGE = 0.1
"""The L2 penalty is tiny beside real choices, but keeps a weight finite if none goes against it."""
_TIE = 1e-9
_LEAST_DEVIATION = 1e-7
"""A feature whose standard deviation within positions is below this is taken never to differ."""
_NEWTON_STEPS = 100
_CONVERGED_STEP, _SAFE_STEP = 1e-6, 1e-3
"""The fit ends at a step below the first size. A step below the second needs no line search."""
_LEAST_LOADING = 0.02
"""Two features belong to the same set if they are linked this strongly by mixes that never vary."""
_ALIKE = 0.01
"""Features can't be told apart if a mix of them has less than this part of their variance."""


@dataclass(frozen=True)
class Choices:
    """Positions with several legal moves, one of which was picked."""

    features: np.ndarray
    """The shape is (moves, features). The moves of one position follow those of the last."""
    counts: np.ndarray
    """The number of legal moves in each position."""
    picked: np.ndarray
    """The index of the picked move among each position's own moves."""

    @cached_property
    def starts(self) -> np.ndarray:
        """Return the row of `features` at which each position begins."""
        return self.counts.cumsum() - self.counts

    @cached_property
    def picked_rows(self) -> np.ndarray:
        """Return the row of `features` that was picked in each position."""
        return self.starts + self.picked

    def only(self, keep: np.ndarray) -> "Choices":
        """Return the positions for which the boolean mask `keep` is true."""
        rows = keep.repeat(self.counts)
        return Choices(self.features[rows], self.counts[keep], self.picked[keep])

    def sum_by_position(self, values: np.ndarray) -> np.ndarray:
        """Add up `values`, which has a row for each move, within each position."""
        return np.add.reduceat(values, self.starts)

    def gaps_to_best(self, weights: np.ndarray) -> np.ndarray:
        """Return each move's score less the best score in its position, which is 0 or below."""
        scores = self.features @ weights
        return scores - np.maximum.reduceat(scores, self.starts).repeat(self.counts)

    def chances(self, weights: np.ndarray) -> np.ndarray:
        """Return each move's probability under a softmax of its position's scores."""
        odds = np.exp(self.gaps_to_best(weights))
        return odds / self.sum_by_position(odds).repeat(self.counts)

    def best_matches(self, weights: np.ndarray) -> np.ndarray:
        """Return for each position 1 if the picked move has the highest score, else 0.

        If it ties for the highest among n moves, the value is 1 / n.
        """
        best = (self.gaps_to_best(weights) > -_TIE).astype(float)
        return best[self.picked_rows] / self.sum_by_position(best)

    def standardised(self) -> tuple["Choices", np.ndarray]:
        """Return the choices with standardised features, and each feature's standard deviation.

        Features are centred within each position. One that never differs has an infinite deviation.
        """
        # Subtracting the first move leaves an exact 0 for a feature that never differs.
        centred = self.features - self.features[self.starts].repeat(self.counts, axis=0)
        centred -= (self.sum_by_position(centred) / self.counts[:, None]).repeat(
            self.counts, axis=0
        )
        deviations = np.sqrt((centred**2).mean(axis=0))
        deviations[deviations < _LEAST_DEVIATION] = np.inf
        return Choices(centred / deviations, self.counts, self.picked), deviations


class Logit(NamedTuple):
    """The fitted weight of each feature, for a temperature of 1."""

    weights: np.ndarray
    error: np.ndarray
    """Half the width of each 95% interval. It is 0 for a feature that never differs."""


def fit_choices(choices: Choices, groups: np.ndarray) -> Logit:
    """Fit the weights under which the picked moves are likeliest, by Newton's method.

    `groups` numbers each position's game or person. Choices within a group may be correlated, and
    the intervals allow for that.
    """
    scaled, deviations = choices.standardised()
    features, weights = scaled.features, np.zeros(len(deviations))

    def loss(weights: np.ndarray) -> float:
        """Return the ridge penalty less the log-likelihood."""
        gaps = scaled.gaps_to_best(weights)
        log_normalisers = np.log(scaled.sum_by_position(np.exp(gaps)))
        log_likelihood = gaps[scaled.picked_rows].sum() - log_normalisers.sum()
        return _RIDGE * float(weights @ weights) / 2 - log_likelihood

    for steps_left in reversed(range(_NEWTON_STEPS)):
        # Find the Newton step, from each position's gradient and the inverse of the Hessian.
        weighted = features * scaled.chances(weights)[:, None]
        expected = scaled.sum_by_position(weighted)
        gradients = features[scaled.picked_rows] - expected
        covariance = np.linalg.inv(
            weighted.T @ features - expected.T @ expected + _RIDGE * np.eye(len(deviations))
        )
        step = covariance @ (gradients.sum(axis=0) - _RIDGE * weights)

        # At the end, take the wider of the model's own interval and the one clustered by group.
        if np.abs(step).max() < _CONVERGED_STEP or not steps_left:
            model_margin = np.sqrt(np.diag(covariance)) * Z
            margin = np.maximum(model_margin, _clustered_margin(gradients @ covariance, groups))
            return Logit(weights / deviations, margin / deviations)

        # Halve the step until it lowers the loss.
        loss_before = loss(weights)
        while np.abs(step).max() > _SAFE_STEP and loss(weights + step) > loss_before:
            step /= 2
        weights = weights + step
    raise AssertionError


def _clustered_margin(influences: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return half the width of a cluster-robust 95% interval for the sum of each column.

    `influences` has a row for each observation, with its contribution to the error of each
    estimate. `groups` labels each row's cluster.
    """
    labels, group_index = np.unique(groups, return_inverse=True)
    sums, count = np.zeros((len(labels), influences.shape[1])), max(len(labels), 2)
    np.add.at(sums, group_index, influences)
    return scipy.special.stdtrit(count - 1, 1 - ERROR / 2) * np.sqrt(
        (sums**2).sum(axis=0) * count / (count - 1)
    )


def grouped_rate(values: np.ndarray, groups: np.ndarray) -> Rate:
    """Return the mean of `values`, each from 0 to 1, with its 95% interval.

    `groups` labels each value's game or person. Values with the same label may be correlated, and
    the interval allows for that.
    """
    mean, count = float(values.mean()), len(np.unique(groups))
    half = (
        float(_clustered_margin((values[:, None] - mean) / len(values), groups)[0])
        if count > 1
        else 1
    )
    # The interval is at least as wide as Wilson's at 0 or 1, so that neither is ever certain.
    slack = Z**2 / (len(values) + Z**2)
    low, high = min(mean - half, mean * (1 - slack)), max(mean + half, mean + (1 - mean) * slack)
    return Rate(mean, max(low, 0), min(high, 1), count)


def alike_features(choices: Choices) -> list[list[int]]:
    """Return sets of collinear features, by index. Only the joint effect of such a set is known."""
    scaled, deviations = choices.standardised()
    varied = np.flatnonzero(np.isfinite(deviations))
    columns = scaled.features[:, varied]
    variances, mixes = np.linalg.eigh(columns.T @ columns / len(columns))
    constant_mixes = mixes[:, variances < _ALIKE]
    count, labels = scipy.sparse.csgraph.connected_components(
        np.abs(constant_mixes @ constant_mixes.T) > _LEAST_LOADING, directed=False
    )
    sets = (varied[labels == label].tolist() for label in range(count))
    return [each for each in sets if len(each) > 1]
