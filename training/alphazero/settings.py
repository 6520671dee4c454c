"""The settings of `train teacher` and `train elite`.

The defaults are those of the shipped players.
"""

from pydantic import Field

from ...agents.core import Player
from ...agents.shipped import load_player
from ...envs.core import Game, InputError
from ..settings import Settings


class NetworkSettings(Settings):
    """A generation plays `games` games on each board, and then trains on the latest ones."""

    simulations: int = Field(default=32, ge=2, le=10_000)
    blocks: int = Field(default=1, ge=1, le=64)
    opponents: list[str] = Field(default_factory=list)
    """Shipped players or files. Each takes a seat in one game of ten."""
    reuse: float = Field(default=3, gt=0, le=1000)
    """How often a position is trained on, on average."""
    learning_rate: float = Field(default=0.02, gt=0, le=1)
    """At the start. It falls in a straight line to nearly nothing."""
    threads: int = Field(default=1, ge=1, le=1024)
    """Torch's. The weights depend on it."""

    def load_opponents(self, game: Game) -> list[Player]:
        if len(self.opponents) > 10:
            raise InputError("opponents: each plays one game in ten, so name at most 10")
        return [load_player(name, game) for name in self.opponents]


class TeacherSettings(NetworkSettings):
    generations: int = Field(default=100, ge=1, le=100_000)
    games: int = Field(default=48, ge=1, le=100_000)
    blocks: int = Field(default=6, ge=1, le=64)
    channels: int = Field(default=32, ge=32, le=256, multiple_of=32)
    opponents: list[str] = Field(default=["easy", "medium"])
    start: str = "hard"
    imitation: int = Field(default=6, ge=0)
    """The first this many generations imitate the table `start`, and don't search."""


class EliteSettings(NetworkSettings):
    teacher: str = "teacher"
    generations: int = Field(default=32, ge=1, le=100_000)
    games: int = Field(default=32, ge=1, le=100_000)
    """On the largest board. Smaller ones play up to three times as many."""
    prey: list[str] = Field(default=["medium", "hard"])
    """Players whose slips Elite learns to invite."""
    blocks: int = Field(default=4, ge=1, le=64)
    opponents: list[str] = Field(default=["easy", "medium", "hard", "random"])
    learning_rate: float = Field(default=0.008, gt=0, le=1)
