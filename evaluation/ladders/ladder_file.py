"""The loading of a ladder from its file, with the flags that override the file's settings.

A *ladder* lists a game's difficulty tiers, weakest first, and says how to play them. A *shipped*
ladder or player comes with Ladderproof. A *table* is a player made of feature weights, and a
*blend* lies between two tables. In a *gauntlet*, one player (the *newcomer*) meets all the others.
"""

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
    prefix_errors,
    relative_path,
    unknown,
)
from ...envs.hosted.rules import command_table_spec
from ...envs.io import StrictModel, WholeNumber, check_format, read_toml, validate, warn_once
from ...envs.registry import DEFAULT_GAME, make_game, name_from
from ..play import Deal, usual_opening_plies
from .anchor import find_anchor
from .claims import Claims
from .ladder import Arguments, Entrant, Ladder
from .max_games import default_max_games
from .options import as_items, numbers_in_ladder, parse_set_items
from .ranges import board_list, parse_amounts
from .roster import Roster, stale_notes, with_probes

FORMAT = 1
_MISSPELLING = 0.75
"""A new name that is at least this similar to a listed one, from 0 to 1, is taken for a slip."""


def _game_name(game: Any) -> Any:
    """Return a ladder file's `game` as a name.

    A game that runs in another process may be written as a TOML table, which this converts.
    """
    return command_table_spec(game) if isinstance(game, dict) else game


class _File(StrictModel):
    """The keys of a ladder file."""

    format: int = FORMAT
    game: Annotated[str, BeforeValidator(_game_name)] = DEFAULT_GAME
    game_folder: str = "."
    cards: str | None = None
    options: dict[str, Any] | str = Field(default_factory=dict)
    boards: list[Any] | None = Field(default=None, min_length=1)
    games: WholeNumber = Field(default=50, ge=1, le=MAX_GAMES)
    seed: WholeNumber = Field(default=42, ge=0, le=MAX_SEED)
    opening_plies: WholeNumber = Field(default=2, ge=0, le=MAX_PLIES)
    forfeit: bool = False
    move_cap: WholeNumber = Field(default=MAX_PLIES, ge=1, le=MAX_PLIES)
    until_decided: bool | None = None
    max_games: WholeNumber | None = Field(default=None, ge=1, le=MAX_GAMES)
    starts: str | None = Field(default=None, min_length=1)
    anchor: str | None = None
    verdict: Claims = Claims()
    player: list[dict[str, Any]] = Field(default_factory=list)


