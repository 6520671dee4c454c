"""Ladder files, and the flags that override them."""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import BeforeValidator, Field

from ...agents.core import AllowStale, Player
from ...agents.shipped import LADDER, is_path, load_player, shipped_ladder, shipped_names
from ...envs.admission import admit
from ...envs.core import (
    CHECKPOINTS,
    MAX_GAMES,
    MAX_PLAYERS,
    MAX_PLIES,
    MAX_SEED,
    Board,
    Game,
    GameReference,
    InputError,
    placed,
    relative,
    unknown,
)
from ...envs.hosted.rules import table_spec
from ...envs.io import Strict, Whole, check_format, notify, read_toml, validate
from ...envs.registry import DEFAULT_GAME, make_game, name_from
from ..play import Deal
from .anchor import find_anchor
from .claims import Claims
from .ladder import Arguments, Entrant, Ladder
from .options import as_items, numbers_in_ladder, numbers_set
from .ranges import amounts_in, board_list
from .roster import Roster, stale_notes, with_probes

FORMAT = 1
USUAL_CAP = 3200


def _as_name(game: Any) -> Any:
    return table_spec(game) if isinstance(game, dict) else game


class _File(Strict):
    format: int = FORMAT
    game: Annotated[str, BeforeValidator(_as_name)] = DEFAULT_GAME
    game_folder: str = "."
    cards: str | None = None
    options: dict[str, Any] | str = Field(default_factory=dict)
    boards: list[Any] | None = Field(default=None, min_length=1)
    games: Whole = Field(default=50, ge=1, le=MAX_GAMES)
    seed: Whole = Field(default=42, ge=0, le=MAX_SEED)
    opening_plies: Whole = Field(default=2, ge=0, le=MAX_PLIES)
    forfeit: bool = False
    move_cap: Whole = Field(default=MAX_PLIES, ge=1, le=MAX_PLIES)
    until_decided: bool | None = None
    max_games: Whole | None = Field(default=None, ge=1, le=MAX_GAMES)
    starts: str | None = Field(default=None, min_length=1)
    anchor: str | None = None
    verdict: Claims = Claims()
    player: list[dict[str, Any]] = Field(default_factory=list)


