"""The samples of the last few generations, from which a network learns when it reuses positions.

Fitting one generation's few positions several times in a row would learn their luck by heart.
Spreading those passes over the generations that follow costs the same, and mixes more games.
"""

import math
from collections.abc import Mapping

import numpy as np

from .playing import Samples

_GENERATIONS_PER_REUSE = 4
"""For each time that a position is reused, it is kept for this many more generations."""
_MOST_BYTES = 24 << 20
"""Older generations are dropped to stay within this, since every checkpoint holds the samples."""
_STORED_FIELDS = tuple(name for name in Samples._fields if name != "new_actions")


class Replay:
    """The recent samples of one network, by generation and oldest first."""

    def __init__(self, generations: list[Samples] | None = None) -> None:
        self._generations = generations or []

    def with_newest(self, samples: Samples, reuse: float) -> Samples:
        """Keep a new generation's `samples`, and return them with the others to learn from.

        The result's `sort_keys` count from 0, so they don't depend on how the games were cut up.
        """
        first_key = 0
        recent = []
        for each in (*self._generations, samples):
            recent.append(each._replace(sort_keys=first_key + each.sort_keys.argsort().argsort()))
            first_key += len(each.sort_keys)

        # Keep as many of the latest as the reuse calls for, and as fit.
        most = math.ceil(_GENERATIONS_PER_REUSE * (reuse - 1))
        sizes = np.cumsum([sum(array.nbytes for array in each) for each in reversed(recent)])
        kept = min(most, int((sizes <= _MOST_BYTES).sum()), len(recent))
        self._generations = [
            each._replace(new_actions=each.new_actions[:0]) for each in recent[len(recent) - kept :]
        ]
        return Samples.join(recent)

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        """Return the kept samples for a checkpoint, under names that begin with `prefix`."""
        return {
            f"{prefix}{number}/{name}": getattr(samples, name)
            for number, samples in enumerate(self._generations)
            for name in _STORED_FIELDS
        }

    @classmethod
    def restored(cls, arrays: Mapping[str, np.ndarray], prefix: str) -> "Replay":
        """Return the replay whose `arrays` have this `prefix`. It is empty if none has."""
        generations: list[Samples] = []
        while f"{(own := f'{prefix}{len(generations)}/')}inputs" in arrays:
            stored = {name: arrays[own + name] for name in _STORED_FIELDS}
            generations.append(Samples(**stored, new_actions=np.empty(0, object)))
        return cls(generations)
