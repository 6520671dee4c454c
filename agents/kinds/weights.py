"""`weights`: a table's file, or its weights in place."""

from typing import Any

from ...envs.core import InputError
from ..core import Player
from ..tables import table_from_data
from . import Context, Kind


class Keys(Kind):
    weights: Any

    def player(self, context: Context, place: str) -> Player:
        if isinstance(self.weights, dict):
            return table_from_data({"weights": self.weights}, place)
        if not isinstance(self.weights, str):
            raise InputError("weights: should be a file's path in quotes")
        return context.file(self.weights)
