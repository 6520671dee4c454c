"""The encoding of a position, and of each of its legal actions, as a dense network's inputs.

A position is read from its observation, and each legal action from its features, which are numbers
that the game gives for it. `Levels` turn all those numbers into inputs. The network's head, its
last layer, has a row of weights for each known action, and some spare rows for all others. A
`Batch` is the game's interface for reading many positions at once.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, model_validator

from ...envs.core import MAX_ACTION, Batch, LegalActions, Positions
from ...envs.io import StrictModel
from ..core import Turns
from .layout import Layout
from .levels import INPUT_ONE, Levels
from .sides import KeyPath, own_first
from .survey import learn_layout

SPARE_ROWS = 61
"""Actions that the samples never showed share this many rows of the head."""
MAX_NUMBERED_ROWS, MAX_NAMED_ROWS = 4096, 256
"""At most this many actions get a row of their own, if they go by number and if by name."""
MASKED_ACTIONS = 400
"""With no more actions than this, the inputs also say which are legal."""

ActionKey = int | str
"""A network knows an action by its number, or in some games by its name."""
_MAX_POSITION_INPUTS, _MAX_ACTION_INPUTS = 1024, 160
"""Levels are thinned out until a position, and an action, take about this many inputs."""
_WIDTH_MULTIPLE = 16


class RawPositions(NamedTuple):
    """What the seat to move sees in each position of a batch, before any encoding."""

    seats: Sequence[int]
    table_sizes: Sequence[int]
    """Each position's game has this many seats."""
    legal: LegalActions
    observations: Sequence[Any] | None
    features: np.ndarray | None
    """There is a row for each legal action, one position after another."""
    leads: Sequence[float] | None
    """Each is the lead of the mover's side. They are given only if observations are not."""
    names: Sequence[str] | None
    """There is a name for each legal action, if the network knows actions by name."""

    @classmethod
    def from_batch(
        cls,
        batch: Batch,
        positions: Positions,
        seats: Sequence[int],
        legal: LegalActions,
        features: np.ndarray | None,
        observes: bool,
        by_name: bool,
    ) -> "RawPositions":
        """Return what the movers `seats` see in `positions`, read through `batch`.

        It holds their observations if `observes`, and otherwise their leads in score. It holds the
        actions' names if `by_name`. `legal` and `features` are stored as they are given.
        """
        names = batch.names(positions, legal) if by_name else None
        seating = batch.seating
        sizes, observations, leads = [seating.seats] * len(seats), None, None
        if observes:
            observations = batch.observations(positions, seats)
        elif batch.game.has_score:
            leads = [*map(seating.lead, batch.scores(positions), seats)]
        else:
            leads = [0.0] * len(seats)
        return cls(seats, sizes, legal, observations, features, leads, names)

    def starts(self) -> np.ndarray:
        """Return the index at which each position's actions begin, followed by their total."""
        return np.cumsum([0, *map(len, self.legal)])

    def with_own_first(self, seat_lists: Sequence[KeyPath]) -> "RawPositions":
        """Return a copy in which each mover's observation has its own entries first.

        Each of `seat_lists` is the path of keys to a list with an item for each seat.
        """
        if not seat_lists or self.observations is None:
            return self
        turned = []
        for seen, seat, size in zip(self.observations, self.seats, self.table_sizes, strict=True):
            for keys in seat_lists if seat else ():
                seen = own_first(seen, keys, seat, size)
            turned.append(seen)
        return self._replace(observations=turned)


class Encoded(NamedTuple):
    """A batch of positions as a network's inputs, each from its mover's point of view.

    The actions of all positions lie end to end, and position i has `starts[i]:starts[i + 1]`.
    """

    inputs: np.ndarray
    """The positions' inputs are uint8, of shape (positions, `Encoding.width`)."""
    starts: np.ndarray
    actions: np.ndarray
    rows: np.ndarray
    """Each action has this row of the network's head."""
    action_inputs: np.ndarray
    """The actions' encoded features are uint8, of shape (actions, inputs of an action)."""


