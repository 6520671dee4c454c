"""`mcts`: search, with so many simulations a move."""

from pydantic import Field

from ...envs.io import Whole
from ..core import Player
from ..simple.mcts import MAX_SIMULATIONS, Search
from . import Context, Kind


class Keys(Kind):
    mcts: Whole = Field(ge=1, le=MAX_SIMULATIONS)

    def player(self, context: Context, place: str) -> Player:
        return Search(self.mcts)
