"""The `adopt` command, which puts a newly trained player in the place of one that is in use.

No training replaces a player's file. Only adoption does, and it keeps the old player. The live file
is the one that is in use.
"""

import itertools
import os
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from ..agents.core import Player
from ..agents.networks import load_network
from ..agents.shipped import trained_players
from ..agents.tables import load_table, table_bytes
from ..envs.core import CHECKPOINTS, InputError, relative_path
from ..envs.io import OutputFolder, home_of, read_bytes, read_toml_to_edit
from ..evaluation.ladders import Ladder, load_ladder
from .candidates import is_candidate
from .live_file import LARGEST_FILE, replace_live_file

_NETWORK_SUFFIX = ".npz"


class Adopted(NamedTuple):
    """What an adoption changed."""

    live: Path
    """This file now holds the new player."""
    kept: Path | None
    """The replaced player is kept in this file. It is None if no player was replaced."""
    notes: list[str]
    """These sentences tell the user what else has changed."""


def own_ladder_file(ladder: Ladder) -> Path | None:
    """Return the ladder's file, or None if it has none or the file ships with Ladderproof."""
    path = ladder.origin.get("path")
    return Path(path) if path and not Path(path).resolve().is_relative_to(CHECKPOINTS) else None


def player_file(source: Path) -> Path:
    """Return `source` if it is a file, or else the one trained player's file in that folder."""
    if not source.is_dir():
        return source
    if len(found := trained_players(source)) != 1:
        raise InputError(f"{source}: holds {len(found)} trained players: name a player's file")
    return found[0]


def file_in_ladder(ladder_file: Path, name: str, new: Path) -> Path | None:
    """Return the file that a ladder names for its player `name`, whether or not that file exists.

    `new` is the file of the player that would replace it. Return None if the ladder names no file,
    or one for another kind of player than `new` holds: a table for a network, or the reverse.
    """
    section = _player_section(read_toml_to_edit(ladder_file), name) or {}
    named = section.get(_ladder_key(new))
    if not isinstance(named, str):
        return None
    file = ladder_file.parent / Path(named.replace("\\", "/")).expanduser()
    if file.is_dir():
        file = next(iter(trained_players(file)), file / new.name)
    return file if file.suffix and _ladder_key(file) == _ladder_key(new) else None


def adopt_in_folder(new: Path) -> Adopted:
    """Copy the player's file `new` over the file of the same name in its training folder.

    `new` is in one of that folder's `candidate-N` or `earlier-N` folders. The old file is kept.
    """
    folder = new.resolve().parent
    if not is_candidate(folder) and home_of(folder) == folder:
        raise InputError(
            f"{new}: is in no candidate-N or earlier-N folder, so there is no telling which player "
            "it should replace: name the ladder that is to play it, with --ladder"
        )
    (load_network if new.suffix.lower() == _NETWORK_SUFFIX else load_table)(new)  # It must open.
    live = Path(relative_path(folder.parent / new.name, Path()))
    return Adopted(live, replace_live_file(new, live, read_bytes(new, LARGEST_FILE)), [])


def adopt_in_ladder(new: Path, name: str, arguments: Mapping[str, Any]) -> Adopted:
    """Make the player in the file `new` a ladder's player `name`, and keep the old one aside.

    This overwrites the file that the ladder names, or adds one under `tiers/`, and edits the
    ladder's own file if need be. `arguments` are those of `load_ladder`. The old player is never
    loaded, since it may be broken.
    """
    ladder = load_ladder(**arguments, replace=[f"{name}={new}"], players=[name])
    if not (path := own_ladder_file(ladder)):
        raise InputError(
            f"{arguments['path']}: ships with Ladderproof, so it stays as it is: write a ladder of "
            "your own with `ladderproof init`"
        )
    player, document = ladder.player(name), read_toml_to_edit(path)

    # Put the player into the file that the ladder names, converting a table to that file's format.
    named = file_in_ladder(path, name, new)
    live = named or _unused_path(path.parent / "tiers", new)
    if live.suffix.lower() == new.suffix.lower():
        content = read_bytes(new, LARGEST_FILE)
    else:
        content = table_bytes(load_table(new, ladder.game), live, ladder.game)
    kept = replace_live_file(new, live, content)

    # Edit the ladder, if its section for the player no longer describes what was tried.
    before = document.as_string()
    path_to_add = None if named else relative_path(live, path.parent)
    dropped = _edit_section(document, name, player, new, path_to_add)
    notes = []
    if document.as_string() != before:
        home = OutputFolder(path.resolve().parent if path.is_symlink() else path.parent)
        old_ladder = home.keep_copy(path.resolve().name)
        home.write({path.resolve().name: document.as_string()})
        notes.append(f"{path} now plays it as {name}. The ladder as it was is {old_ladder}.")
    if dropped:
        notes.append(f"These keys were the old player's, and are gone: {', '.join(dropped)}.")
    others = [str(each.get("name")) for each in document["player"] if each.get("name") != name]
    if sharing := [other for other in others if file_in_ladder(path, other, new) == live]:
        notes.append(f"That file is also played by {', '.join(sharing)}.")
    return Adopted(live, kept, notes)


def _ladder_key(file: Path) -> str:
    """Return the key under which a ladder names a file of this kind: "network" or "weights"."""
    return "network" if file.suffix.lower() == _NETWORK_SUFFIX else "weights"


def _player_section(document: Mapping[str, Any], name: str) -> MutableMapping[str, Any] | None:
    """Return the `[[player]]` section called `name` in a ladder's TOML, if there is one."""
    sections = document.get("player", ())
    return next((each for each in sections if str(each.get("name")).strip() == name), None)


def _unused_path(folder: Path, new: Path) -> Path:
    """Return a path in `folder` that is named after `new`, and is numbered if that name is taken.

    A file that is already there may be another ladder's player, so it must stay.
    """
    numbered = (folder / f"{new.stem}-{number}{new.suffix}" for number in itertools.count(2))
    places = itertools.chain([folder / new.name], numbered)
    return next(place for place in places if not os.path.lexists(place))


def _edit_section(
    document: MutableMapping[str, Any], name: str, player: Player, new: Path, file: str | None
) -> list[str]:
    """Edit the section `name` of a ladder's TOML in place, and return the keys that were removed.

    The section is added if it is missing. It loses the old player's settings, except those that
    still apply to `player`, which was loaded from the file `new`. `file` is the path to write into
    it, or None if it already names the right file.
    """
    if _player_section(document, name) is None:
        document.setdefault("player", tomlkit.aot()).append({"name": name})
    section = _player_section(document, name)
    assert section is not None
    staying = {"name", "probe", _ladder_key(new), *player.kept_when_replaced}
    dropped = [key for key in section if key not in staying]
    for key in dropped:
        del section[key]
    if file:
        section.pop(_ladder_key(new), None)
        section[_ladder_key(new)] = file
    return dropped
