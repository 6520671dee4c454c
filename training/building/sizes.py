"""The sizes of a build's stages, as its plan stores them. `budget.py` chooses them."""

from typing import NamedTuple

from pydantic import Field

from ...envs.io import StrictModel
from ...evaluation.believability import USUAL_WATCHED_GAMES

SIMULATIONS = (200, 100, 64, 48, 32, 16)
"""The searches that Elite may be given, the best first."""
MOST_AIMING = 1000
"""However much time there is, a tier is aimed with no more games than this in each seat."""
FEWEST_PROFILE_GAMES = 150
"""Elite plays itself at least this often, to show how it plays."""
LANDMARK_GAMES = 50
"""Each tier plays each of the bots that place the ladder at most this often in each seat."""


class Size(NamedTuple):
    """The games in each seat with which each tier is aimed, and with which the ladder is proved."""

    aiming: int
    proving: int
    watching: int
    """Each tier plays the novice this often."""


SIZES = (
    Size(600, 300, 150),
    Size(450, 200, 100),
    Size(300, 150, 100),
    Size(200, 100, 60),
    Size(100, 50, 40),
    Size(40, 25, 15),
    Size(20, 10, 6),
    Size(10, 5, 3),
)


class Proof(StrictModel):
    """The plan for all that follows training: Elite's simulations a move, and the games to play.

    `aiming` and `proving` count a matchup's games in each seat, in those two stages.
    """

    simulations: int = Field(ge=0, le=max(SIMULATIONS))
    aiming: int = Field(ge=1, le=SIZES[0].aiming)
    most_aiming: int = Field(default=0, ge=0, le=MOST_AIMING)
    """A tier is aimed with up to this many games, if there turns out to be time."""
    proving: int = Field(ge=1, le=SIZES[0].proving)
    """This is only the plan. The time that is left after aiming decides."""
    watching: int = Field(default=USUAL_WATCHED_GAMES, ge=1, le=SIZES[0].watching)
    """Each tier plays the novice this often in each seat."""
    search_bot: int = Field(default=0, ge=0, le=LANDMARK_GAMES)
    """Each tier plays the search bot this often in each seat, which is never if it is too slow."""


class Budget(StrictModel):
    """What a build sets aside for its other stages. Training Elite gets the rest of the time."""

    hard_steps: int = Field(ge=0)
    """The steps of PPO for a table, or 0 if there is to be none."""
    proving_seconds: float = Field(ge=0)
