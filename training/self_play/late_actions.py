"""Rows of the head for actions that random play never showed, and that self-play then made.

Until an action has a row, it shares a spare one with others, and the network can't tell them
apart. During training, the late actions' rows follow the spare ones, so that no row ever moves.
A finished network has them in its encoding like any other action.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...agents.encoding.encoding import MASKED_ACTIONS, SPARE_ROWS, ActionKey, Encoded, Encoding
from ...agents.networks import Dense, Layer, Layers, head_rows
from ...envs.core import Batch, Positions

MOST_LATE = 2048
_BLOCK = 128
"""The head grows by this many rows at a time, since each growth copies the whole model."""


@dataclass(frozen=True)
class LateActions:
    """Those of one board, in the order of their rows."""

    keys: tuple[ActionKey, ...] = ()

    @property
    def rows(self) -> int:
        """The rows that the head has for them during training."""
        return -(-len(self.keys) // _BLOCK) * _BLOCK

    @cached_property
    def _places(self) -> dict[ActionKey, int]:
        return {key: place for place, key in enumerate(self.keys)}

    def extended(self, made: Iterable[ActionKey], encoding: Encoding) -> "LateActions":
        """With the actions that have been `made` without a row, as far as there is room."""
        # Past `MASKED_ACTIONS`, a network would lose the inputs that say which actions are legal.
        room = MASKED_ACTIONS - encoding.own_rows if encoding.shows_legal else MOST_LATE
        return LateActions((*self.keys, *sorted({*made} - {*self.keys}))[:room])

    def place(
        self, seen: Encoded, encoding: Encoding, batch: Batch, positions: Positions
    ) -> dict[int, ActionKey]:
        """Give the late actions their rows in `seen`. Returns those with none, by their index."""
        indices = np.flatnonzero(seen.rows >= encoding.own_rows)
        if not len(indices):
            return {}
        keys = seen.actions[indices].tolist()
        if encoding.names:
            names = batch.names(positions, batch.legal(positions))
            keys = [names[index] for index in indices]
        places = np.array([self._places.get(key, -1) for key in keys])
        seen.rows[indices[places >= 0]] = encoding.rows + places[places >= 0]
        return {int(indices[at]): keys[at] for at in np.flatnonzero(places < 0)}

    def finished(self, encoding: Encoding, layers: Layers) -> Dense:
        """The network that gives the same scores as `layers`, in the form that files hold."""
        if not self.keys:
            return Dense(encoding, layers)
        early = encoding.actions or encoding.names
        rows = {key: row for row, key in enumerate(early)}
        rows |= {key: encoding.rows + place for key, place in self._places.items()}
        keys = sorted(rows)
        whole = _with_keys(encoding, keys)

        # The head has two outputs for each row, and begins with the rows that all actions share.
        shared = head_rows(encoding) - encoding.rows
        own = np.array([*map(rows.get, keys), *range(len(early), len(early) + SPARE_ROWS)])
        order = np.concatenate([np.arange(shared), shared + own])
        outputs = (2 * order[:, None] + [0, 1]).ravel()
        head = Layer(*(part[outputs] for part in layers.head))

        # A late action's input for being legal was never trained, so its weights are 0.
        old, levels = layers.stem.weights, encoding.levels.width
        weights = np.zeros((len(old), whole.width, 1, 1), old.dtype)
        weights[:, :levels] = old[:, :levels]
        if encoding.shows_legal:
            legal = levels + np.searchsorted(whole.actions, encoding.actions)
            weights[:, legal] = old[:, levels : levels + len(early)]
        return Dense(whole, Layers.of([layers.stem._replace(weights=weights), *layers.tower, head]))

    def taken_out_of(self, whole: Encoding) -> Encoding:
        """The encoding that training uses, given the one that `finished` made."""
        return _with_keys(whole, [k for k in whole.actions or whole.names if k not in self._places])


def _with_keys(encoding: Encoding, keys: list[ActionKey]) -> Encoding:
    fields = {name: getattr(encoding, name) for name in Encoding.model_fields}
    return Encoding.model_validate(fields | {"names" if encoding.names else "actions": keys})
