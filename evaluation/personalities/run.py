"""The work of `ladderproof personality`: making one, adding it to a ladder file, and its report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from ...envs.core import MAX_PLAYERS, InputError, relative_path, unknown
from ...envs.io import OutputFolder, read_toml_to_edit
from ..ladders import Ladder, command_line
from ..ladders.roster import checked_name
from ..running import Arena
from .making import Made, Wish, make_personality
from .personality_file import PERSONALITY_FILE, BoardRecord, Personality

REPORT = "report.html"


def check_wish(wish: Wish, ladder: Ladder) -> None:
    """Raise `InputError` unless the wish has a style, a tier of the ladder and a free name."""
    if not (wish.more or wish.less):
        raise InputError("name its style with --more or --less, and a feature, metric or move")
    for trait in {*wish.more} & {*wish.less}:
        raise InputError(f"{trait!r} is in both --more and --less: keep one")
    if wish.like not in ladder.tiers:
        raise InputError(f"--like: {unknown('tier', wish.like, ladder.tiers)}")
    if wish.name != checked_name(wish.name):
        raise InputError(f"{wish.name!r} begins or ends with a space: remove that")
    if wish.name not in ladder.personalities:
        if wish.name.casefold() in map(str.casefold, ladder.players):
            raise InputError(f"the ladder already has a player {wish.name}: choose another name")
        if len(ladder.players) >= MAX_PLAYERS:
            raise InputError(f"a ladder has at most {MAX_PLAYERS} players: remove one first")


def add_personality(wish: Wish, ladder: Ladder, path: Path, arena: Arena, out: Path) -> Personality:
    """Make a personality, and report on it in the folder `out`.

    If it is what was asked for, it is written into the file `path`, which `ladder` was loaded from.
    """
    boards = [make_personality(wish, ladder, game, arena) for game in ladder.games]
    command = command_line(
        "personality",
        wish.name,
        ladder=path,
        like=wish.like,
        more=tuple(wish.more),
        less=tuple(wish.less),
        until=wish.until,
        games=wish.games,
        seed=ladder.deal.seed,
    )
    personality = Personality(
        game=ladder.game.name,
        name=wish.name,
        like=wish.like,
        games=wish.games,
        boards=[BoardRecord.of(made, wish) for made in boards],
        command=command,
        export_command=command_line("export", ladder=path, out=path.with_name("export")),
    )
    files = {REPORT: personality.html(), PERSONALITY_FILE: personality.file_text()}
    with OutputFolder(out, "personality", history=True).locked() as folder:
        folder.write(files, kind="personality")
    if not personality.shortfalls:
        _write_section(path, wish.name, _section(wish.name, boards, path.parent), command)
    return personality


def _section(name: str, boards: Sequence[Made], folder: Path) -> dict[str, Any]:
    """Return the personality's [[player]] section, for a ladder file in `folder`."""
    by_board = {}
    for made in boards:
        file, settings = made.player.own_file()
        keys = {"network": relative_path(file, folder), **settings, **made.player.habit_keys()}
        by_board[str(made.game.board)] = keys
    _, usual = by_board.popitem()
    return {"name": name, "probe": True, **usual} | ({"board": by_board} if by_board else {})


def _write_section(path: Path, name: str, section: dict[str, Any], command: str) -> None:
    """Put the `section` that `command` made into a ladder file, in place of any of this `name`.

    The file as it was is kept in an `earlier-N` folder.
    """
    document, table = read_toml_to_edit(path), tomlkit.table()
    table.add(tomlkit.comment(f"Made by: {' '.join(command.splitlines())}"))
    table.update(section)
    players = document["player"]
    for index in reversed(range(len(players))):
        if str(players[index]["name"]).strip() == name:
            del players[index]
    players.append(table if isinstance(players, AoT) else section)
    OutputFolder(path.parent).write({path.name: tomlkit.dumps(document)})
