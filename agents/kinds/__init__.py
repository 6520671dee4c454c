"""The kinds of player that a ladder file, the TOML list of a game's tiers, can name.

Each is one module. The module `NAME.py` reads the [[player]] sections that have the key `NAME`. A
shipped player is one that comes with Ladderproof. A `place` names a file and a section, for errors.
"""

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
    prefix_errors,
    unknown,
)
from ...envs.io import Number, WholeNumber, validate
from ..core import MannerKeys, Player, Registry
from ..networks.leaning import Leaning


class Context(Protocol):
    """The ladder around a [[player]] section, through which the section finds other players."""

    game: Game
    folder: Path
    """The section's paths are relative to this folder."""

    def player(self, name: str) -> Player:
        """Return the ladder's player `name`, or else the shipped player or the file of that
        name.
        """
        ...

    def file(self, name: str) -> Player:
        """Return the shipped player `name`, or the player in the file `name`."""
        ...

    def borrowed(self, ladder: str, name: str) -> Player:
        """Return the player `name` of another ladder file, whose path is `ladder`."""
        ...


class Adjustments(MannerKeys):
    """The keys that any section may have, if its player lists them as `adjustable`."""

    temperature: Number | None = Field(default=None, ge=0, le=MAX_WEIGHT)
    simulations: int | None = Field(default=None, ge=1, le=10**6)
    variety: WholeNumber | None = Field(default=None, ge=0, le=MAX_PLIES)
    allow_stale: StrictBool | None = None
    leaning: Leaning | None = None
    lever: dict[str, Annotated[Number, Field(ge=1, le=10**9)]] | None = Field(
        default=None, min_length=1, max_length=1
    )


class Kind(Adjustments, ABC):
    """The keys of a section. Each module has a subclass of this, called `Keys`."""

    @abstractmethod
    def player(self, context: Context, place: str) -> Player:
        """Return the player that the section describes.

        `place` names the file and the section, for errors that come up later.
        """


def _as_path_list(value: Any) -> Any:
    """Return the value of `files`, with a lone path put in a list. Raise on an empty path."""
    paths = [value] if isinstance(value, str) else value
    if isinstance(paths, list) and "" in paths:
        raise ValueError("a path is empty: name a file, a folder or a wildcard")
    return paths


class ListingKeys(Kind):
    """The keys of a player that lists the files it depends on, since we can't see it read them."""

    files: Annotated[list[str], BeforeValidator(_as_path_list)] = Field(default_factory=list)


class TimedKeys(ListingKeys):
    """The keys of a player that runs in a process of its own. Both limits are in seconds."""

    timeout: Number = Field(DEFAULT_TIMEOUT, gt=0, le=MAX_SECONDS)
    startup: Number = Field(0, ge=0, le=MAX_SECONDS)


KINDS: Registry[type[Kind]] = Registry(__name__, "Keys")


def build_player(section: Mapping[str, Any], name: str, context: Context, place: str) -> Player:
    """Return the player that the [[player]] `section` called `name` describes.

    A section that names no kind stands for the shipped player `name`, or if it has the key
    `ladder`, for the player `name` of that file.
    """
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
    with prefix_errors(place):
        player = keys.player(context, place)
    return apply_adjustments(keys.model_dump(include={*Adjustments.model_fields}), player, place)


def apply_adjustments(section: Mapping[str, Any], player: Player, place: str) -> Player:
    """Return `player` with the settings in `section`, such as `temperature`, applied.

    Raise `InputError` for a setting that is invalid, or that the player does not have.
    """
    for setting, value in (
        validate(Adjustments, section, place).model_dump(exclude_none=True).items()
    ):
        if setting not in player.adjustable:
            kind = player.describe()["kind"]
            raise InputError(f"{place}: {setting}: a {kind} player has none; remove it")
        player = player.adjusted(setting, value)
    return player
