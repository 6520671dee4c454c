"""The settings of `train elite` when it trains by self-play."""

from typing import Annotated

from pydantic import Field

from ...agents.networks.kernels import TILE
from ...envs.core import MAX_SECONDS, MAX_SEED
from ..settings import FlagSettings

DEFAULT_MINUTES = 10
SETTLING_STEPS = 10
"""A run settles in this many steps, at each of which its learning rate falls."""

Generation = Annotated[int, Field(ge=1, le=20_000_000)]
Channels = Annotated[int, Field(ge=TILE, le=1024, multiple_of=TILE)]


class SelfPlaySettings(FlagSettings):
    """The settings of self-play. One that is None is chosen to suit the game and the time.

    The run records what was chosen, so that its command repeats it without the clock.
    """

    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    """All of the run's randomness is drawn from this seed."""
    boards: list[str] | None = Field(default=None, min_length=1)
    """The run trains on these boards, or with None, on the ladder's."""
    minutes: float | None = Field(default=None, gt=0, le=7 * MAX_SECONDS / 60)
    """The run stops after this much time."""
    generations: int | None = Field(default=None, ge=1, le=10_000_000)
    """The run stops after this many rounds of playing and then learning."""
    settle_from: int | None = Field(default=None, ge=1, le=10_000_000)
    """From this generation until twice it, the learning rate falls and the policy sharpens."""
    settle_at: list[Generation] | None = Field(default=None, max_length=SETTLING_STEPS)
    """The run takes a step of settling at each of these generations, whatever `settle_from` is."""
    games: int | None = Field(default=None, ge=1, le=100_000)
    """Each generation plays this many games on each board."""
    reuse: float | None = Field(default=None, ge=1, le=1000)
    """Each position is trained on this many times."""
    blocks: int = Field(default=2, ge=1, le=64)
    """The network has this many residual blocks."""
    channels: Channels | None = None
    """Each of the network's hidden layers has this many units."""
    learning_rate: float | None = Field(default=None, gt=0, le=1)
    no_symmetry: bool = False
    """The run does not look for ways to mirror the board."""
    one_network: bool = False
    """All boards share one network, which then plays the game's other boards too."""
    survey: float | None = Field(default=None, gt=0, le=1)
    """The game is surveyed and recorded with only this part of the usual random games."""
    start: str | None = None
    """The run starts from the network in this file or folder. Its flag is `--from`."""

    @property
    def seconds(self) -> float | None:
        """Return `minutes` or its default in seconds, or None if only `generations` was given."""
        if self.generations and not self.minutes:
            return None
        return 60 * (self.minutes or DEFAULT_MINUTES)
