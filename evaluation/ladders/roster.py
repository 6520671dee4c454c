"""The building of a ladder's players from its [[player]] sections.

An `Entrant` is a player with its name in the ladder. It is a difficulty *tier*, or else a *probe*,
which is only measured. A *table* is a player made of feature weights, and a *blend* lies some
*amount* (0 to 1) of the way between two tables. A *shipped* player comes with Ladderproof. A
network is *stale* if the game has changed since it was trained.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ...agents.core import SEAT_KEYS, AllowStale, Player
from ...agents.kinds import KINDS, Kind, apply_adjustments, build_player
from ...agents.shipped import is_path, load_player, shipped_blends, shipped_names
from ...agents.simple.per_board import PerBoard
from ...agents.simple.per_seat import PerSeat
from ...agents.tables import blend, require_table
from ...envs.core import (
    MAX_NAME,
    MAX_NESTING,
    MAX_PLAYERS,
    Game,
    InputError,
    NotFoundError,
    prefix_errors,
    unknown,
)
from ...envs.io import StrictModel, read_toml, validate
from .ladder import Entrant

_LADDER_KEYS = ("game", "boards", "games", "seed", "opening_plies", "forfeit", "move_cap")
"""These keys belong above the first [[player]], and are a mistake inside one."""
_CONTROL_OR_SURROGATE = re.compile(r"[\x00-\x1f\ud800-\udfff]")


class _NameKeys(StrictModel):
    """The keys of a [[player]] section that any kind of player has."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)
    name: str
    probe: bool | None = None

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        """Return the name, stripped.

        Raise `ValueError` unless it is one short line of valid text.
        """
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME or _CONTROL_OR_SURROGATE.search(name):
            raise ValueError(f"must be one line of 1 to {MAX_NAME} characters")
        return name


def checked_name(name: str) -> str:
    """Return a player's name as a ladder file would give it, or raise `InputError`."""
    return validate(_NameKeys, {"name": name}, "the new player").name


class _OtherLadder(BaseModel):
    """The part of another ladder file that is needed to borrow one of its players."""

    player: list[dict[str, Any]]


class _Overrides(BaseModel):
    """A player's [player.board.N] and [player.seat.N] sections, by board and by seat."""

    board: dict[str, dict[str, Any]] = Field(default_factory=dict)
    seat: dict[str, dict[str, Any]] = Field(default_factory=dict)


