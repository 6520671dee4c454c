"""The settings that every trainer by generations has."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from pydantic import Field

from ..envs.core import MAX_SEED
from ..envs.io import Strict, validate


class Flags(Strict):
    @classmethod
    def from_flags(cls, **flags: Any) -> Self:
        """From a command's flags, among which one that is None was not given."""
        given = {key: flags[key] for key in cls.model_fields if flags.get(key) is not None}
        return validate(cls, given, "the command line")


class Settings(Flags):
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    boards: list[str] | None = Field(default=None, min_length=1)
    generations: int = Field(default=1, ge=1, le=100_000)
    games: int = Field(default=1, ge=1, le=100_000)


Report = Callable[[int, int, Mapping[str, float]], None]
"""Told the generations done, their total, and the latest one's figures."""