def read_ladder_file(path: Path) -> _File:
    """Return the keys of the ladder file at `path`, without making its game or its players."""
    data = read_toml(path)
    check_format(data, path, FORMAT)
    return validate(_File, data, path)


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
    """Load a ladder file, or with no `path` the game's shipped ladder, under the given settings.

    An argument that has the name of a key in the file overrides that key. Of the others:

    - `game` is a name, or from Python a game or its class.
    - `players` picks and orders players: names in the file, shipped names, files, or NAME=FILE.
    - `replace` (NAME=FILE) and `replace_players` swap players by name, and add those that are not
      there. Blends of a swapped player follow it.
    - `probes` adds blends of the top two table tiers, at these amounts from 0 to 1.
    - `gauntlet` is a gauntlet's newcomer: one of the players, or anything that `players` takes.
    - `options` sets the game's numbers, as a dict or as the items of `--set`.
    - `allow_stale` lets networks play a game that has changed since they were trained.
    - `base` is the folder to which paths given here are relative.
    - `only_to_read` skips the checks that no player could cheat, for reading saved games.
    """
    # Check the arguments, and record them so that a command can give this ladder again.
    path = path and _ladder_path(path, base)
    given = {
        "game": game if isinstance(game, str) else None,
        "cards": cards and str(cards),
        "boards": boards and list(boards),
        "games": games,
        "seed": seed,
        "opening_plies": opening_plies,
        "forfeit": forfeit,
        "move_cap": move_cap,
        "until_decided": until_decided,
        "max_games": max_games,
        "starts": starts and str(starts),
        "anchor": anchor,
    }
    overrides = {key: value for key, value in given.items() if value is not None}
    validate(_File, overrides, "")
    who_plays: dict[str, Any] = {
        "players": players and list(players),
        "replace": replace and list(replace),
    }
    probe_amounts = None if probes is None else parse_amounts(probes, "--probes", MAX_PLAYERS)
    who_plays |= {"probes": probe_amounts} if probe_amounts else {}
    who_plays |= {} if gauntlet is None else {"gauntlet": gauntlet}
    origin = cast(Arguments, {"path": path and str(path), **who_plays, **overrides})

    # Read the file. With none, the game comes first, since it supplies the shipped ladder.
    game_files: dict[str, Any] = {"cards": base / cards} if cards else {}
    if path is None:
        rules = make_game(game or DEFAULT_GAME, folder=base, **game_files)
        source, data = rules.players_folder / LADDER, shipped_ladder(rules)
    else:
        rules, source, data = None, base / path, read_toml(base / path)
    if "weights" in data and "player" not in data:
        raise InputError(f"{source}: is a table, not a ladder: play it with --players hard,{path}")
    check_format(data, source, FORMAT)
    validate(_File, data, source)
    file = validate(_File, data | overrides, source)
    if games and not max_games and file.max_games:
        # The file's cap is for its own games, and must not stop a command that asks for more.
        file = file.model_copy(update={"max_games": max(file.max_games, games)})

    # Make the game, set its numbers, and admit it on each board.
    if rules is None:
        with prefix_errors("" if game else f"{source}: game"):
            home = base if game else source.parent / file.game_folder
            if file.cards and not cards:
                game_files = {"cards": source.parent / file.cards}
            rules = make_game(game or file.game, folder=home, **game_files)
    if game is not None and not isinstance(game, str) and (reference := rules.reference):
        origin |= _arguments_for(reference, base)
    items = as_items(options) if isinstance(options, Mapping) else options or ()
    # A sheet's numbers are recorded, and not its name, since the designer will go on editing it.
    if numbers := {**rules.tuned, **parse_set_items(rules, items, base)}:
        origin["options"] = as_items(numbers)
    rules = rules.with_numbers(numbers_in_ladder(rules, file.options, source) | numbers)
    with prefix_errors("" if boards else f"{source}: boards"):
        played_boards = _find_boards(rules, file.boards)
    if not only_to_read:
        admit(map(rules.on, played_boards))

    # Make the players.
    if len(file.player) > MAX_PLAYERS or len(players or ()) > MAX_PLAYERS:
        raise InputError(f"{source}: has more than the limit of {MAX_PLAYERS} players")
    replaced = {**(replace_players or {}), **_replacements(replace or (), file, rules, base)}
    roster = Roster(file.player, rules, source.parent, str(source), replaced, allow_stale)
    names = list(dict.fromkeys([*roster.sections, *replaced]))
    if players is not None:
        entrants = _pick_entrants(players, roster, base)
    elif not (entrants := list(map(roster.entrant, names))):
        raise InputError(
            f"{source}: has no players: list them, "
            'each as [[player]] with name = "..."; the `init` command writes a starter'
        )
    if probe_amounts and entrants:
        entrants = with_probes(entrants, probe_amounts)
    newcomer = ""
    if gauntlet is not None:
        with prefix_errors("--gauntlet"):
            entrants, newcomer = _with_newcomer(entrants, gauntlet, roster, base)

    # Put the ladder together, with its start positions and its anchor.
    _check_claims(file.verdict, rules, names, source)
    opening = file.opening_plies
    if "opening_plies" not in file.model_fields_set:
        opening = usual_opening_plies([rules.on(board) for board in played_boards])
    ladder = Ladder(
        rules,
        played_boards,
        tuple(entrants),
        Deal(file.games, file.seed, opening, file.forfeit, move_cap=file.move_cap),
        file.verdict,
        origin,
        has_objects=bool(replace_players),
        listed=tuple(roster.sections),
        max_games=_max_games(file),
        newcomer=newcomer,
    )
    if file.starts:
        plies = file.opening_plies if "opening_plies" in file.model_fields_set else 0
        if plies and opening_plies is None and "starts" not in data:
            warn_once(
                source, "its opening_plies follow each start position: --opening-plies 0 for none"
            )
        starts_file = (base if starts else source.parent) / file.starts
        ladder = dataclasses.replace(ladder, starts=(starts_file, plies))
    if file.anchor is not None:
        # The file's anchor may be a player who was not picked, and then ratings have none.
        candidates = [*ladder.players, *(names if anchor is None else ())]
        with prefix_errors(f"{source}: anchor" if anchor is None else "--anchor"):
            chosen = find_anchor(file.anchor, candidates)
        if chosen.player in ladder.players:
            ladder = dataclasses.replace(ladder, anchor=chosen)

    # Find out now, before any game, whether a player can't play some board, or is stale.
    for on_board in ladder.games:
        for entrant in entrants:
            entrant.player.agent(on_board).close()
    for note in stale_notes(ladder.players, ladder.games):
        warn_once(source if path else Path(rules.name), note)
        if allow_stale is True:  # Commands about this ladder carry the flag only if they need it.
            origin["allow_stale"] = True
    return ladder


