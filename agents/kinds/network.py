"""The kind `network`, which is a trained network's file, such as an Elite or a teacher."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `network`."""

    network: str

    def player(self, context: Context, place: str) -> Player:
        """Return the shipped network of that name, or the network in that file."""
        return context.file(self.network)