class Roster:
    """A ladder's players, each built when first asked for, so that a blend may name a later one.

    The code that builds a player calls back to `player`, `file` and `borrowed`, as its `Context`.
    """

    def __init__(
        self,
        sections: Sequence[Mapping[str, Any]],
        game: Game,
        folder: Path,
        source: str,
        replaced: Mapping[str, Player],
        allow_stale: AllowStale = False,
    ) -> None:
        """Check the sections' names, and build no player yet.

        Paths in the sections are relative to `folder`, and errors name `source`. The players in
        `replaced` take the place of the sections that have their names. `allow_stale` lets stale
        networks play.
        """
        self.game, self.folder, self.source, self._replaced = game, folder, source, replaced
        self._allow_stale: AllowStale = allow_stale
        self._files: dict[Path, Player] = {}
        """Tiers often share a network, which is then read and checked only once."""
        self._depth = 0
        """How many ladder files have borrowed from one another to reach this one."""
        self._building: list[tuple[str, list[str]]] = []
        """The players being built, innermost last, each with those that it has asked for."""
        self.sections: dict[str, dict[str, Any]] = {}
        self._probes: dict[str, bool | None] = {}
        self._built: dict[str, Entrant | None] = {}
        """The players by name, with None for one that is still being built."""
        for number, section in enumerate(sections, 1):
            place = f"{source}: player {number}"
            if "name" not in section:
                stray = [key for key in section if key not in (*KINDS, *Kind.model_fields, "probe")]
                hint = f" ({unknown('key', stray[0], ['name'])})" if stray else ""
                raise InputError(f'{place}: has no name: add name = "..."{hint}')
            if strays := [key for key in _LADDER_KEYS if key in section]:
                raise InputError(f"{place}: {strays[0]}: move it above the first [[player]]")
            named = validate(_NameKeys, section, place)
            if named.name in self.sections:
                raise InputError(
                    f"{place}: duplicate name {named.name!r}: give each player its own"
                )
            self.sections[named.name] = {
                k: v for k, v in section.items() if k not in ("name", "probe")
            }
            self._probes[named.name] = named.probe

    def entrant(self, name: str) -> Entrant:
        """Return the ladder's player `name`, or else a shipped player or the one in a file."""
        if name in self._built:
            if self._built[name] is None:
                raise InputError(f"player {name!r} is made from itself: name other players")
        else:
            self._built[name] = None
            self._built[name] = self._build_entrant(name)
        return self._built[name]  # pyright: ignore[reportReturnType]

    def _build_entrant(self, name: str) -> Entrant:
        """Build the player `name` from its replacement, a shipped blend, a file or a section."""
        section, probe = self.sections.get(name, {}), self._probes.get(name)
        if name in self._replaced:
            player = self._replaced[name]
            kept = {key: section[key] for key in player.kept_when_replaced if key in section}
            player = apply_adjustments(kept, player, f"{self.source}: player {name!r}")
            return Entrant(name, player.allowing_stale(self._allow_stale), bool(probe))
        if not section and (recipe := shipped_blends(self.game).get(name)):
            # It is the shipped blend, so it follows only those ends that are shipped players.
            start_name, end_name, amount = recipe
            ends = start_name, end_name
            followed = tuple(end for end in ends if self.sections.get(end) == {})
            start, end = (
                require_table(self.entrant(end).player if end in followed else self.file(end), end)
                for end in ends
            )
            return Entrant(
                name, blend(start, end, amount), probe is not False, followed, str(recipe)
            )
        if name not in self.sections:
            return Entrant(name, self.file(name))
        self._building.append((name, []))
        player = self._build_section(name, section, f"{self.source}: player {name!r}")
        _, asked_for = self._building.pop()
        made_from = tuple(dict.fromkeys(asked_for))
        recipe = json.dumps(section, sort_keys=True, default=str) if made_from else ""
        return Entrant(name, player, bool(probe), made_from, recipe)

    def _build_section(self, name: str, section: Mapping[str, Any], place: str) -> Player:
        """Build the player `name` from a section's keys, with its overrides by seat or board.

        `place` says where the section is in the file, and begins any error.
        """
        if seats := validate(_Overrides, section, place).seat:
            return self._build_per_seat(name, section, seats, place)
        keys = {key: value for key, value in section.items() if key not in ("board", "seat")}
        player, boards = build_player(keys, name, self, place), {}
        for board, overrides in validate(_Overrides, section, place).board.items():
            merged = overrides if any(key in KINDS for key in overrides) else keys | overrides
            with prefix_errors(place):
                found = self._build_section(name, merged, f"{place}: board.{board}")
                boards[str(self.game.find_board(board))] = found
        return PerBoard(player, boards) if boards else player

    def _build_per_seat(
        self, name: str, section: Mapping[str, Any], seats: Mapping[str, Any], place: str
    ) -> Player:
        """Build a player that has different settings in each seat.

        `seats` holds the keys that override `section`, under "0", "1" and so on. `place` begins any
        error.
        """
        count = max(2, *(self.game.on(board).seats for board in self.game.boards))
        for seat in seats.keys() - {*SEAT_KEYS[:count]}:
            last = "second" if count == 2 else "last"
            raise InputError(
                f"{place}: seat.{seat}: the first player's seat is 0, and the {last}'s is "
                f"{count - 1}"
            )
        shared, players = {key: value for key, value in section.items() if key != "seat"}, []
        for seat in SEAT_KEYS[:count]:
            overrides = seats.get(seat, {})
            merged = overrides if any(key in KINDS for key in overrides) else shared | overrides
            players.append(
                self._build_section(name, merged, f"{place}: seat.{seat}" if overrides else place)
            )
        return PerSeat.of(players)

    def player(self, name: str) -> Player:
        """Return a player that the section being built refers to, and record the reference."""
        asker, asked = self._building[-1]
        if name not in self.sections or (name == asker and name in shipped_names(self.game)):
            return self.file(name)
        asked.append(name)
        return self.entrant(name).player

    def file(self, name: str) -> Player:
        """Load a shipped player by name, or a player from a path relative to the ladder file."""
        if name in shipped_names(self.game):
            return load_player(name, self.game).allowing_stale(self._allow_stale)
        path = Path(name.replace("\\", "/"))
        if not is_path(str(path)) and not (self.folder / path).is_dir():
            known = [*shipped_names(self.game), *(n for n in self.sections if n != name)]
            raise NotFoundError(unknown("player", name, known))
        if (path := self.folder / path.expanduser()) not in self._files:
            self._files[path] = load_player(path, self.game).allowing_stale(self._allow_stale)
        return self._files[path]

    def borrowed(self, ladder: str, name: str) -> Player:
        """Return the player `name` of another ladder file, whose path is relative to this one."""
        path = self.folder / ladder
        if self._depth >= MAX_NESTING:
            raise InputError("ladder: these files borrow from one another in a circle")
        sections = validate(_OtherLadder, read_toml(path), path).player
        other = Roster(sections, self.game, path.parent, str(path), {}, self._allow_stale)
        other._depth = self._depth + 1
        return other.entrant(name).player


