"""Exporting players as files for a game's own client. Each module of `targets` is one format.

Conformance vectors are sample positions with each tier's moves, for testing a client's port.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from ...envs.admission import admit
from ...envs.core import Game, InputError, unknown
from ...envs.io import OutputFolder, read_bytes, read_text, warn_once
from ..core import Manner, Player, Registry
from ..tables import load_table
from .dial_data import NO_EXTRAS, Extras
from .tier_data import by_board
from .vectors import MAX_POSITIONS, vectors_text


class Target(NamedTuple):
    """A format that `export --to` can write."""

    suffix: str
    render: Callable[..., Mapping[str, str | bytes]]
    """Given the tiers by name and the game, this returns {file suffix: the file's content}."""
    take: Callable[[Player], Any] = lambda player: player.as_table()
    """This returns what `render` needs of a player, or None if the format can't hold it."""
    holds: str = "weights tables"
    """Messages say that the format holds these kinds of player."""
    file_per_tier: bool = False
    whole_ladders: bool = False
    """If true, it holds every tier that `build` makes, manners included, and has vectors."""
    comment: str = ""
    """This begins a comment, in a format that is code."""
    has_dial: bool = False
    """If true, it plays levels and analyses, and `render` is given the ladder's `Extras` too."""


TARGETS: Registry[Target] = Registry(f"{__name__}.targets", "TARGET")


def templates(target: str, *names: str) -> str:
    """Return the text of the code templates `names` of the format `target`, joined in order."""
    folder = Path(__file__).parent / "targets" / "templates" / target
    return "".join(read_text(folder / name) for name in names)


def manner_lines(manner: Manner) -> list[str]:
    """Return the lines of a ladder's [[player]] section that give `manner`."""
    lines = []
    for key, value in manner.keys().items():
        if isinstance(value, dict):  # As a section of its own, it would end the player's.
            by_seat, value = value, tomlkit.inline_table()
            value.update(by_seat)
        lines.append(f"{key} = {tomlkit.item(value).as_string()}")
    return lines


def choose_target(to: str | None, out: Path, default: str) -> str:
    """Return the name of the export format: `to`, the one that `out` ends in, or else `default`.

    Raise `InputError` if `to` is unknown, or does not suit the suffix of `out`.
    """
    implied = next((name for name in TARGETS if TARGETS[name].suffix == out.suffix.lower()), None)
    implied = "typescript" if out.suffix.lower() in (".mts", ".cts") else implied
    if to is not None and to not in TARGETS:
        raise InputError(f"--to: {unknown('format', to, TARGETS)}")
    if out.suffix.lower() in (".js", ".mjs", ".cjs"):
        raise InputError(f"--out: {out} would hold TypeScript: end it in .ts, and compile it")
    if not to and not implied and out.suffix and not out.is_dir():
        endings = ", ".join(TARGETS[name].suffix for name in TARGETS)
        raise InputError(f"--out: no format ends in {out.suffix}: end {out} in one of {endings}")
    if to and implied and to != implied:
        raise InputError(f"--out: {out} does not suit --to {to}: end it in {TARGETS[to].suffix}")
    return to or implied or default


def require_networks(to: str) -> None:
    """Raise `InputError` unless the target `to` can hold a whole ladder, networks included."""
    if not TARGETS[to].whole_ladders:
        fitting = " or ".join(name for name in TARGETS if TARGETS[name].whole_ladders)
        raise InputError(f"--to {to} holds only {TARGETS[to].holds}: use --to {fitting}")


def export(
    players: Mapping[str, Player],
    game: Game,
    to: str,
    out: Path,
    positions: int | None = None,
    heading: str = "",
    extras: Extras = NO_EXTRAS,
) -> list[Path]:
    """Write `players` in the format `to`, to the file or the folder `out`, and return the files.

    `positions` is how many positions the conformance vectors should hold for each board. Any
    `heading`, which is one line, begins each file of code as a comment. `extras` are those of the
    ladder that the players come from.
    """
    target, is_folder = TARGETS[to], out.is_dir() or not out.suffix
    if positions is not None and not target.whole_ladders:
        raise InputError(f"--positions: --to {to} writes no vectors; remove one of the two")
    if positions is not None and not 1 <= positions <= MAX_POSITIONS:
        raise InputError(f"--positions must be from 1 to {MAX_POSITIONS:,}, not {positions}")
    tiers = {
        name: _exportable_tier(target, name, player.merged(game))
        for name, player in players.items()
    }
    admit(variant for tier in tiers.values() for variant, _ in by_board(tier, game))

    # Group the tiers by the file that they go into.
    if target.file_per_tier or len(tiers) == 1:
        groups = {name: {name: tier} for name, tier in tiers.items()}
    else:
        groups = {"tiers": tiers}
    if len(groups) > 1 and not is_folder:
        raise InputError(f"--to {to} writes a file per tier: name one tier, or a folder in --out")

    # Render every file before writing any.
    files: dict[Path, str | bytes] = {}
    file_of: dict[str, Path] = {}
    for name, group in groups.items():
        stem = "".join(c if c.isalnum() or c in "-_" else "_" for c in name)
        path = out / f"{stem}{target.suffix}" if is_folder else out
        if path in files:
            raise InputError("two tiers' names give the same file name: export them one by one")
        file_of |= dict.fromkeys(group, path)
        own_extras = [extras] if target.has_dial else []
        contents = dict(target.render(group, game, *own_extras))
        if heading and target.comment:
            contents[target.suffix] = f"{target.comment} {heading}\n{contents[target.suffix]}"
        if target.whole_ladders:
            contents[".vectors.json"] = vectors_text(group, game, positions, *own_extras)
        if companions := game.export_companions.get(to):
            contents |= companions(path.stem)
        for ending, content in contents.items():
            files[path if ending == target.suffix else path.with_suffix(ending)] = content

    # Write them, unless that would overwrite a table's own source.
    tables = filter(None, (player.as_table() for player in players.values()))
    for path in {Path(table.source).resolve() for table in tables} & {*map(Path.resolve, files)}:
        raise InputError(f"{path}: is the very table being exported; choose another --out")
    folder = OutputFolder(out if is_folder else out.parent)
    folder.write({path.name: content for path, content in files.items()})
    if not target.whole_ladders:
        for name, player in players.items():
            _warn_of_lost_manner(name, player, file_of[name])
    return list(files)


def _warn_of_lost_manner(name: str, player: Player, file: Path) -> None:
    """Warn, if the tier `name` has a manner, that its exported `file` plays without it."""
    if player.manner:
        fitting = " or ".join(to for to in TARGETS if TARGETS[to].whole_ladders)
        lines = "".join(f"\n  {line}" for line in manner_lines(player.manner))
        warn_once(
            file,
            f"can't hold the manner of {name}, so alone it plays other moves. For a client, use "
            f"--to {fitting}. In a ladder, add to the [[player]] that names this file:{lines}",
        )


def _exportable_tier(target: Target, name: str, player: Player) -> Any:
    """Return what `target` needs of `player`, or raise `InputError` naming formats that fit."""
    if tier := target.take(player):
        return tier
    fitting = " or ".join(to for to in TARGETS if TARGETS[to].take(player))
    raise InputError(
        f"{name} is a {player.describe()['kind']} player, and this format holds {target.holds}: "
        + (f"use --to {fitting}" if fitting else "name another player")
    )
