"""The kind of player `network`, which is a trained network's file."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `network`."""

    network: str

    def player(self, context: Context, place: str) -> Player:
        """Return the player that `network` names: one that comes with Ladderproof, or a file."""
        return context.file(self.network)
