"""The `convert` command's work: rewriting a weights table or a card list in another file format."""

from collections.abc import Mapping
from pathlib import Path

from ..envs.core import FileOption, InputError
from ..envs.io import SUFFIXES, NoHeader, write_output
from ..envs.registry import BUILT_IN, DEFAULT_GAME, built_in, make_game
from .shipped import game_of_table, load_player
from .tables import load_table, require_table, table_bytes


def convert(source: str, target: Path, game_name: str | None = None, force: bool = False) -> str:
    """Write `source` to `target`, in the format of its suffix, and return what it held.

    `source` is a file, the name of a shipped table, or the name of a list that a built-in game
    ships, such as "cards". `game_name` is the table's game, if the table does not say. An existing
    `target` is replaced only with `force`. The result is a phrase such as "84 cards".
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
    """Write the list in `path`, such as cards, to `target`, and return a phrase like "84 cards".

    `options` are the kinds of list that games read from files, by name, and the first that can read
    `path` is used. `failures` says why the file is not a table, and begins the error if none can.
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
