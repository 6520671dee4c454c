"""From [[player]] sections to players."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ...agents.core.player import Player
from ...agents.shipped import BLENDS, load_player, require_table, shipped_names
from ...agents.tables.blending import blend, with_temperature
from ...agents.tables.table import Table
from ...agents.tables.table_file import table_from_data
from ...envs.core.errors import InputError, placed, unknown
from ...envs.core.game import Game
from ...envs.core.limits import MAX_NAME, MAX_NESTING
from ...envs.core.sampling import MAX_WEIGHT
from ...envs.io.documents import read_toml
from ...envs.io.validation import Number, Strict, validate
from .ladder import Entrant

_OUTSIDE = ("command", "python", "onnx")
_LADDERS_OWN = ("game", "boards", "games", "seed", "opening_plies", "forfeit")
_KINDS = ("weights", "blend", "network", "mcts", "like", *_OUTSIDE)


class _Blend(Strict):
    start: str = Field(alias="from")
    to: str
    amount: Number

    @field_validator("amount")
    @classmethod
    def _a_part(cls, amount: float) -> float:
        if not 0 <= amount <= 1:
            raise ValueError(f"must be from 0 to 1, not {amount:g}")
        return amount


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


class _Kind(Strict):
    weights: Any = None
    blend: _Blend | None = None
    network: str | None = None
    mcts: int | None = Field(default=None, ge=1, le=10**6)
    like: str | None = None
    ladder: str | None = None
    command: Any = None
    python: Any = None
    onnx: Any = None
    temperature: Number | None = Field(default=None, ge=0, le=MAX_WEIGHT)
    simulations: int | None = Field(default=None, ge=1, le=10**6)
    board: dict[str, dict[str, Any]] = Field(default_factory=dict)


class Roster:
    """A ladder's players, each built when first asked for, so that a blend may name a later one."""

    def __init__(
        self,
        sections: Sequence[Mapping[str, Any]],
        game: Game,
        folder: Path,
        source: str,
        replaced: Mapping[str, Player],
    ) -> None:
        self.game, self.folder, self.source, self._replaced = game, folder, source, replaced
        self._depth = 0
        self.sections: dict[str, dict[str, Any]] = {}
        self._probes: dict[str, bool | None] = {}
        self._built: dict[str, Entrant | None] = {}
        for number, section in enumerate(sections, 1):
            place = f"{source}: player {number}"
            if "name" not in section:
                stray = [key for key in section if key not in (*_Kind.model_fields, "probe")]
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
            return Entrant(name, self._replaced[name], bool(probe))
        place = f"{self.source}: player {name!r}" if name in self.sections else ""
        shipped_blend = BLENDS.get(self.game.name, {}).get(name)
        with placed(place):
            if shipped_blend and not section:
                # It is the shipped blend, so it follows only those ends that are shipped players.
                start, end, amount = shipped_blend
                own = tuple(e for e in (start, end) if self.sections.get(e) == {})
                ends = [self.entrant(e).player if e in own else self._file(e) for e in (start, end)]
                player = blend(require_table(ends[0], start), require_table(ends[1], end), amount)
                return Entrant(name, player, probe is not False, own, str(shipped_blend))
            player, made_from = self._player(name, section, place)
        recipe = json.dumps(section, sort_keys=True, default=str) if made_from else ""
        return Entrant(name, player, bool(probe), made_from, recipe)

    def _file(self, name: str) -> Player:
        if name in shipped_names(self.game):
            return load_player(name, self.game)
        path = Path(name.replace("\\", "/"))
        if not path.suffix and len(path.parts) < 2:
            known = [*shipped_names(self.game), *(n for n in self.sections if n != name)]
            raise InputError(unknown("player", name, known))
        return load_player(self.folder / path.expanduser(), self.game)

    def _borrowed(self, file: str, name: str) -> Player:
        """A player of another ladder file."""
        path = self.folder / file
        if self._depth >= MAX_NESTING:
            raise InputError("ladder: these files borrow from one another in a circle")
        sections = validate(_Others, read_toml(path), path).player
        other = Roster(sections, self.game, path.parent, str(path), {})
        other._depth = self._depth + 1
        return other.entrant(name).player

    def _player(self, name: str, section: Mapping[str, Any], place: str) -> tuple[Player, tuple]:
        kinds = [key for key in _KINDS if key in section]
        if len(kinds) > 1:
            raise InputError(f"has both {kinds[0]} and {kinds[1]}: keep one")
        if kinds and kinds[0] in _OUTSIDE:
            from ...agents.outside import outside_player

            return outside_player(section, self.folder, place), ()
        kind, made_from = validate(_Kind, section, place), []

        def named(other: str) -> Player:
            if other not in self.sections or (other == name and other in shipped_names(self.game)):
                return self._file(other)
            made_from.append(other)
            return self.entrant(other).player

        if kind.ladder:
            player = self._borrowed(kind.ladder, kind.like or name)
        elif kind.blend:
            ends = [require_table(named(end), end) for end in (kind.blend.start, kind.blend.to)]
            player = blend(ends[0], ends[1], kind.blend.amount)
        elif kind.mcts:
            from ...agents.simple.mcts import Search

            player = Search(kind.mcts)
        elif isinstance(kind.weights, dict):
            player = table_from_data({"weights": kind.weights}, place)
        elif kinds and not isinstance(section[kinds[0]], str):
            raise InputError(f"{kinds[0]}: should be a file's path in quotes")
        else:
            player = (
                named(kind.like) if kind.like else self._file(kind.weights or kind.network or name)
            )
        player = _adjusted(player, kind)
        if kind.board:
            from ...agents.core.per_board import PerBoard

            players = {}
            for board, own in kind.board.items():
                whole = any(key in own for key in _KINDS)
                own = own if whole else {k: v for k, v in section.items() if k != "board"} | own
                found, ends = self._player(name, own, f"{place}: board.{board}")
                players[str(self.game.find_board(board))] = found
                made_from += ends
            player = PerBoard(player, players)
        return player, tuple(dict.fromkeys(made_from))


def _adjusted(player: Any, kind: _Kind) -> Player:
    for setting in ("temperature", "simulations"):
        value = getattr(kind, setting)
        if value is None:
            continue
        if not hasattr(player, setting):
            raise InputError(f"{setting}: a {player.describe()['kind']} player has none; remove it")
        if isinstance(player, Table):
            player = with_temperature(player, value)
        else:
            player = replace(player, **{setting: value})
    return player
