"""The base classes of the trainers' settings, which are made from a command's flags."""

from typing import Any, Self

from pydantic import Field

from ..envs.core import MAX_SEED
from ..envs.io import StrictModel, validate


class FlagSettings(StrictModel):
    """Settings whose fields are named after the flags of a command."""

    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """Return the validated settings. A flag that is None, or is not a field, is ignored."""
        given = {key: flags[key] for key in cls.model_fields if flags.get(key) is not None}
        return validate(cls, given, "the command line")

    def recipe(self) -> dict[str, Any]:
        """Return the settings that a resumed run must match. A switch that is off is left out."""
        return {key: value for key, value in self.model_dump().items() if value is not False}


class GenerationSettings(FlagSettings):
    """The settings of every trainer that runs for a set number of generations."""

    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    """All of the run's randomness is drawn from this seed."""
    boards: list[str] | None = Field(default=None, min_length=1)
    """The run trains on these boards. With None, the trainer chooses among the game's."""
    generations: int = Field(default=1, ge=1, le=100_000)
    """The run has this many rounds of playing and then learning."""
    games: int = Field(default=1, ge=1, le=100_000)
    """Each generation plays this many games on each board."""
