"""A design as files: readable tables, and the ladder that names them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from ...agents.core import Player, if_varied
from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Section, Table, table_text
from ...envs.core import Game, relative
from ...envs.io import read_bytes
from ..ladders import Entrant, Ladder
from ..ladders.ladder_file import split_replacement
from .carrying import NewTiers
from .design import Design
from .levers import Setting


def tier_names(design: Design) -> list[str]:
    if len(design.names) == len(design.tiers):
        return list(design.names)
    taken = {tier.name.casefold() for tier in design.tiers if isinstance(tier, Entrant)}
    taken |= {design.stand_in.name.casefold()} if design.stand_in else set()
    names = []
    for number, tier in enumerate(design.tiers, 1):
        name = design.lowest_name if number == 1 and design.lowest_name else f"tier-{number}"
        while name in taken:
            name += "b"
        names.append(tier.name if isinstance(tier, Entrant) else name)
    return names


def new_tiers(design: Design) -> NewTiers:
    names = tier_names(design)
    named = zip(design.tiers, names, strict=True)
    kept = {tier.known_as or tier.name: name for tier, name in named if isinstance(tier, Entrant)}
    if design.lowest_name:  # It was made anew, but it is still the lowest tier.
        kept[design.lowest_name] = names[0]
    return NewTiers(names, kept, design.targets)


def _reference(entrant: Entrant, ladder: Ladder, folder: Path) -> dict[str, Any]:
    """Ladder keys, valid in `folder`, for a player that is not a table."""
    player, game = entrant.player, ladder.game
    if keys := player.ladder_keys():
        return keys
    name, path = entrant.known_as, ladder.origin.get("path") or ""
    swaps = (split_replacement(item, ladder.listed) for item in ladder.origin.get("replace") or ())
    name = dict(swaps).get(name, name)
    if name in shipped_names(game):
        if not path or load_player(name, game).fingerprint(game) == player.fingerprint(game):
            return {"like": name}
    elif Path(name).exists():
        return {"network": relative(name, folder)}
    return {"like": name, "ladder": relative(path, folder)}


def _merged(tables: Mapping[str, Table], game: Game) -> Table:
    """One table that plays as each of these on its board, and as the last on any other."""
    *others, last = tables
    names = [
        name
        for name in game.features
        if any(name in p.weights for t in tables.values() for p in t.phases(""))
    ]

    def whole(table: Table) -> Table:
        opening, endgame = (
            Section({name: phase.weights.get(name, 0) for name in names}, phase.temperature)
            for phase in table.phases("")
        )
        if all(each.switch is None for each in tables.values()):
            return Table(None, opening.weights, opening.temperature)
        return Table(
            None,
            opening.weights,
            opening.temperature,
            1 if table.switch is None else table.switch,
            endgame,
        )

    base = whole(tables[last])

    def changes(table: Table) -> Table:
        return replace(table, weights={}) if table.weights == base.weights else table

    return replace(base, boards={board: changes(whole(tables[board])) for board in others})


def design_files(
    design: Design, ladder: Ladder, folder: Path, command: str, anchor: Entrant | None = None
) -> tuple[dict[str, str | bytes], list[dict]]:
    """The players' files, and a [[player]] section for each tier.

    The stand-in and the old ladder's `anchor` follow them as probes.
    """
    files: dict[str, str | bytes] = {}

    def copied(player: Player) -> dict[str, Any] | None:
        """A training run's folder is replaced by the next run, so the ladder gets a copy."""
        if not (own := player.own_file()):
            return None
        path, content = own[0], read_bytes(own[0], 2**31)
        stem = f"generation-{path.stem}" if path.stem.isdecimal() else path.stem
        while files.setdefault(f"{stem}.npz", content) != content:
            stem += "-b"
        return {"network": f"{stem}.npz", **own[1]}

    def saved(name: str, table: Table, heading: str) -> dict[str, Any]:
        stem = re.sub(r"[^a-z0-9-]+", "-", name.lower()).strip("-") or "table"
        while f"{stem}.toml" in files or stem == "ladder":
            stem += "-b"
        files[f"{stem}.toml"] = table_text(replace(table, variety=0), ladder.game, heading)
        return {"weights": f"{stem}.toml"}

    def new_tier(name: str, found: Sequence[Setting]) -> dict[str, Any]:
        if found[0].seats:
            first = new_tier(name, [each.seats[0] for each in found])
            second = new_tier(f"{name} second", [each.seats[1] for each in found])
            return {**first, "seat": {"1": second}}
        settings = dict(zip(map(str, ladder.boards), found, strict=True))
        tables = {b: table for b, s in settings.items() if (table := s.player.as_table())}
        lines = [
            f"{g.board_name(g.board)}: {s.text}"
            for g, s in zip(ladder.games, settings.values(), strict=True)
        ]
        heading = "\n".join([f"{name}, calibrated.", *lines])
        table = tables and saved(
            name, replace(_merged(tables, ladder.game), origin={"command": command}), heading
        )
        keys = [
            (
                copied(s.player)
                or s.player.ladder_keys()
                or (_reference(s.like, ladder, folder) | dict(s.keys or {}) if s.like else table)
                or {}
            )
            | if_varied(s.player.variety)
            for s in settings.values()
        ]
        others = {board: own for board, own in zip(settings, keys, strict=True) if own != keys[-1]}
        return {**keys[-1], **({"board": others} if others else {})}

    def kept(entrant: Entrant, name: str) -> dict[str, Any]:
        if table := entrant.player.as_table():
            keys = saved(name, table, f"{name}, as it was when this ladder was calibrated.")
        else:
            keys = copied(entrant.player) or _reference(entrant, ladder, folder)
        return keys | if_varied(entrant.player.variety)

    sections = []
    for name, tier in zip(tier_names(design), design.tiers, strict=True):
        if isinstance(tier, Entrant):
            keys = kept(tier, name)
        else:
            keys = new_tier(name, [each.setting for each in tier])
        sections.append({"name": name, **keys})
    for probe in {each.name: each for each in (anchor, design.stand_in) if each}.values():
        sections.append({"name": probe.name, "probe": True, **kept(probe, probe.name)})
    return files, sections


def ladder_text(
    keys: Mapping[str, Any], sections: Sequence[Mapping[str, Any]], made_by: str
) -> str:
    """`keys` are the ladder's settings, `sections` its players, and `made_by` a command."""
    return f"# Made by: {' '.join(made_by.splitlines())}\n" + tomlkit.dumps(
        {**keys, "player": sections}
    )
