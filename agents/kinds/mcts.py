"""`mcts`: search, with so many simulations a move."""

from pydantic import Field

from ..core import Player
from ..simple.mcts import MAX_SIMULATIONS, Search
from . import Context, Kind


class Keys(Kind):
    mcts: int = Field(ge=1, le=MAX_SIMULATIONS)

    def player(self, context: Context, place: str) -> Player:
        return Search(self.mcts)