def top_tables(entrants: Sequence[Entrant], fix: str) -> list[Entrant]:
    """Return the last two tiers that are tables, the weaker first.

    If there are fewer, raise `InputError` with `fix` as its advice.
    """
    tables = [each for each in entrants if not each.probe and each.player.as_table()]
    if len(tables) < 2:
        raise InputError(f"the ladder has fewer than two table tiers: {fix}")
    return tables[-2:]


def with_probes(entrants: Sequence[Entrant], amounts: Sequence[float]) -> list[Entrant]:
    """Return the entrants with a probe for each amount, blended between the top two table tiers.

    The probes are inserted just before the stronger of those two.
    """
    ends = top_tables(entrants, "leave out --probes")
    names = tuple(each.name for each in ends)
    start, end = (require_table(each.player, each.name) for each in ends)
    probes = [
        Entrant(
            f"blend-{amount:g}",
            blend(start, end, amount),
            probe=True,
            made_from=names,
            recipe=str([*names, amount]),
        )
        for amount in amounts
    ]
    if taken := {each.name for each in entrants} & {each.name for each in probes}:
        raise InputError(
            f"--probes: the ladder already has a player called {min(taken)}: leave it out"
        )
    if len(entrants) + len(probes) > MAX_PLAYERS:
        raise InputError(f"--probes: gives more than the limit of {MAX_PLAYERS} players")
    place = entrants.index(ends[1])
    return [*entrants[:place], *probes, *entrants[place:]]


def staleness_on(player: Player, games: Sequence[Game]) -> str:
    """Return a description of how the game has changed since `player` was trained, or "".

    `games` is the game on each board, and the first board that has changed is described.
    """
    return next(filter(None, map(player.staleness, games)), "")


def stale_notes(players: Mapping[str, Player], games: Sequence[Game]) -> list[str]:
    """Return a warning for each player that is stale on any of `games`, which has one per board."""
    changes = {name: staleness_on(player, games) for name, player in players.items()}
    return [stale_note(name, text) for name, text in changes.items() if text]


def stale_note(name: str, changes: str) -> str:
    """Return the warning that the network `name` is stale. `changes` describes what has changed."""
    return f"{name} is a stale network, which learned the game as it was before. {changes}"
