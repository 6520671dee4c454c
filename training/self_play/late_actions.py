"""Late actions, which random play never showed but self-play then made, and their rows in the head.

An `Encoding` turns positions into a network's inputs, and knows the actions that random play
showed. The network's head, or output layer, has a row for each of those. Until an action has its
own, it shares a spare row with others, and the network can't tell them apart. During training, the
late actions' rows follow the spare ones, so that no row ever moves. A finished network has them in
its encoding like any other action.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...agents.encoding.encoding import MASKED_ACTIONS, SPARE_ROWS, ActionKey, Encoded, Encoding
from ...agents.networks import Dense, Layer, Layers, head_rows
from ...envs.core import Batch, Positions

OUTPUTS_PER_ROW = 2
"""Each row of the head gives a logit and then a value."""
_MOST_LATE_ACTIONS = 2048
_ROWS_PER_GROWTH = 128
"""The head grows by this many rows at a time, since each growth copies the whole model."""


@dataclass(frozen=True)
class LateActions:
    """The late actions of one board."""

    keys: tuple[ActionKey, ...] = ()
    """These are the actions' numbers or names, in the order of their rows."""

    @property
    def rows(self) -> int:
        """Return the number of rows that the head sets aside for late actions during training."""
        return math.ceil(len(self.keys) / _ROWS_PER_GROWTH) * _ROWS_PER_GROWTH

    @cached_property
    def _indices(self) -> dict[ActionKey, int]:
        """Return each late action's index in `keys`."""
        return {key: index for index, key in enumerate(self.keys)}

    def extended(self, new_keys: Iterable[ActionKey], encoding: Encoding) -> "LateActions":
        """Return a copy with `new_keys` added at the end, as far as `encoding` has room."""
        # Past `MASKED_ACTIONS`, a network would lose the inputs that say which actions are legal.
        room = MASKED_ACTIONS - encoding.own_rows if encoding.shows_legal else _MOST_LATE_ACTIONS
        return LateActions((*self.keys, *sorted({*new_keys} - {*self.keys}))[:room])

    def assign_rows(
        self, encoded: Encoded, encoding: Encoding, batch: Batch, positions: Positions
    ) -> dict[int, ActionKey]:
        """Set `encoded.rows` of each late action to that action's own row of the head, in place.

        `encoded` is what `encoding` made of the `positions` in `batch`. Return the keys of the
        actions that still have only a spare row, by their index in `encoded.rows`.
        """
        unknown = np.flatnonzero(encoded.rows >= encoding.own_rows)
        if not len(unknown):
            return {}
        keys = encoded.actions[unknown].tolist()
        if encoding.names:
            names = batch.names(positions, batch.legal(positions))
            keys = [names[index] for index in unknown]
        late_indices = np.array([self._indices.get(key, -1) for key in keys])
        is_late = late_indices >= 0
        encoded.rows[unknown[is_late]] = encoding.rows + late_indices[is_late]
        return {int(unknown[number]): keys[number] for number in np.flatnonzero(~is_late)}

    def finished_network(self, encoding: Encoding, layers: Layers) -> Dense:
        """Return a network that scores as `layers` do, with the late actions in its encoding.

        That is the form that files hold. `encoding` is the one that training uses.
        """
        if not self.keys:
            return Dense(encoding, layers)

        # Merge the surveyed and the late actions into one sorted list.
        surveyed = encoding.action_keys
        old_rows = {key: row for row, key in enumerate(surveyed)}
        old_rows |= {key: encoding.rows + index for key, index in self._indices.items()}
        keys = sorted(old_rows)
        merged = encoding.with_actions(keys)

        # Reorder the head to match: the rows that all actions share, their own, and the spare ones.
        shared_rows = head_rows(encoding) - encoding.rows
        spare_rows = range(len(surveyed), len(surveyed) + SPARE_ROWS)
        action_rows = np.array([*map(old_rows.get, keys), *spare_rows])
        rows = np.concatenate([np.arange(shared_rows), shared_rows + action_rows])
        outputs = (OUTPUTS_PER_ROW * rows[:, None] + np.arange(OUTPUTS_PER_ROW)).ravel()
        head = Layer(*(array[outputs] for array in layers.head))

        # Widen the stem. A late action's input for being legal was never trained, so it weighs 0.
        old_weights, observed = layers.stem.weights, encoding.levels.width
        weights = np.zeros((len(old_weights), merged.width, 1, 1), old_weights.dtype)
        weights[:, :observed] = old_weights[:, :observed]
        if encoding.shows_legal:
            legal_inputs = observed + np.searchsorted(merged.actions, encoding.actions)
            weights[:, legal_inputs] = old_weights[:, observed : observed + len(surveyed)]
        stem = layers.stem._replace(weights=weights)
        return Dense(merged, Layers.of([stem, *layers.tower, head]))

    def training_encoding(self, merged: Encoding) -> Encoding:
        """Return `merged`, a finished network's encoding, without these late actions.

        That undoes `finished_network`, and gives the encoding that training uses.
        """
        return merged.with_actions([key for key in merged.action_keys if key not in self._indices])
