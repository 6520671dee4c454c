"""The kind `mcts`, which is Monte Carlo tree search with a given number of simulations a move."""

from pydantic import Field

from ...envs.io import WholeNumber
from ..core import Player
from ..simple.mcts import MAX_SIMULATIONS, Search
from . import Context, Kind


class Keys(Kind):
    """The keys of a [[player]] section that has `mcts`."""

    mcts: WholeNumber = Field(ge=1, le=MAX_SIMULATIONS)

    def player(self, context: Context, place: str) -> Player:
        """Return a search player that runs `mcts` simulations for each move."""
        return Search(self.mcts)
