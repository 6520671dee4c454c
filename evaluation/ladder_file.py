"""Ladder files, and the flags that override them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from ..agents.files import Strict, check_format, read_toml, validate
from ..agents.player import Player
from ..agents.shipped import LADDER, shipped_folder, shipped_names
from ..envs.errors import InputError, unknown
from ..envs.game import Board, Game
from ..envs.limits import MAX_GAMES, MAX_PLAYERS, MAX_PLIES
from ..envs.registry import make_game
from ..envs.seeding import MAX_SEED
from .claims import Claims
from .ladder import Entrant, Ladder
from .ladder_players import Roster, placed
from .matches import Rules

FORMAT = 1
DEFAULT_GAME = "cell-division"


class _File(Strict):
    format: int = FORMAT
    game: str = DEFAULT_GAME
    cards: str | None = None
    boards: list[Any] | None = Field(default=None, min_length=1)
    games: int = Field(default=50, ge=1, le=MAX_GAMES)
    seed: int = Field(default=42, ge=0, le=MAX_SEED)
    opening_plies: int = Field(default=2, ge=0, le=MAX_PLIES)
    forfeit: bool = False
    verdict: Claims = Claims()
    player: list[dict[str, Any]] = Field(default_factory=list)


def load_ladder(
    path: str | Path | None = None,
    *,
    game: str | None = None,
    players: Sequence[str] | None = None,
    boards: Sequence[Board] | None = None,
    games: int | None = None,
    seed: int | None = None,
    opening_plies: int | None = None,
    forfeit: bool | None = None,
    replace_players: Mapping[str, Player] | None = None,
) -> Ladder:
    """A ladder file, or the game's shipped ladder, under the settings given here.

    `players` picks and orders players: names in the file, shipped names, files, or NAME=FILE.
    `replace_players` swaps players by name, blends following, and adds those that are not there.
    """
    flags = {"game": game, "boards": boards and list(boards), "games": games, "seed": seed}
    flags |= {"opening_plies": opening_plies, "forfeit": forfeit}
    flags = {key: value for key, value in flags.items() if value is not None}
    origin = {"path": path and str(path), "players": players and list(players), **flags}
    validate(_File, flags, "")
    if path is None:
        rules = make_game(game or DEFAULT_GAME, folder=Path())
        source = shipped_folder(rules) / LADDER
        data = read_toml(source) if source.is_file() else {}
    else:
        rules, source, data = None, Path(path), read_toml(Path(path))
    check_format(data, source, FORMAT)
    validate(_File, data, source)
    file = validate(_File, data | flags, source)
    if rules is None:
        with placed("" if game else f"{source}: game"):
            options = {"cards": source.parent / file.cards} if file.cards else {}
            rules = make_game(file.game, folder=Path() if game else source.parent, **options)
    with placed("" if boards else f"{source}: boards"):
        played = _boards(rules, file.boards)
    if len(file.player) > MAX_PLAYERS or len(players or ()) > MAX_PLAYERS:
        raise InputError(f"{source}: has more than the limit of {MAX_PLAYERS} players")
    replaced = replace_players or {}
    roster = Roster(file.player, rules, source.parent, str(source), replaced)
    names = list(dict.fromkeys([*roster.sections, *replaced]))
    entrants = list(map(roster.entrant, names)) if players is None else _picked(players, roster)
    if not entrants and players is None:
        raise InputError(
            f"{source if path else rules.name}: has no players: list them in a ladder file, "
            'each as [[player]] with name = "..."; `ladderproof init` writes a starter'
        )
    _check_claims(file.verdict, rules, names, source)
    dealing = Rules(file.games, file.seed, file.opening_plies, file.forfeit)
    ladder = Ladder(rules, played, tuple(entrants), dealing, file.verdict, origin)
    for each in ladder.games:
        for entrant in entrants:
            entrant.player.agent(each).close()
    return ladder


def _boards(game: Game, wanted: Sequence[Any] | None) -> tuple[Board, ...]:
    boards = tuple(map(game.find_board, wanted or game.default_boards))
    for board in boards:
        if boards.count(board) > 1:
            raise InputError(f"board {board} is listed twice: keep one")
    return boards


def _picked(items: Sequence[str], roster: Roster) -> list[Entrant]:
    """Files named here are relative to the working folder, not to the ladder file."""
    entrants: dict[str, Entrant] = {}
    known = {*roster.sections, *shipped_names(roster.game)}
    for item in items:
        name, _, target = ("", "", item) if item in known else item.rpartition("=")
        if target not in known and Path(target).suffix:
            file = Path(target).expanduser().absolute()
            clashes = file.stem in entrants or file.stem in items
            name = name or (f"{file.parent.name}-{file.stem}" if clashes else file.stem)
            target = str(file)
        name = name or target
        if name in entrants:
            raise InputError(f"duplicate name {name!r}: give one another, as in other={item}")
        entrants[name] = replace(roster.entrant(target), name=name)
    return list(entrants.values())


def _check_claims(claims: Claims, game: Game, names: Sequence[str], source: Path) -> None:
    for scope in (claims, *claims.scopes().values()):
        with placed(f"{source}: verdict"):
            for board in scope.boards or ():
                game.find_board(board)
            for step in scope.steps or ():
                if step not in names and step not in range(1, len(names)):
                    raise InputError(unknown("step", step, [*range(1, len(names)), *names[1:]]))
