"""The kind `weights`, which is a table, given by its file or by weights in the section itself."""

from typing import Any

from ...envs.core import InputError
from ..core import Player
from ..tables import table_from_data
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `weights`."""

    weights: Any

    def player(self, context: Context, place: str) -> Player:
        """Return the table of the section's own weights, or the player that `weights` names."""
        if isinstance(self.weights, dict):
            return table_from_data({"weights": self.weights}, place)
        if not isinstance(self.weights, str):
            raise InputError("weights: should be a file's path in quotes")
        return context.file(self.weights)
