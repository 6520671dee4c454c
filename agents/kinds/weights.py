"""The kind of player `weights`: a table of feature weights, by which each move is scored."""

from typing import Any

from ...envs.core import InputError
from ..core import Player
from ..tables import table_from_data
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `weights`."""

    weights: Any

    def player(self, context: Context, place: str) -> Player:
        """Return a table from `weights`, which is {feature: weight}, a file or a shipped name.

        `place` names the section in errors.
        """
        if isinstance(self.weights, dict):
            return table_from_data({"weights": self.weights}, place)
        if not isinstance(self.weights, str):
            raise InputError("weights: should be a file's path in quotes")
        return context.file(self.weights)
