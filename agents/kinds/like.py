"""The kind `like`, which is a player of this ladder or another under a new name."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `like`."""

    like: str
    ladder: str | None = None

    def player(self, context: Context, place: str) -> Player:
        """Return the player that `like` names, from the file `ladder` if that is given."""
        return (
            context.borrowed(self.ladder, self.like) if self.ladder else context.player(self.like)
        )
