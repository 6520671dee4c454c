"""A table, or a file of a game's own such as a card list, from one kind of file to another."""

from collections.abc import Mapping
from pathlib import Path

from ..envs.core import FileOption, InputError
from ..envs.io import SUFFIXES, NoHeader, write_output
from ..envs.registry import BUILT_IN, DEFAULT_GAME, built_in, make_game
from .shipped import game_of_table, load_player
from .tables import load_table, require_table, table_bytes


def convert(source: str, target: Path, game_name: str | None = None, force: bool = False) -> str:
    """`source` is a file, or the name of a shipped table or option. Returns what was written."""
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


def _convert_option(path: Path, target: Path, options: Mapping[str, FileOption], tried: str) -> str:
    for name, option in options.items():
        try:
            items = option.load(path)
        except NoHeader as error:
            tried += f", and not a list of {name} ({error})"
            continue
        write_output(target, option.to_bytes(items, target))
        return f"{len(items)} {name}"
    raise InputError(tried)
