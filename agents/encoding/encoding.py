"""All that a network reads of a position, and of each of its legal actions."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from ...envs.core import MAX_ACTION, Batch, Legal, Positions
from ...envs.io import Strict
from .layout import Layout
from .levels import FULL, Levels
from .sides import Way, turned
from .survey import learn_layout

SPARE_ROWS = 61
"""Actions that the samples never showed share this many rows of the head."""
_MOST_ACTIONS, _MOST_NAMES = 4096, 256
MASKED_ACTIONS = 400
"""With no more actions than this, the inputs also say which are legal."""

ActionKey = int | str
"""What a network knows an action by: its number, or else its name."""
_INPUTS, _ACTION_INPUTS = 1024, 160


class Sight(NamedTuple):
    """What the seats to move see, before any encoding."""

    seats: Sequence[int]
    legal: Legal
    observations: Sequence[Any] | None
    features: np.ndarray | None
    leads: Sequence[float] | None
    """For the seat to move. Only where there is no observation to show the score."""
    names: Sequence[str] | None

    @classmethod
    def of(
        cls,
        batch: Batch,
        positions: Positions,
        seats: Sequence[int],
        legal: Legal,
        features: np.ndarray | None,
        observes: bool,
        by_name: bool,
    ) -> "Sight":
        names = batch.names(positions, legal) if by_name else None
        if observes:
            return cls(seats, legal, batch.observations(positions, seats), features, None, names)
        leads = batch.leads(positions)
        return cls(seats, legal, None, features, [*map(_for_seat, leads, seats)], names)

    def starts(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self.legal)])

    def turned(self, pairs: Sequence[Way]) -> "Sight":
        if not pairs or self.observations is None:
            return self
        seen = zip(self.observations, self.seats, strict=True)
        return self._replace(
            observations=[reduce(turned, pairs, o) if seat else o for o, seat in seen]
        )


def _for_seat(lead: float, seat: int) -> float:
    return -lead if seat else lead


class Encoded(NamedTuple):
    """The actions of all positions lie end to end, and position i has `starts[i]:starts[i + 1]`."""

    inputs: np.ndarray
    """uint8, (positions, width)."""
    starts: np.ndarray
    actions: np.ndarray
    rows: np.ndarray
    """Each action's row of the network's head."""
    action_inputs: np.ndarray
    """uint8, (actions, action width): its features."""


class Encoding(Strict):
    observation: Layout | None
    """None for a game that has only features."""
    pairs: list[list[str]] = Field(default_factory=list)
    """The places that are turned round for the second seat."""
    levels: Levels
    features: list[str]
    feature_levels: Levels
    actions: list[int] = Field(default_factory=list)
    """Those with a row of their own, rising."""
    names: list[str] = Field(default_factory=list)
    """In their place, where a number says only which card of a hand is played, or the like."""

    @model_validator(mode="after")
    def _fits(self) -> "Encoding":
        seen = self.observation.width if self.observation else 2 + 2 * len(self.features)
        sizes = len(self.levels.columns), len(self.feature_levels.columns)
        if (
            sizes != (seen + 1, len(self.features))
            or bool(self.actions) == bool(self.names)
            or max(map(abs, self.actions), default=0) > MAX_ACTION
        ):
            raise ValueError("its parts don't fit each other")
        return self

    @classmethod
    def learn(cls, sight: Sight, features: Sequence[str], pairs: Sequence[Way] = ()) -> "Encoding":
        """From positions that cover the game, as those of random play do."""
        names, sight = _telling_names(sight), sight.turned(pairs)
        # Where moves go by name, the order of a hand, or of any such list, means nothing.
        layout = None if sight.observations is None else learn_layout(sight.observations, not names)
        actions, times = np.unique(np.fromiter(chain(*sight.legal), np.int64), return_counts=True)
        commonest = np.sort(actions[np.argsort(-times, kind="stable")[:_MOST_ACTIONS]])
        rows = np.zeros((1, 0)) if sight.features is None else sight.features
        return cls(
            observation=layout,
            pairs=list(pairs),
            levels=Levels.learn(_numbers(layout, sight, sight.starts()), _INPUTS),
            features=list(features),
            feature_levels=Levels.learn(rows, _ACTION_INPUTS),
            actions=[] if names else commonest.tolist(),
            names=names,
        )

    @property
    def rows(self) -> int:
        return self.own_rows + SPARE_ROWS

    @property
    def own_rows(self) -> int:
        return len(self.actions or self.names)

    @property
    def shows_legal(self) -> bool:
        return 0 < len(self.actions) <= MASKED_ACTIONS

    @property
    def width(self) -> int:
        """Rounded up, as matrix products like it."""
        return -(-(self.levels.width + self.shows_legal * self.own_rows) // 16) * 16

    @cached_property
    def _actions(self) -> np.ndarray:
        return np.array(self.actions, np.int64)

    @cached_property
    def _rows_by_name(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def _own_rows(self, sight: Sight, actions: np.ndarray) -> np.ndarray:
        """-1 for an action that has none."""
        if self.names:
            return np.array([self._rows_by_name.get(name, -1) for name in sight.names or ()])
        rows = np.searchsorted(self._actions, actions)
        return np.where(self._actions.take(rows, mode="clip") == actions, rows, -1)

    def look(
        self, batch: Batch, positions: Positions, seats: Sequence[int], legal: Legal
    ) -> Encoded:
        """Of unfinished games."""
        features = self.features_in(batch, positions, legal) if self.features else None
        observes, by_name = self.observation is not None, bool(self.names)
        return self.encode(Sight.of(batch, positions, seats, legal, features, observes, by_name))

    def features_in(self, batch: Batch, positions: Positions, legal: Legal) -> np.ndarray:
        """A row for each legal action, with a column for each feature that was learned.

        Columns go by name, so that a stale network can be measured. One that is gone holds 0.
        """
        present = [*batch.game.features]
        if present == self.features:
            return batch.features(positions, legal)
        rows = np.zeros((sum(map(len, legal)), len(self.features)))
        if kept := [name for name in self.features if name in present]:
            given = batch.features(positions, legal)
            rows[:, [*map(self.features.index, kept)]] = given[:, [*map(present.index, kept)]]
        return rows

    def encode(self, sight: Sight) -> Encoded:
        starts, sight = sight.starts(), sight.turned(self.pairs)
        actions = np.fromiter(chain.from_iterable(sight.legal), np.int64, starts[-1])
        rows = self._own_rows(sight, actions)
        is_known = rows >= 0
        rows = np.where(is_known, rows, self.own_rows + actions % SPARE_ROWS)
        inputs = np.zeros((len(sight.seats), self.width), np.uint8)
        self.levels.spread(_numbers(self.observation, sight, starts), inputs)
        if self.shows_legal:
            owners = np.repeat(np.arange(len(inputs)), starts[1:] - starts[:-1])
            inputs[owners[is_known], self.levels.width + rows[is_known]] = FULL
        action_inputs = np.zeros((len(actions), self.feature_levels.width), np.uint8)
        if sight.features is not None:
            self.feature_levels.spread(sight.features, action_inputs)
        return Encoded(inputs, starts, actions, rows, action_inputs)


def _numbers(layout: Layout | None, sight: Sight, starts: np.ndarray) -> np.ndarray:
    """The observation, or else each feature's range, the choices and the lead; then the seat."""
    if layout is not None and sight.observations is not None:
        parts = [layout.read(sight.observations)]
    else:
        assert sight.features is not None
        parts = [ends.reduceat(sight.features, starts[:-1]) for ends in (np.minimum, np.maximum)]
        parts += [np.diff(starts), sight.leads]
    return np.column_stack([*parts, sight.seats])


def _telling_names(sight: Sight) -> list[str]:
    """The usual names, if a number has many names and a name many numbers, as cards do."""
    times = Counter(sight.names or ())
    pairs = set(zip(chain(*sight.legal), sight.names or (), strict=False))
    numbers = {number for number, _ in pairs}
    if not 0 < len(times) <= _MOST_ACTIONS or len(pairs) < max(3 * len(numbers), 2 * len(times)):
        return []
    return sorted(name for name, _ in times.most_common(_MOST_NAMES))
