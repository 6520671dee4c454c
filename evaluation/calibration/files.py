"""Turning a design, which is a new ladder's chosen tiers, into the files of that ladder.

A *table* is a player made of feature weights, which may differ by board and between the opening and
the endgame (its *phases*). A `Setting` is a new tier's player on one board.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import tomlkit

from ...agents.core import MANNER_SETTINGS, Manner, Player
from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Section, Table, table_text
from ...envs.core import Game, relative_path
from ...envs.io import read_bytes
from ..ladders import Entrant, Ladder
from ..ladders.ladder_file import split_replacement
from .carrying import NewTiers
from .design import Design
from .levers import Setting

_LARGEST_NETWORK_BYTES = 2**31

PlayerKeys = dict[str, Any]
"""The keys of a `[[player]]` section in a ladder file."""


def tier_names(design: Design) -> list[str]:
    """Return the tiers' names, weakest first. Unless the user named all, new ones are numbered."""
    if len(design.names) == len(design.tiers):
        return list(design.names)
    taken = {tier.name.casefold() for tier in design.tiers if isinstance(tier, Entrant)}
    if design.stand_in:
        taken.add(design.stand_in.name.casefold())
    names = []
    for number, tier in enumerate(design.tiers, 1):
        name = design.lowest_name if number == 1 and design.lowest_name else f"tier-{number}"
        while name in taken:
            name += "b"
        names.append(tier.name if isinstance(tier, Entrant) else name)
    return names


def new_tiers(design: Design) -> NewTiers:
    """Return the names of a design's tiers, and which of the old ladder's tiers they stand for."""
    names = tier_names(design)
    named = zip(design.tiers, names, strict=True)
    kept = {tier.known_as or tier.name: name for tier, name in named if isinstance(tier, Entrant)}
    if design.lowest_name:  # It was made anew, but it is still the lowest tier.
        kept[design.lowest_name] = names[0]
    return NewTiers(names, kept, design.targets)


def design_files(
    design: Design, source: Ladder, folder: Path, command: str, anchor: Entrant | None = None
) -> tuple[dict[str, str | bytes], list[PlayerKeys]]:
    """Return the contents of the players' files by name, and a `[[player]]` section for each tier.

    The players come from the ladder `source`. The files are meant for `folder`, and record the
    `command` that made them, but nothing is written yet. Two more players may follow the tiers,
    marked as probes: the design's stand-in for people, and the `anchor` from which the old ladder
    measured ratings.
    """
    writer = _PlayerWriter(source, folder, command)
    sections = []
    for name, tier in zip(tier_names(design), design.tiers, strict=True):
        if isinstance(tier, Entrant):
            keys = writer.add_kept_player(tier, name)
            if manners := design.manners.get(tier.name):
                keys = _with_manners(keys, dict(zip(map(str, source.boards), manners, strict=True)))
        else:
            keys = writer.add_new_tier(name, [found.setting for found in tier])
        sections.append({"name": name, **keys})
    probes = {probe.name: probe for probe in (anchor, design.stand_in) if probe}
    for name, probe in probes.items():
        sections.append({"name": name, "probe": True, **writer.add_kept_player(probe, name)})
    return writer.files, sections


def _with_manners(keys: PlayerKeys, manners: Mapping[str, Manner]) -> PlayerKeys:
    """Return a player's keys with those of its manner on each board, which `manners` has by board.

    What all the boards share is said once, and the rest in a subsection for each.
    """
    by_board = {board: manner.keys() for board, manner in manners.items()}
    first, *_ = by_board.values()
    shared = {k: v for k, v in first.items() if all(own.get(k) == v for own in by_board.values())}
    boards = {
        board: {key: value for key, value in own.items() if key not in shared}
        for board, own in by_board.items()
        if own != shared
    }
    plain = {key: value for key, value in keys.items() if key not in MANNER_SETTINGS}
    return plain | shared | ({"board": boards} if boards else {})


def ladder_text(keys: Mapping[str, Any], sections: Sequence[PlayerKeys], made_by: str) -> str:
    """Return a ladder file with these settings and players, headed by the command `made_by`."""
    heading = f"# Made by: {' '.join(made_by.splitlines())}\n"
    return heading + tomlkit.dumps({**keys, "player": sections})


