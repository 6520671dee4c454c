"""From [[player]] sections to players."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ...agents.core import AllowStale, Player
from ...agents.kinds import KINDS, Kind, adjusted_by, build_player
from ...agents.shipped import is_path, load_player, shipped_blends, shipped_names
from ...agents.simple.per_board import PerBoard
from ...agents.simple.per_seat import PerSeat
from ...agents.tables import blend, require_table
from ...envs.core import MAX_NAME, MAX_NESTING, MAX_PLAYERS, Game, InputError, placed, unknown
from ...envs.io import Strict, read_toml, validate
from .ladder import Entrant

_LADDERS_OWN = ("game", "boards", "games", "seed", "opening_plies", "forfeit", "move_cap")


class _Named(Strict):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)
    name: str
    probe: bool | None = None

    @field_validator("name")
    @classmethod
    def _one_line(cls, name: str) -> str:
        name = name.strip()
        if not 0 < len(name) <= MAX_NAME or any(
            ord(c) < 32 or 0xD7FF < ord(c) < 0xE000 for c in name
        ):
            raise ValueError(f"must be one line of 1 to {MAX_NAME} characters")
        return name


class _Others(BaseModel):
    player: list[dict[str, Any]]


class _Boards(BaseModel):
    board: dict[str, dict[str, Any]] = Field(default_factory=dict)
    seat: dict[str, dict[str, Any]] = Field(default_factory=dict)


class Roster:
    """A ladder's players, each built when first asked for, so that a blend may name a later one.

    It is the `Context` that a kind of player is built in.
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
        self.game, self.folder, self.source, self._replaced = game, folder, source, replaced
        self._allow_stale: AllowStale = allow_stale
        self._files: dict[Path, Player] = {}
        """Tiers often share a network, which is then read and checked only once."""
        self._depth = 0
        self._building: list[tuple[str, list[str]]] = []
        """The players being built, innermost last, each with those that it has asked for."""
        self.sections: dict[str, dict[str, Any]] = {}
        self._probes: dict[str, bool | None] = {}
        self._built: dict[str, Entrant | None] = {}
        for number, section in enumerate(sections, 1):
            place = f"{source}: player {number}"
            if "name" not in section:
                stray = [key for key in section if key not in (*KINDS, *Kind.model_fields, "probe")]
                hint = f" ({unknown('key', stray[0], ['name'])})" if stray else ""
                raise InputError(f'{place}: has no name: add name = "..."{hint}')
            if strays := [key for key in _LADDERS_OWN if key in section]:
                raise InputError(f"{place}: {strays[0]}: move it above the first [[player]]")
            named = validate(_Named, section, place)
            if named.name in self.sections:
                raise InputError(
                    f"{place}: duplicate name {named.name!r}: give each player its own"
                )
            self.sections[named.name] = {
                k: v for k, v in section.items() if k not in ("name", "probe")
            }
            self._probes[named.name] = named.probe

    def entrant(self, name: str) -> Entrant:
        """A player of the ladder by name; failing that a shipped one, or the one in a file."""
        if name in self._built:
            if self._built[name] is None:
                raise InputError(f"player {name!r} is made from itself: name other players")
        else:
            self._built[name] = None
            self._built[name] = self._build(name)
        return self._built[name]  # pyright: ignore[reportReturnType]

    def _build(self, name: str) -> Entrant:
        section, probe = self.sections.get(name, {}), self._probes.get(name)
        if name in self._replaced:
            player = self._replaced[name]
            kept = {key: section[key] for key in player.kept_when_replaced if key in section}
            player = adjusted_by(kept, player, f"{self.source}: player {name!r}")
            return Entrant(name, player.allowing(self._allow_stale), bool(probe))
        if not section and (recipe := shipped_blends(self.game).get(name)):
            # It is the shipped blend, so it follows only those ends that are shipped players.
            own = tuple(end for end in recipe[:2] if self.sections.get(end) == {})
            start, end = (
                require_table(self.entrant(end).player if end in own else self.file(end), end)
                for end in recipe[:2]
            )
            return Entrant(name, blend(start, end, recipe[2]), probe is not False, own, str(recipe))
        if name not in self.sections:
            return Entrant(name, self.file(name))
        self._building.append((name, []))
        player = self._section(name, section, f"{self.source}: player {name!r}")
        made_from = tuple(dict.fromkeys(self._building.pop()[1]))
        recipe = json.dumps(section, sort_keys=True, default=str) if made_from else ""
        return Entrant(name, player, bool(probe), made_from, recipe)

    def _section(self, name: str, section: Mapping[str, Any], place: str) -> Player:
        if seats := validate(_Boards, section, place).seat:
            return self._per_seat(name, section, seats, place)
        keys = {key: value for key, value in section.items() if key not in ("board", "seat")}
        player, boards = build_player(keys, name, self, place), {}
        for board, own in validate(_Boards, section, place).board.items():
            whole = own if any(key in KINDS for key in own) else keys | own
            with placed(place):
                found = self._section(name, whole, f"{place}: board.{board}")
                boards[str(self.game.find_board(board))] = found
        return PerBoard(player, boards) if boards else player

    def _per_seat(
        self, name: str, section: Mapping[str, Any], seats: Mapping[str, Any], place: str
    ) -> Player:
        for seat in seats.keys() - {"0", "1"}:
            raise InputError(
                f"{place}: seat.{seat}: the first player's seat is 0, and the second's is 1"
            )
        shared, players = {key: value for key, value in section.items() if key != "seat"}, []
        for seat in ("0", "1"):
            own = seats.get(seat, {})
            whole = own if any(key in KINDS for key in own) else shared | own
            players.append(self._section(name, whole, f"{place}: seat.{seat}" if own else place))
        return PerSeat.of(players)

    def player(self, name: str) -> Player:
        asker, asked = self._building[-1]
        if name not in self.sections or (name == asker and name in shipped_names(self.game)):
            return self.file(name)
        asked.append(name)
        return self.entrant(name).player

    def file(self, name: str) -> Player:
        if name in shipped_names(self.game):
            return load_player(name, self.game).allowing(self._allow_stale)
        path = Path(name.replace("\\", "/"))
        if not is_path(str(path)) and not (self.folder / path).is_dir():
            known = [*shipped_names(self.game), *(n for n in self.sections if n != name)]
            raise InputError(unknown("player", name, known))
        if (path := self.folder / path.expanduser()) not in self._files:
            self._files[path] = load_player(path, self.game).allowing(self._allow_stale)
        return self._files[path]

    def borrowed(self, ladder: str, name: str) -> Player:
        path = self.folder / ladder
        if self._depth >= MAX_NESTING:
            raise InputError("ladder: these files borrow from one another in a circle")
        sections = validate(_Others, read_toml(path), path).player
        other = Roster(sections, self.game, path.parent, str(path), {}, self._allow_stale)
        other._depth = self._depth + 1
        return other.entrant(name).player


