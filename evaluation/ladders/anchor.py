"""The player from whom ratings are measured."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ...envs.core import InputError, unknown

_MOST = 100_000


@dataclass(frozen=True)
class Anchor:
    player: str
    rating: Annotated[float, Field(ge=-_MOST, le=_MOST)] = 0


def find_anchor(text: str, players: Collection[str]) -> Anchor:
    """From NAME, or NAME=RATING. A name may hold an equals sign of its own."""
    if text in players:
        return Anchor(text)
    name, _, rating = (part.strip() for part in text.rpartition("="))
    if name not in players:
        raise InputError(unknown("player", name or text, players))
    with suppress(ValueError):
        if abs(float(rating)) <= _MOST:
            return Anchor(name, float(rating))
    raise InputError(f"{rating!r} is no rating within ±{_MOST:,}: write it as in {name}=1500")
