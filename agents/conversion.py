"""The `convert` command's work: rewriting a weights table or a card list in another file format."""

from collections.abc import Mapping
from pathlib import Path

from ..envs.core import FileOption, InputError
from ..envs.io import SUFFIXES, NoHeader, write_output
from ..envs.registry import BUILT_IN, DEFAULT_GAME, built_in, make_game
from .shipped import game_of_table, load_player
from .tables import load_table, require_table, table_bytes


def convert(source: str, target: Path, game_name: str | None = None, force: bool = False) -> str:
    """Rewrite `source` in the format that the suffix of `target` names, and say what it held.

    `source` is a file, or the name of a shipped table or of a game's file option, such as "cards".
    The result is a phrase for the user, such as "84 cards".
    """
    if target.suffix.lower() not in (".toml", *SUFFIXES):
        raise InputError(f"{target}: end the name in .toml, .csv, .tsv or .xlsx")
    if target.exists() and not force:
        raise InputError(f"{target}: is already there; add --force to replace it")
    options = {k: option for name in BUILT_IN for k, option in built_in(name).file_options.items()}
    path = options[source].shipped if source in options else Path(source)
    game = make_game(game_name) if game_name else None
    if not path.suffix:
        game = game or make_game(DEFAULT_GAME)
        table = require_table(load_player(source, game), source)
    else:
        try:
            game = game or game_of_table(path)
            table = load_table(path, game)
        except NoHeader as error:
            return _convert_option(path, target, options, f"not a table ({error})")
    table.check(game)
    write_output(target, table_bytes(table, target, game))
    return f"a table for {game.name}"


def _convert_option(
    path: Path, target: Path, options: Mapping[str, FileOption], failures: str
) -> str:
    """Convert `path` as the first of the games' file options that can read it, and say what it
    held.

    `failures` says why the file is not a table. It begins the error if no option fits either.
    """
    for name, option in options.items():
        try:
            items = option.load(path)
        except NoHeader as error:
            failures += f", and not a list of {name} ({error})"
            continue
        write_output(target, option.to_bytes(items, target))
        return f"{len(items)} {name}"
    raise InputError(failures)