def top_tables(entrants: Sequence[Entrant], fix: str) -> list[Entrant]:
    """The two strongest tiers that are tables, between which blends go by default."""
    tables = [each for each in entrants if not each.probe and each.player.as_table()]
    if len(tables) < 2:
        raise InputError(f"the ladder has fewer than two table tiers: {fix}")
    return tables[-2:]


def with_probes(entrants: Sequence[Entrant], amounts: Sequence[float]) -> list[Entrant]:
    ends = top_tables(entrants, "leave out --probes")
    names, (start, end) = (
        [each.name for each in ends],
        (require_table(e.player, e.name) for e in ends),
    )
    probes = [
        Entrant(
            f"blend-{amount:g}", blend(start, end, amount), True, (*names,), str([*names, amount])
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
    """The player's `staleness` on the first of these boards that has changed, if any has."""
    return next(filter(None, map(player.staleness, games)), "")


def stale_notes(players: Mapping[str, Player], games: Sequence[Game]) -> list[str]:
    """A sentence for each player that plays one of these boards though it learned another game."""
    changes = {name: staleness_on(player, games) for name, player in players.items()}
    return [stale_note(name, text) for name, text in changes.items() if text]


def stale_note(name: str, changes: str) -> str:
    """`changes` is a player's `staleness`."""
    return f"{name} is a stale network, which learned the game as it was before. {changes}"
