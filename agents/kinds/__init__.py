"""The kinds of player that a ladder can name. The module `NAME.py` reads sections with `NAME =`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import BeforeValidator, Field, StrictBool

from ...envs.core import (
    DEFAULT_TIMEOUT,
    MAX_PLIES,
    MAX_SECONDS,
    MAX_WEIGHT,
    Game,
    InputError,
    placed,
    unknown,
)
from ...envs.io import Number, Strict, Whole, validate
from ..core import Player, Registry


class Context(Protocol):
    """The ladder around a [[player]] section."""

    game: Game
    folder: Path
    """What the section's paths are relative to."""

    def player(self, name: str) -> Player:
        """Another player of the ladder; failing that a shipped one, or the one in a file."""
        ...

    def file(self, name: str) -> Player:
        """A shipped player, or the one in a file."""
        ...

    def borrowed(self, ladder: str, name: str) -> Player:
        """A player of another ladder file."""
        ...


class Dials(Strict):
    """The keys that any section may have, if its player lists them as `adjustable`."""

    temperature: Number | None = Field(default=None, ge=0, le=MAX_WEIGHT)
    simulations: int | None = Field(default=None, ge=1, le=10**6)
    variety: Whole | None = Field(default=None, ge=0, le=MAX_PLIES)
    allow_stale: StrictBool | None = None
    lever: dict[str, Annotated[Number, Field(ge=1, le=10**9)]] | None = Field(
        default=None, min_length=1, max_length=1
    )


class Kind(Dials, ABC):
    """The keys of a section. Each module has a subclass of this, called `Keys`."""

    @abstractmethod
    def player(self, context: Context, place: str) -> Player:
        """`place` names the file and the section, for errors that come up later."""


def _paths(value: Any) -> Any:
    paths = [value] if isinstance(value, str) else value
    if isinstance(paths, list) and "" in paths:
        raise ValueError("a path is empty: name a file, a folder or a wildcard")
    return paths


class ListingKeys(Kind):
    """For a player that depends on files which we can't see it read."""

    files: Annotated[list[str], BeforeValidator(_paths)] = Field(default_factory=list)


class TimedKeys(ListingKeys):
    """For a player that runs in a process of its own."""

    timeout: Number = Field(DEFAULT_TIMEOUT, gt=0, le=MAX_SECONDS)
    startup: Number = Field(0, ge=0, le=MAX_SECONDS)


KINDS: Registry[type[Kind]] = Registry(__name__, "Keys")


def build_player(section: Mapping[str, Any], name: str, context: Context, place: str) -> Player:
    """The player in a section. One that names no kind is the shipped or borrowed player `name`."""
    named = [key for key in section if key in KINDS]
    if len(named) > 1:
        raise InputError(f"{place}: has both {named[0]} and {named[1]}: keep one")
    if not named:
        named = ["like" if "ladder" in section else "weights"]
        section = {named[0]: name, **section}
    kind = KINDS[named[0]]
    for key in section.keys() - kind.model_fields.keys():
        known = [*KINDS, *kind.model_fields, "board", "seat", "probe"]
        raise InputError(f"{place}: {unknown('key', key, known)}")
    keys = validate(kind, section, place)
    with placed(place):
        player = keys.player(context, place)
    return adjusted_by(keys.model_dump(include={*Dials.model_fields}), player, place)


def adjusted_by(section: Mapping[str, Any], player: Player, place: str) -> Player:
    """With the `Dials` that a section gives."""
    for setting, value in validate(Dials, section, place).model_dump(exclude_none=True).items():
        if setting not in player.adjustable:
            kind = player.describe()["kind"]
            raise InputError(f"{place}: {setting}: a {kind} player has none; remove it")
        player = player.adjusted(setting, value)
    return player