def load_ladder(
    path: str | Path | None = None,
    *,
    game: Any = None,
    players: Sequence[str] | None = None,
    boards: Sequence[Board] | None = None,
    games: int | None = None,
    seed: int | None = None,
    opening_plies: int | None = None,
    forfeit: bool | None = None,
    replace: Sequence[str] | None = None,
    replace_players: Mapping[str, Player] | None = None,
    cards: str | Path | None = None,
    options: Sequence[str] | Mapping[str, float] | None = None,
    move_cap: int | None = None,
    until_decided: bool | None = None,
    max_games: int | None = None,
    probes: Sequence[str | float] | None = None,
    starts: str | Path | None = None,
    anchor: str | None = None,
    gauntlet: str | None = None,
    allow_stale: AllowStale = False,
    base: Path = Path(),
    only_to_read: bool = False,
) -> Ladder:
    """A ladder file, or the game's shipped ladder, under the settings given here.

    `game` is a name, or from Python a game or its class.
    `players` picks and orders players: names in the file, shipped names, files, or NAME=FILE.
    `replace` (NAME=FILE) and `replace_players` swap players by name, blends following, and add
    those that are not there. `probes` adds blends of the top two table tiers.
    `gauntlet` is a gauntlet's newcomer: one of the players, or anything else that `players` takes.
    `options` sets the game's numbers, as a dict or as the items of `--set`.
    `allow_stale` lets networks play a game that has changed since they were trained.
    Paths given here are relative to `base`.
    The game must pass admission, unless the ladder is loaded `only_to_read` what was played before.
    """
    path = path and _shipped_or(path, base)
    given = {"game": game if isinstance(game, str) else None, "cards": cards and str(cards)}
    given |= {"boards": boards and list(boards), "games": games, "seed": seed}
    given |= {"opening_plies": opening_plies, "forfeit": forfeit, "move_cap": move_cap}
    given |= {"until_decided": until_decided, "max_games": max_games}
    given |= {"starts": starts and str(starts), "anchor": anchor}
    flags = {key: value for key, value in given.items() if value is not None}
    validate(_File, flags, "")
    lists: dict[str, Any] = {
        "players": players and list(players),
        "replace": replace and list(replace),
    }
    amounts = None if probes is None else amounts_in(probes, "--probes", MAX_PLAYERS)
    lists |= {"probes": amounts} if amounts else {}
    lists |= {} if gauntlet is None else {"gauntlet": gauntlet}
    origin = cast(Arguments, {"path": path and str(path), **lists, **flags})
    files: dict[str, Any] = {"cards": base / cards} if cards else {}
    if path is None:
        played = make_game(game or DEFAULT_GAME, folder=base, **files)
        source, data = played.players_folder / LADDER, shipped_ladder(played)
    else:
        played, source, data = None, base / path, read_toml(base / path)
    if "weights" in data and "player" not in data:
        raise InputError(f"{source}: is a table, not a ladder: play it with --players hard,{path}")
    check_format(data, source, FORMAT)
    validate(_File, data, source)
    file = validate(_File, data | flags, source)
    if games and not max_games and file.max_games:
        # The file's cap is for its own games, and must not stop a command that asks for more.
        file = file.model_copy(update={"max_games": max(file.max_games, games)})
    if played is None:
        with placed("" if game else f"{source}: game"):
            home = base if game else source.parent / file.game_folder
            if file.cards and not cards:
                files = {"cards": source.parent / file.cards}
            played = make_game(game or file.game, folder=home, **files)
    if game is not None and not isinstance(game, str) and (reference := played.reference):
        origin |= _arguments_for(reference, base)
    items = as_items(options) if isinstance(options, Mapping) else options or ()
    # A sheet's numbers are recorded, and not its name, since the designer will go on editing it.
    if numbers := {**played.tuned, **numbers_set(played, items, base)}:
        origin["options"] = as_items(numbers)
    played = played.with_numbers(numbers_in_ladder(played, file.options, source) | numbers)
    with placed("" if boards else f"{source}: boards"):
        on = _boards(played, file.boards)
    if not only_to_read:
        admit(map(played.on, on))
    if len(file.player) > MAX_PLAYERS or len(players or ()) > MAX_PLAYERS:
        raise InputError(f"{source}: has more than the limit of {MAX_PLAYERS} players")
    replaced = dict(replace_players or {})
    for item in replace or ():
        listed = [section.get("name") for section in file.player]
        name, target = split_replacement(item, listed)
        if not name or not target:
            raise InputError(f"--replace {item}: write NAME=FILE, such as hard=runs/new/hard.toml")
        # A name that is not in the ladder is added to it, unless it looks like a slip.
        if name not in listed and difflib.get_close_matches(
            name, list(map(str, listed)), cutoff=0.75
        ):
            raise InputError(f"--replace: {unknown('player', name, listed)}")
        shipped = target in shipped_names(played)
        replaced[name] = load_player(target if shipped else base / target, played)
    roster = Roster(file.player, played, source.parent, str(source), replaced, allow_stale)
    names = list(dict.fromkeys([*roster.sections, *replaced]))
    entrants = (
        list(map(roster.entrant, names)) if players is None else _picked(players, roster, base)
    )
    if not entrants and players is None:
        raise InputError(
            f"{source}: has no players: list them, "
            'each as [[player]] with name = "..."; the `init` command writes a starter'
        )
    if amounts and entrants:
        entrants = with_probes(entrants, amounts)
    newcomer = ""
    if gauntlet is not None:
        with placed("--gauntlet"):
            entrants, newcomer = _joined(entrants, gauntlet, roster, base)
    _check_claims(file.verdict, played, names, source)
    deal = Deal(file.games, file.seed, file.opening_plies, file.forfeit, move_cap=file.move_cap)
    found = origin, bool(replace_players), tuple(roster.sections), _max_games(file)
    ladder = Ladder(played, on, tuple(entrants), deal, file.verdict, *found, newcomer=newcomer)
    if file.starts:
        plies = file.opening_plies if "opening_plies" in file.model_fields_set else 0
        if plies and opening_plies is None and "starts" not in data:
            notify(
                source, "its opening_plies follow each start position: --opening-plies 0 for none"
            )
        where = (base if starts else source.parent) / file.starts
        ladder = dataclasses.replace(ladder, starts=(where, plies))
    if file.anchor is not None:
        with placed(f"{source}: anchor" if anchor is None else "--anchor"):
            # The file's anchor may be a player who was not picked, and then ratings have none.
            chosen = find_anchor(file.anchor, [*ladder.players, *names * (anchor is None)])
        if chosen.player in ladder.players:
            ladder = dataclasses.replace(ladder, anchor=chosen)
    for each in ladder.games:
        for entrant in entrants:
            entrant.player.agent(each).close()
    for note in stale_notes(ladder.players, ladder.games):
        notify(source if path else Path(played.name), note)
        if allow_stale is True:  # Commands about this ladder carry the flag only if they need it.
            origin["allow_stale"] = True
    return ladder