class Encoding(StrictModel):
    """How one board's positions and actions become a network's inputs. Its file stores this."""

    observation: Layout | None
    """This is None for a game that has only features."""
    pairs: list[list[str]] = Field(default_factory=list)
    """The lists at these key paths have an item for each seat, and are turned to the mover's."""
    levels: Levels
    features: list[str]
    feature_levels: Levels
    actions: list[int] = Field(default_factory=list)
    """These actions, in rising order, each have a row of the head to themselves."""
    names: list[str] = Field(default_factory=list)
    """These replace `actions` where a number says only which card of a hand is played, or the
    like."""

    @model_validator(mode="after")
    def _check_parts_fit(self) -> "Encoding":
        """Raise `ValueError` unless the levels, the features and the actions fit each other."""
        # These are the columns of `_position_numbers`.
        described = self.observation.width if self.observation else 2 * len(self.features) + 2
        with_seat = described + 1
        if (
            len(self.levels.columns) != with_seat
            or len(self.feature_levels.columns) != len(self.features)
            or bool(self.actions) == bool(self.names)
            or max(map(abs, self.actions), default=0) > MAX_ACTION
        ):
            raise ValueError("its parts don't fit each other")
        return self

    @classmethod
    def learn(
        cls, raw: RawPositions, features: Sequence[str], pairs: Sequence[KeyPath] = ()
    ) -> "Encoding":
        """Return an encoding fitted to the sample positions `raw`, which should cover the game.

        `features` are the names of the game's features. `pairs`, from `find_seat_lists`, are the
        paths of keys to the observation's lists that have an item for each seat.
        """
        names, raw = _identifying_names(raw), raw.with_own_first(pairs)
        # Where moves go by name, the order of a hand, or of any such list, means nothing.
        layout = None if raw.observations is None else learn_layout(raw.observations, not names)
        actions, times = np.unique(np.fromiter(chain(*raw.legal), np.int64), return_counts=True)
        commonest = np.sort(actions[np.argsort(-times, kind="stable")[:MAX_NUMBERED_ROWS]])
        rows = np.zeros((1, 0)) if raw.features is None else raw.features
        return cls(
            observation=layout,
            pairs=list(pairs),
            levels=Levels.learn(_position_numbers(layout, raw, raw.starts()), _MAX_POSITION_INPUTS),
            features=list(features),
            feature_levels=Levels.learn(rows, _MAX_ACTION_INPUTS),
            actions=[] if names else commonest.tolist(),
            names=names,
        )

    @property
    def action_keys(self) -> Sequence[ActionKey]:
        """Return the numbers or the names of the actions that have their own rows, in order."""
        return self.actions or self.names

    def with_actions(self, keys: Sequence[ActionKey]) -> "Encoding":
        """Return a copy that knows exactly these actions, which are sorted numbers or names."""
        fields = {name: getattr(self, name) for name in Encoding.model_fields}
        return Encoding.model_validate(fields | {"names" if self.names else "actions": [*keys]})

    @property
    def rows(self) -> int:
        """Return the number of the head's rows that belong to actions, including the spare ones."""
        return self.own_rows + SPARE_ROWS

    @property
    def own_rows(self) -> int:
        """Return the number of actions that have a row of the head to themselves."""
        return len(self.action_keys)

    @property
    def shows_legal(self) -> bool:
        """Return whether a position's inputs end in a mask of its legal actions."""
        return 0 < len(self.actions) <= MASKED_ACTIONS

    @property
    def width(self) -> int:
        """Return the number of a position's inputs, rounded up to suit matrix products."""
        used = self.levels.width + self.shows_legal * self.own_rows
        return used + -used % _WIDTH_MULTIPLE

    @cached_property
    def _actions(self) -> np.ndarray:
        """Return `actions` as an array, for binary search."""
        return np.array(self.actions, np.int64)

    @cached_property
    def _rows_by_name(self) -> dict[str, int]:
        """Return the head's row for each of `names`."""
        return {name: row for row, name in enumerate(self.names)}

    def _find_own_rows(self, raw: RawPositions, actions: np.ndarray) -> np.ndarray:
        """Return each action's own row of the head, or -1 for an action that has none."""
        if self.names:
            return np.array([self._rows_by_name.get(name, -1) for name in raw.names or ()])
        rows = np.searchsorted(self._actions, actions)
        return np.where(self._actions.take(rows, mode="clip") == actions, rows, -1)

    def encode_positions(
        self, batch: Batch, positions: Positions, seats: Sequence[int], legal: LegalActions
    ) -> Encoded:
        """Return the network's inputs for unfinished `positions`, whose movers are `seats`."""
        features = self.features_in(batch, positions, legal) if self.features else None
        observes, by_name = self.observation is not None, bool(self.names)
        return self.encode(
            RawPositions.from_batch(batch, positions, seats, legal, features, observes, by_name)
        )

    def encode_turns(self, turns: Turns) -> Encoded:
        """Return the network's inputs for each game of `turns`."""
        seats = [turns.seat] * len(turns.positions)
        return self.encode_positions(turns.batch, turns.positions, seats, turns.legal)

    def features_in(self, batch: Batch, positions: Positions, legal: LegalActions) -> np.ndarray:
        """Return the legal actions' values of `self.features`, as (legal actions, features).

        Features are matched by name, in case the game has changed. One that it has lost holds 0.
        """
        present = [*batch.game.features]
        if present == self.features:
            return batch.features(positions, legal)
        rows = np.zeros((sum(map(len, legal)), len(self.features)))
        if kept := [name for name in self.features if name in present]:
            given = batch.features(positions, legal)
            rows[:, [*map(self.features.index, kept)]] = given[:, [*map(present.index, kept)]]
        return rows

    def encode(self, raw: RawPositions) -> Encoded:
        """Return the network's inputs for the positions in `raw`, and for their legal actions."""
        starts, raw = raw.starts(), raw.with_own_first(self.pairs)
        actions = np.fromiter(chain.from_iterable(raw.legal), np.int64, starts[-1])
        # Give each action its row of the head. Unknown actions share the spare rows.
        rows = self._find_own_rows(raw, actions)
        is_known = rows >= 0
        rows = np.where(is_known, rows, self.own_rows + actions % SPARE_ROWS)
        # Encode the positions, and then the actions' features.
        inputs = np.zeros((len(raw.seats), self.width), np.uint8)
        self.levels.spread(_position_numbers(self.observation, raw, starts), inputs)
        if self.shows_legal:
            owners = np.repeat(np.arange(len(inputs)), starts[1:] - starts[:-1])
            inputs[owners[is_known], self.levels.width + rows[is_known]] = INPUT_ONE
        action_inputs = np.zeros((len(actions), self.feature_levels.width), np.uint8)
        if raw.features is not None:
            self.feature_levels.spread(raw.features, action_inputs)
        return Encoded(inputs, starts, actions, rows, action_inputs)