def _replacements(items: Sequence[str], file: _File, game: Game, base: Path) -> dict[str, Player]:
    """Load the players that the NAME=FILE items of `--replace` name, and return them by name.

    Paths are relative to `base`. Raise `InputError` for a NAME that looks like a misspelling of one
    in the ladder `file`.
    """
    listed = [section.get("name") for section in file.player]
    players = {}
    for item in items:
        name, target = split_replacement(item, listed)
        if not name or not target:
            raise InputError(f"--replace {item}: write NAME=FILE, such as hard=runs/new/hard.toml")
        # A name that is not in the ladder is added to it, unless it looks like a misspelling.
        near_names = difflib.get_close_matches(name, list(map(str, listed)), cutoff=_MISSPELLING)
        if name not in listed and near_names:
            raise InputError(f"--replace: {unknown('player', name, listed)}")
        is_shipped = target in shipped_names(game)
        players[name] = load_player(target if is_shipped else base / target, game)
    return players


def split_replacement(item: str, players: Iterable[object]) -> tuple[str, str]:
    """Split NAME=FILE into the name and the file.

    A name among `players` may hold an equals sign.
    """
    named = [name for name in map(str, players) if item.startswith(f"{name}=")]
    name = max(named, key=len, default=item.partition("=")[0])
    return name, item[len(name) + 1 :]


def _ladder_path(path: str | Path, base: Path) -> str | Path:
    """Return the path of the shipped ladder that `path` names, or else `path` itself.

    A file of that name in the folder `base` is preferred to a shipped ladder.
    """
    found = [*CHECKPOINTS.glob(f"*/{path}/{LADDER}")] if str(path).isalpha() else []
    return found[0] if found and not (base / path).is_file() else path


def _max_games(file: _File) -> int | None:
    """Return the most games to which an undecided matchup is extended, or None if none is.

    A file that has `max_games` and no `until_decided` is taken to ask for extension.
    """
    if not (file.max_games if file.until_decided is None else file.until_decided):
        return None
    if file.max_games and file.max_games < file.games:
        raise InputError(
            f"max_games ({file.max_games}) is below games ({file.games}): raise it, or leave it out"
        )
    return file.max_games or default_max_games(file.games)


def _arguments_for(reference: GameReference, base: Path) -> Arguments:
    """Return the `load_ladder` arguments that find the game `reference`, with paths from `base`."""
    cards = {name: relative_path(path, base) for name, path in reference.files.items()}
    return cast(Arguments, {"game": name_from(reference, base), **cards})


def _find_boards(game: Game, wanted: Sequence[Any] | None) -> tuple[Board, ...]:
    """Return the `wanted` boards, or the game's default ones. Raise `InputError` at a repeat."""
    boards = tuple(map(game.find_board, board_list(wanted or game.default_boards, game.boards)))
    for board in boards:
        if boards.count(board) > 1:
            raise InputError(f"board {board} is listed twice: keep one")
    return boards


def _pick_entrants(items: Sequence[str], roster: Roster, base: Path) -> list[Entrant]:
    """Return the players that the items of `--players` name, in their order.

    Files named here are relative to `base`, and not to the ladder file. A file's player takes the
    file's name, with its folder's in front if that would clash.
    """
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


def _with_newcomer(
    field: list[Entrant], item: str, roster: Roster, base: Path
) -> tuple[list[Entrant], str]:
    """Return a gauntlet's players and the newcomer's name.

    `item` names one of the players in `field`, or is loaded as an item of `--players` would be,
    from the folder `base`, and listed after them.
    """
    names = [entrant.name for entrant in field]
    if item in names:
        if len(names) < 2:
            raise InputError(f"{item} has nobody to play: add players to the ladder")
        return field, item
    (new,) = _pick_entrants([item], roster, base)
    name = new.name
    while name in names:
        name = f"new-{name}"
    return [*field, dataclasses.replace(new, name=name, probe=True)], name


def _check_claims(claims: Claims, game: Game, names: Sequence[str], source: Path) -> None:
    """Raise `InputError` if the [verdict] section names a board, step or tier that is not there.

    A step is a number from 1, or one of the players' `names`. `source` is the ladder file.
    """
    with prefix_errors(f"{source}: verdict: believable"):
        for board in claims.believable.boards or ():
            game.find_board(board)
        for tier in (*(claims.believable.tiers or ()), *claims.believable.misses):
            if tier not in names:
                raise InputError(unknown("tier", tier, names))
    for scope in (claims, *claims.scopes().values()):
        with prefix_errors(f"{source}: verdict"):
            for board in scope.boards or ():
                game.find_board(board)
            for step in scope.steps or ():
                if step not in names and step not in range(1, len(names)):
                    raise InputError(unknown("step", step, [*range(1, len(names)), *names[1:]]))