def split_replacement(item: str, players: Iterable[object]) -> tuple[str, str]:
    """The name and the file in NAME=FILE. One of `players` may have an equals sign in its name."""
    named = [name for name in map(str, players) if item.startswith(f"{name}=")]
    name = max(named, key=len, default=item.partition("=")[0])
    return name, item[len(name) + 1 :]


def _shipped_or(path: str | Path, base: Path) -> str | Path:
    """A ladder that ships beside the usual one goes by its name, unless a file has that."""
    found = [*CHECKPOINTS.glob(f"*/{path}/{LADDER}")] if str(path).isalpha() else []
    return found[0] if found and not (base / path).is_file() else path


def _max_games(file: _File) -> int | None:
    """A cap alone asks to play until decided."""
    if not (file.max_games if file.until_decided is None else file.until_decided):
        return None
    if file.max_games and file.max_games < file.games:
        raise InputError(
            f"max_games ({file.max_games}) is below games ({file.games}): raise it, or leave it out"
        )
    return file.max_games or min(max(USUAL_CAP, 4 * file.games), MAX_GAMES)


def _arguments_for(reference: GameReference, base: Path) -> Arguments:
    """What names, from `base`, a game that was given as an object."""
    cards = {name: relative(path, base) for name, path in reference.files.items()}
    return cast(Arguments, {"game": name_from(reference, base), **cards})


def _boards(game: Game, wanted: Sequence[Any] | None) -> tuple[Board, ...]:
    boards = tuple(map(game.find_board, board_list(wanted or game.default_boards, game.boards)))
    for board in boards:
        if boards.count(board) > 1:
            raise InputError(f"board {board} is listed twice: keep one")
    return boards


def _picked(items: Sequence[str], roster: Roster, base: Path) -> list[Entrant]:
    """Files named here are relative to the working folder, not to the ladder file."""
    entrants: dict[str, Entrant] = {}
    known = {*roster.sections, *shipped_names(roster.game)}
    for item in items:
        name, _, target = ("", "", item) if item in known else item.rpartition("=")
        if target not in known and (is_path(target) or (base / target).is_dir()):
            file = (base / Path(target).expanduser()).absolute()
            clashes = file.stem in entrants or file.stem in items
            prefix = "new" if file.parent.name == file.stem else file.parent.name
            name = name or (f"{prefix}-{file.stem}" if clashes else file.stem)
            target = str(file)
        name = name or target
        if name in entrants:
            raise InputError(f"duplicate name {name!r}: give one another, as in other={item}")
        entrants[name] = dataclasses.replace(roster.entrant(target), name=name, known_as=target)
    return list(entrants.values())


def _joined(
    field: list[Entrant], item: str, roster: Roster, base: Path
) -> tuple[list[Entrant], str]:
    """The players of a gauntlet, and the newcomer's name among them."""
    names = [entrant.name for entrant in field]
    if item in names:
        if len(names) < 2:
            raise InputError(f"{item} has nobody to play: add players to the ladder")
        return field, item
    (new,) = _picked([item], roster, base)
    name = new.name
    while name in names:
        name = f"new-{name}"
    return [*field, dataclasses.replace(new, name=name, probe=True)], name


def _check_claims(claims: Claims, game: Game, names: Sequence[str], source: Path) -> None:
    for scope in (claims, *claims.scopes().values()):
        with placed(f"{source}: verdict"):
            for board in scope.boards or ():
                game.find_board(board)
            for step in scope.steps or ():
                if step not in names and step not in range(1, len(names)):
                    raise InputError(unknown("step", step, [*range(1, len(names)), *names[1:]]))
