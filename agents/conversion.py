"""A table or a card list, from one kind of file to another."""

from pathlib import Path

from ..envs.core.errors import InputError
from ..envs.corporate_cards.card_file import cards_bytes, load_cards
from ..envs.corporate_cards.game import SHIPPED_CARDS
from ..envs.io.sheets import SUFFIXES, NoHeader
from ..envs.io.writing import write_file
from ..envs.registry import make_game
from .shipped import load_player, require_table
from .tables.table_file import load_table, save_table


def convert(source: str, target: Path, game: str | None = None, force: bool = False) -> str:
    """`source` is a file, a shipped table's name, or "cards". Returns what was written."""
    if target.suffix.lower() not in (".toml", *SUFFIXES):
        raise InputError(f"{target}: end the name in .toml, .csv, .tsv or .xlsx")
    if target.exists() and not force:
        raise InputError(f"{target}: is already there; add --force to replace it")
    path = SHIPPED_CARDS if source == "cards" else Path(source)
    rules = make_game(game, folder=Path()) if game else None
    if not path.suffix:
        rules = rules or make_game("cell-division")
        table = require_table(load_player(source, rules), source)
    else:
        try:
            table = load_table(path, rules)
        except NoHeader as not_a_table:
            return _convert_cards(path, target, not_a_table)
    if rules is None and table.game is None:
        raise InputError(f"{path}: does not name its game; give one with --game")
    rules = rules or make_game(table.game, folder=path.parent)
    table.check(rules)
    save_table(table, target, rules)
    return f"a table for {rules.name}"


def _convert_cards(path: Path, target: Path, not_a_table: NoHeader) -> str:
    try:
        cards = load_cards(path)
    except NoHeader as not_cards:
        raise InputError(
            f"not a table ({not_a_table}), and not a card list ({not_cards})"
        ) from None
    write_file(target, cards_bytes(cards, target))
    return f"{len(cards)} cards"