def _position_numbers(layout: Layout | None, raw: RawPositions, starts: np.ndarray) -> np.ndarray:
    """Return a row of numbers for each position: its flattened observation, and then its mover.

    In place of an observation, a game without one has each feature's minimum and maximum over the
    legal actions, the number of those actions, and the mover's lead. `starts` is `raw.starts()`.
    """
    if layout is not None and raw.observations is not None:
        parts = [layout.read(raw.observations)]
    else:
        assert raw.features is not None
        parts = [ends.reduceat(raw.features, starts[:-1]) for ends in (np.minimum, np.maximum)]
        parts += [np.diff(starts), raw.leads]
    return np.column_stack([*parts, raw.seats])


def _identifying_names(raw: RawPositions) -> list[str]:
    """Return the commonest names of actions if names identify them better than numbers, or [].

    That is so when each number has many names and each name many numbers, as with cards in a hand.
    """
    times = Counter(raw.names or ())
    pairs = set(zip(chain(*raw.legal), raw.names or (), strict=False))
    numbers = {number for number, _ in pairs}
    if not 0 < len(times) <= MAX_NUMBERED_ROWS or len(pairs) < max(
        3 * len(numbers), 2 * len(times)
    ):
        return []
    return sorted(name for name, _ in times.most_common(MAX_NAMED_ROWS))
