"""`network`: the file of an Elite or a teacher."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    network: str

    def player(self, context: Context, place: str) -> Player:
        return context.file(self.network)
