"""Finding the leaning that gives a network more of some traits, before it is scaled to a strength.

A feature, or a kind of move, is leaned to directly. For a metric we must first learn which choices
raise it. The network plays loosely, and each game's metric is regressed on how far its choices
strayed from their expected features and moves. That is the natural policy gradient (Kakade, 2001).

Here a *direction* has a weight for each of the game's features, and then for each row of the head.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import scipy

from ...agents.networks import OUTPUT_ONE, Leaning
from ...envs.core import InputError
from .traits import Choice, Trait, WatchedGame, Watcher

LOOSE_TEMPERATURE = 2
"""The games that a direction is learned from are played at this temperature, with no manner."""
_LEAST_STANDARD_ERRORS = 2
"""A feature or a move is leaned to only if it goes with the metric by this many standard errors."""
_RIDGE = 0.1
_SAMPLED_CHOICES = 2000


class Direction:
    """The way to lean for some traits. A typical choice's moves differ along it by about 1."""

    def __init__(
        self, traits: Sequence[Trait], games: Sequence[WatchedGame], watcher: Watcher
    ) -> None:
        """Learn it from the loose `games` that `watcher` noted, or raise `InputError`."""
        self._game, self._until = watcher.game, watcher.until
        self._encoding = watcher.network.on(watcher.game).encoding
        self._feature_count = len(self._game.features)
        self._width = self._feature_count + self._encoding.rows
        self._choices = [choice for each in games for choice in each.choices]
        parts = [
            trait.sign * self._normalised(self._towards(trait, games), trait.name)
            for trait in traits
        ]
        self._weights = self._normalised(
            np.sum(parts, axis=0), " with ".join(t.name for t in traits)
        )

    def leaning(self, strength: float) -> Leaning:
        """Return the leaning by which a typical choice's moves differ by `strength` logits."""
        names = [*self._game.features, *map(str, self._encoding.action_keys)]
        gains = [float(f"{strength * weight:.3g}") for weight in self._weights[: len(names)]]
        features, moves = (
            {name: gain for name, gain in zip(names[part], gains[part], strict=True) if gain}
            for part in (slice(self._feature_count), slice(self._feature_count, None))
        )
        return Leaning(features=features, moves=moves, until=self._until)

    def _towards(self, trait: Trait, games: Sequence[WatchedGame]) -> np.ndarray:
        """Return a direction, of any length, that gives more of one trait."""
        weights = np.zeros(self._width)
        if trait.kind == "feature":
            weights[self._game.features.index(trait.name)] = 1
        elif trait.kind == "moves":
            offers, fitting = Counter[int](), Counter[int]()
            for choice in self._choices:
                offers.update(choice.rows.tolist())
                fitting.update(choice.rows[trait.of_moves(choice, self._game) > 0].tolist())
            for row, count in fitting.items():
                weights[self._feature_count + row] = count / offers[row]
        else:
            weights = self._gradient_of(trait.name, games)
        weights[self._feature_count + self._encoding.own_rows :] = 0  # A spare row has no name.
        return weights

    def _gradient_of(self, metric: str, games: Sequence[WatchedGame]) -> np.ndarray:
        """Return the direction in which a metric rises most for a small change in play."""
        known = [each for each in games if metric in each.metrics]
        figures = np.array([each.metrics[metric] for each in known], float)
        figures -= figures.mean()
        strayings = np.zeros((len(known), self._width), np.float32)
        for own, each in zip(strayings, known, strict=True):
            for choice in each.choices:
                surprise = -scipy.special.softmax(choice.logits / OUTPUT_ONE / LOOSE_TEMPERATURE)
                surprise[choice.chosen] += 1
                own[: self._feature_count] += surprise @ choice.features
                np.add.at(own, self._feature_count + choice.rows, surprise)

        # Keep what clearly goes with the metric, and share the credit among those by a regression.
        noise = np.sqrt(figures**2 @ strayings**2)
        kept = np.flatnonzero(np.abs(figures @ strayings) > _LEAST_STANDARD_ERRORS * noise)
        columns, weights = strayings[:, kept].astype(float), np.zeros(self._width)
        products = columns.T @ columns
        ridge = _RIDGE * np.diag(np.diag(products))
        weights[kept] = np.linalg.solve(products + ridge, figures @ columns)
        return weights

    def _normalised(self, weights: np.ndarray, name: str) -> np.ndarray:
        """Return a direction at its usual length, or raise `InputError` if it changes no choice."""

        def variance(choice: Choice) -> float:
            """Return how much the moves of one choice differ along the direction."""
            own = choice.features @ weights[: self._feature_count]
            return float(np.var(own + weights[self._feature_count + choice.rows]))

        sample = self._choices[:: len(self._choices) // _SAMPLED_CHOICES + 1]
        spread = np.sqrt(np.mean([*map(variance, sample)])) if sample else 0
        if spread < 1e-9:
            when = " before that ply: raise --until, or" if self._until else ":"
            raise InputError(
                f"no choice of a player's was seen to change {name}{when} name another trait"
            )
        return weights / spread
