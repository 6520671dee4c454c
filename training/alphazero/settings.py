"""The settings of `train teacher`, and of `train elite` when it distils a teacher.

The defaults are those of the shipped players.
"""

from pydantic import Field

from ...agents.core import Player
from ...agents.shipped import load_player
from ...envs.core import Game, InputError
from ..settings import GenerationSettings

MOST_OPPONENTS = 10
"""Each opponent takes a seat in one game of this many, so there can be no more of them."""


class NetworkSettings(GenerationSettings):
    """The settings that the teacher's and Elite's training share."""

    simulations: int = Field(default=32, ge=2, le=10_000)
    """The search that labels a position runs this many simulations."""
    blocks: int = Field(default=1, ge=1, le=64)
    """The network has this many residual blocks."""
    opponents: list[str] = Field(default_factory=list)
    """Each of these shipped players or files takes a seat in one game of ten."""
    reuse: float = Field(default=3, gt=0, le=1000)
    """Each position is trained on this many times, on average."""
    learning_rate: float = Field(default=0.02, gt=0, le=1)
    """The learning rate starts here, and falls in a straight line to nearly 0."""
    threads: int = Field(default=1, ge=1, le=1024)
    """Torch uses this many threads. The trained weights depend on the number."""

    def load_opponents(self, game: Game) -> list[Player]:
        """Return the players that `opponents` names. Raise `InputError` if there are too many."""
        if len(self.opponents) > MOST_OPPONENTS:
            raise InputError("opponents: each plays one game in ten, so name at most 10")
        return [load_player(name, game) for name in self.opponents]


class TeacherSettings(NetworkSettings):
    """The settings of `train teacher`. The base classes explain the fields that they share."""

    generations: int = Field(default=100, ge=1, le=100_000)
    games: int = Field(default=48, ge=1, le=100_000)
    blocks: int = Field(default=6, ge=1, le=64)
    channels: int = Field(default=32, ge=32, le=256, multiple_of=32)
    """Each hidden layer has this many channels."""
    opponents: list[str] = Field(default=["easy", "medium"])
    start: str = "hard"
    """The first generations imitate this table."""
    imitation: int = Field(default=6, ge=0)
    """This many generations imitate the table `start`, before search takes over."""


class EliteSettings(NetworkSettings):
    """The settings of distilling. The base classes explain the fields that they share."""

    teacher: str = "teacher"
    """The search of this shipped player or file labels the positions."""
    generations: int = Field(default=32, ge=1, le=100_000)
    games: int = Field(default=32, ge=1, le=100_000)
    """The largest board plays this many games a generation, and others up to three times that."""
    prey: list[str] = Field(default=["medium", "hard"])
    """Elite learns to prefer the moves that lead these players into mistakes."""
    blocks: int = Field(default=4, ge=1, le=64)
    opponents: list[str] = Field(default=["easy", "medium", "hard", "random"])
    learning_rate: float = Field(default=0.008, gt=0, le=1)