@dataclass
class _PlayerWriter:
    """Collects the files of a new ladder's players. Each method returns the keys that load one."""

    source: Ladder
    """The ladder from which the players come."""
    folder: Path
    """Where the new ladder will be written."""
    command: str
    """The command that new tables record as their origin."""
    files: dict[str, str | bytes] = field(default_factory=dict)

    def add_kept_player(self, entrant: Entrant, name: str) -> PlayerKeys:
        """Add a player that the new ladder takes over unchanged."""
        player = entrant.player
        if table := player.as_table():
            heading = f"{name}, as it was when this ladder was calibrated."
            keys = self._add_table(name, table, heading)
        else:
            keys = self._copy_network(player) or self._refer_to(entrant)
        return keys | player.habit_keys()

    def add_new_tier(self, name: str, settings: Sequence[Setting]) -> PlayerKeys:
        """Add a tier that has one setting for each board. Its tables share a single file."""
        if settings[0].seats:
            first = self.add_new_tier(name, [each.seats[0] for each in settings])
            second = self.add_new_tier(f"{name} second", [each.seats[1] for each in settings])
            return {**first, "seat": {"1": second}}

        by_board = dict(zip(map(str, self.source.boards), settings, strict=True))
        table_keys = self._add_tier_table(name, by_board)
        keys = {
            board: (self._keys_unless_table(setting) or table_keys) | setting.player.habit_keys()
            for board, setting in by_board.items()
        }
        # The last board's keys are the tier's own, and a board that differs gets a subsection.
        *_, usual = keys.values()
        exceptions = {board: own for board, own in keys.items() if own != usual}
        return {**usual, "board": exceptions} if exceptions else {**usual}

    def _add_tier_table(self, name: str, by_board: Mapping[str, Setting]) -> PlayerKeys:
        """Add one table for all the boards on which a new tier is a table, if there are any."""
        tables = {
            board: table for board, each in by_board.items() if (table := each.player.as_table())
        }
        if not tables:
            return {}
        lines = [f"{name}, calibrated."]
        for game, setting in zip(self.source.games, by_board.values(), strict=True):
            lines.append(f"{game.board_name(game.board)}: {setting.text}")
        merged = replace(_merge_tables(tables, self.source.game), origin={"command": self.command})
        return self._add_table(name, merged, "\n".join(lines))

    def _keys_unless_table(self, setting: Setting) -> PlayerKeys | None:
        """Return the keys of a setting's player, or None for a table, which needs a new file.

        A network's file is added to `files`.
        """
        if keys := self._copy_network(setting.player) or setting.player.ladder_keys():
            return keys
        return self._refer_to(setting.like) | dict(setting.keys or {}) if setting.like else None

    def _add_table(self, name: str, table: Table, heading: str) -> PlayerKeys:
        """Add a table's file, under a safe and unused form of `name`, with a `heading` comment."""
        stem = re.sub(r"[^a-z0-9-]+", "-", name.lower()).strip("-") or "table"
        while f"{stem}.toml" in self.files or stem == "ladder":
            stem += "-b"
        file = f"{stem}.toml"
        self.files[file] = table_text(replace(table, variety=0), self.source.game, heading)
        return {"weights": file}

    def _copy_network(self, player: Player) -> PlayerKeys | None:
        """Add a copy of the player's network file and return its keys, or None if it has no file.

        The ladder needs a copy because the next training run replaces its run's folder.
        """
        own_file = player.own_file()
        if not own_file:
            return None
        path, other_keys = own_file
        content = read_bytes(path, _LARGEST_NETWORK_BYTES)
        stem = f"generation-{path.stem}" if path.stem.isdecimal() else path.stem
        while self.files.setdefault(f"{stem}.npz", content) != content:
            stem += "-b"
        return {"network": f"{stem}.npz", **other_keys}

    def _refer_to(self, entrant: Entrant) -> PlayerKeys:
        """Return keys that find a player where it is: shipped, in a file, or in the old ladder."""
        player, game, origin = entrant.player, self.source.game, self.source.origin
        if keys := player.ladder_keys():
            return keys
        replaced = dict(
            split_replacement(item, self.source.listed) for item in origin.get("replace") or ()
        )
        name = replaced.get(entrant.known_as, entrant.known_as)
        old_ladder = origin.get("path") or ""
        if name in shipped_names(game):
            # The user's ladder may give a shipped player's name to another player.
            if not old_ladder or (
                load_player(name, game).fingerprint(game) == player.fingerprint(game)
            ):
                return {"like": name}
        elif Path(name).exists():
            return {"network": relative_path(name, self.folder)}
        return {"like": name, "ladder": relative_path(old_ladder, self.folder)}


def _merge_tables(tables: Mapping[str, Table], game: Game) -> Table:
    """Return one table that plays as each of `tables` does on the board that is its key.

    On any other board, it plays as the last of them.
    """
    phases = [phase for table in tables.values() for phase in table.phases("")]
    features = [name for name in game.features if any(name in each.weights for each in phases)]
    has_endgame = any(table.switch is not None for table in tables.values())

    def spelled_out(table: Table) -> Table:
        """Return the table with every weight of every phase stated, zeros included.

        A board's section of the merged table would otherwise inherit the weights that it omits.
        """
        opening, endgame = (
            Section({name: phase.weights.get(name, 0) for name in features}, phase.temperature)
            for phase in table.phases("")
        )
        if not has_endgame:
            return Table(None, opening.weights, opening.temperature)
        switch = 1 if table.switch is None else table.switch
        return Table(None, opening.weights, opening.temperature, switch, endgame)

    whole = {board: spelled_out(table) for board, table in tables.items()}
    _, last = whole.popitem()
    overrides = {
        board: replace(table, weights={}) if table.weights == last.weights else table
        for board, table in whole.items()
    }
    return replace(last, boards=overrides)
