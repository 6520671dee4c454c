"""The settings of `train elite` for any game."""

from pydantic import Field

from ...envs.core import MAX_SECONDS, MAX_SEED
from ..settings import Flags

USUAL_MINUTES = 10


class SelfPlaySettings(Flags):
    """What is None is chosen to fit `minutes`, and recorded, so that the run can be repeated."""

    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    boards: list[str] | None = Field(default=None, min_length=1)
    minutes: float | None = Field(default=None, gt=0, le=7 * MAX_SECONDS / 60)
    generations: int | None = Field(default=None, ge=1, le=10_000_000)
    settle_from: int | None = Field(default=None, ge=1, le=10_000_000)
    """The generation from which learning slows and play sharpens, until twice that one."""
    games: int | None = Field(default=None, ge=1, le=100_000)
    """In a generation, on each board."""
    reuse: float | None = Field(default=None, ge=1, le=1000)
    """How often each position is trained on."""
    blocks: int = Field(default=2, ge=1, le=64)
    learning_rate: float | None = Field(default=None, gt=0, le=1)
    """By default 0.02, or half of that where luck or secrets make results noisy."""

    @property
    def seconds(self) -> float | None:
        """The budget. With only `generations`, the clock has no say."""
        return (
            None if self.generations and not self.minutes else 60 * (self.minutes or USUAL_MINUTES)
        )
