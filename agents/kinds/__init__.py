"""The kinds of player that a ladder can name. The module `NAME.py` reads sections with `NAME =`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import BeforeValidator, Field

from ...envs.core import DEFAULT_TIMEOUT, MAX_SECONDS, MAX_WEIGHT, Game, InputError, placed, unknown
from ...envs.io import Number, Strict, validate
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


class Kind(Strict, ABC):
    """The keys of a section. Each module has a subclass of this, called `Keys`."""

    temperature: Number | None = Field(default=None, ge=0, le=MAX_WEIGHT)
    simulations: int | None = Field(default=None, ge=1, le=10**6)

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
        known = [*KINDS, *kind.model_fields, "board", "probe"]
        raise InputError(f"{place}: {unknown('key', key, known)}")
    keys = validate(kind, section, place)
    with placed(place):
        player = keys.player(context, place)
        for setting, value in keys.model_dump(include={*Kind.model_fields}).items():
            if value is not None and setting not in player.adjustable:
                raise InputError(
                    f"{setting}: a {player.describe()['kind']} player has none; remove it"
                )
            player = player if value is None else player.adjusted(setting, value)
    return player
