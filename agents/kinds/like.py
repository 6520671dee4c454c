"""`like`: another player under a new name, from this ladder or from another."""

from ..core import Player
from . import Context, Kind


class Keys(Kind):
    like: str
    ladder: str | None = None

    def player(self, context: Context, place: str) -> Player:
        return (
            context.borrowed(self.ladder, self.like) if self.ladder else context.player(self.like)
        )
