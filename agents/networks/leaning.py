"""A network's leaning: what it adds to its logits, to play in a style. That makes a personality."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...envs.core import MAX_PLIES, InputError, unknown
from ...envs.io import Number, StrictModel, WholeNumber
from ..encoding.encoding import Encoded, Encoding
from ..encoding.levels import INPUT_ONE, UNIT
from .layers import OUTPUT_ONE

_LARGEST_LOGITS = 10**6
_Logits = Annotated[Number, Field(ge=-_LARGEST_LOGITS, le=_LARGEST_LOGITS)]


class Leaning(StrictModel):
    """The logits that some moves gain. This is the key `leaning` of a [[player]] section."""

    moves: dict[str, _Logits] = Field(default_factory=dict)
    """A move goes by its name if the network knows moves so, and otherwise by its number."""
    features: dict[str, _Logits] = Field(default_factory=dict)
    """A move gains this much for each unit of a feature, within the range that was learned."""
    until: WholeNumber | None = Field(default=None, ge=1, le=MAX_PLIES)
    """The leaning ends at this ply, if at any."""

    def __bool__(self) -> bool:
        """Return whether it can change any move."""
        return bool(self.moves or self.features)

    def keys(self) -> dict[str, Any]:
        """Return the [[player]] keys that give this leaning, which are none if it is empty."""
        return {"leaning": self.model_dump(exclude_defaults=True)} if self else {}


class Gains:
    """A leaning in the integers of one network, with `OUTPUT_ONE` for a logit."""

    def __init__(self, leaning: Leaning, encoding: Encoding) -> None:
        """Find the leaning's moves and features in `encoding`, or raise `InputError`."""
        rows = {str(key): row for row, key in enumerate(encoding.action_keys)}
        for kind, names, known in (
            ("move", leaning.moves, rows),
            ("feature", leaning.features, encoding.features),
        ):
            for name in names.keys() - {*known}:
                raise InputError(f"leaning: {unknown(kind, name, known)}")
        self.until = leaning.until
        self.by_row = np.zeros(encoding.rows, np.int64)
        """The action with each row of the head gains this."""
        for name, logits in leaning.moves.items():
            self.by_row[rows[name]] = round(logits * OUTPUT_ONE)
        self.by_input = np.zeros(encoding.feature_levels.width, np.int64)
        """An action gains this where each of its inputs is full."""
        for name, logits in leaning.features.items():
            column = encoding.features.index(name)
            levels = encoding.feature_levels.columns[column]
            over_its_range = logits * (levels[-1] - levels[0]) / UNIT
            gain = np.clip(over_its_range, -_LARGEST_LOGITS, _LARGEST_LOGITS) * OUTPUT_ONE
            self.by_input[encoding.feature_levels.inputs_of(column)[0]] = round(gain)

    def lasts_at(self, ply: int) -> bool:
        """Return whether the leaning still applies at `ply`."""
        return self.until is None or ply < self.until

    def of(self, encoded: Encoded) -> np.ndarray:
        """Return what each legal action of the `encoded` positions gains."""
        return self.by_row[encoded.rows] + encoded.action_inputs @ self.by_input // INPUT_ONE
