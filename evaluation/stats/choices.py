"""The weights that best explain which move was picked: a conditional logit."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import stdtrit

from .intervals import ERROR, Rate, Z

_RIDGE = 0.1
"""Next to nothing beside real choices, but it keeps a weight finite if none goes against it."""
_ALIKE = 0.01
"""Features can't be told apart if a mix of them has less than this part of their variance."""


@dataclass(frozen=True)
class Choices:
    """Positions with several moves, one of which was picked."""

    features: np.ndarray
    """A row for each move, one position after another."""
    counts: np.ndarray
    picked: np.ndarray
    """Counted within each position."""

    @cached_property
    def starts(self) -> np.ndarray:
        return self.counts.cumsum() - self.counts

    @cached_property
    def picked_rows(self) -> np.ndarray:
        return self.starts + self.picked

    def only(self, keep: np.ndarray) -> "Choices":
        rows = keep.repeat(self.counts)
        return Choices(self.features[rows], self.counts[keep], self.picked[keep])

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def behind_best(self, weights: np.ndarray) -> np.ndarray:
        scores = self.features @ weights
        return scores - np.maximum.reduceat(scores, self.starts).repeat(self.counts)

    def chances(self, weights: np.ndarray) -> np.ndarray:
        odds = np.exp(self.behind_best(weights))
        return odds / self.sums(odds).repeat(self.counts)

    def best_matches(self, weights: np.ndarray) -> np.ndarray:
        """By position, 1 if the best move was the one picked. Moves that tie share that."""
        best = (self.behind_best(weights) > -1e-9).astype(float)
        return best[self.picked_rows] / self.sums(best)

    def standard(self) -> tuple["Choices", np.ndarray]:
        """With each feature as it differs within positions, in units of how much it does."""
        # From the first move, since that leaves an exact 0 for a feature that never differs.
        apart = self.features - self.features[self.starts].repeat(self.counts, axis=0)
        apart -= (self.sums(apart) / self.counts[:, None]).repeat(self.counts, axis=0)
        units = np.sqrt((apart**2).mean(axis=0))
        units[units < 1e-7] = np.inf
        return Choices(apart / units, self.counts, self.picked), units


class Logit(NamedTuple):
    """For a temperature of 1."""

    weights: np.ndarray
    error: np.ndarray
    """Half the width of each 95% interval. It is 0 for a feature that never differs."""


def fit_choices(choices: Choices, groups: np.ndarray) -> Logit:
    """`groups` numbers each position's game or person, whose choices may hang together."""
    own, units = choices.standard()
    features, weights = own.features, np.zeros(len(units))

    def cost(weights: np.ndarray) -> float:
        behind = own.behind_best(weights)
        fit = behind[own.picked_rows].sum() - np.log(own.sums(np.exp(behind))).sum()
        return _RIDGE * float(weights @ weights) / 2 - fit

    for left in reversed(range(100)):
        weighted = features * own.chances(weights)[:, None]
        means = own.sums(weighted)
        slopes = features[own.picked_rows] - means
        inverse = np.linalg.inv(
            weighted.T @ features - means.T @ means + _RIDGE * np.eye(len(units))
        )
        step = inverse @ (slopes.sum(axis=0) - _RIDGE * weights)
        if np.abs(step).max() < 1e-6 or not left:
            error = np.sqrt(np.diag(inverse)) * Z
            return Logit(
                weights / units, np.maximum(error, _by_group(slopes @ inverse, groups)) / units
            )
        before = cost(weights)
        while np.abs(step).max() > 1e-3 and cost(weights + step) > before:
            step /= 2
        weights = weights + step
    raise AssertionError


def _by_group(pulls: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Half the width of a 95% interval for each column's sum, with the group as the unit."""
    names, number = np.unique(groups, return_inverse=True)
    sums, count = np.zeros((len(names), pulls.shape[1])), max(len(names), 2)
    np.add.at(sums, number, pulls)
    return stdtrit(count - 1, 1 - ERROR / 2) * np.sqrt((sums**2).sum(axis=0) * count / (count - 1))


def grouped_rate(values: np.ndarray, groups: np.ndarray) -> Rate:
    """The mean of values from 0 to 1, of which those in one group hang together."""
    mean, count = float(values.mean()), len(np.unique(groups))
    half = float(_by_group((values[:, None] - mean) / len(values), groups)[0]) if count > 1 else 1
    # As in Wilson's interval, so that all or nothing is never certain.
    slack = Z**2 / (len(values) + Z**2)
    low, high = min(mean - half, mean * (1 - slack)), max(mean + half, mean + (1 - mean) * slack)
    return Rate(mean, max(low, 0), min(high, 1), count)


def alike_features(choices: Choices) -> list[list[int]]:
    """Sets of features that rise and fall together, so that only their joint effect is known."""
    own, units = choices.standard()
    varied = np.flatnonzero(np.isfinite(units))
    columns = own.features[:, varied]
    sizes, mixes = np.linalg.eigh(columns.T @ columns / len(columns))
    flat = mixes[:, sizes < _ALIKE]
    count, labels = connected_components(np.abs(flat @ flat.T) > 0.02, directed=False)
    sets = (varied[labels == label].tolist() for label in range(count))
    return [each for each in sets if len(each) > 1]
