"""The kind of player `like`, which is another player under a new name."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `like`."""

    like: str
    ladder: str | None = None

    def player(self, context: Context, place: str) -> Player:
        """Return the player named `like` in this ladder file, or in the file `ladder` if given."""
        return (
            context.borrowed(self.ladder, self.like) if self.ladder else context.player(self.like)
        )
