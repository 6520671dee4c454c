"""The player from whom ratings are measured."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ...envs.core import InputError, unknown

_MAX_RATING = 100_000


@dataclass(frozen=True)
class Anchor:
    """A player whose Elo rating is fixed, so that the others are rated from it."""

    player: str
    rating: Annotated[float, Field(ge=-_MAX_RATING, le=_MAX_RATING)] = 0


def find_anchor(text: str, players: Collection[str]) -> Anchor:
    """Parse NAME or NAME=RATING, where NAME is one of `players` and may hold an equals sign."""
    if text in players:
        return Anchor(text)
    name, _, rating = (part.strip() for part in text.rpartition("="))
    if name not in players:
        raise InputError(unknown("player", name or text, players))
    with suppress(ValueError):
        if abs(float(rating)) <= _MAX_RATING:
            return Anchor(name, float(rating))
    raise InputError(f"{rating!r} is no rating within ±{_MAX_RATING:,}: write it as in {name}=1500")
