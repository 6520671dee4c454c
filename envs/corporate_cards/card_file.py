"""Reads and writes card lists as spreadsheets. docs/reference/games.md has the format.

A player keeps tokens in four *pools*, such as economy. A card's *kind* is in its "type" column.
"""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from ..core import MAX_NAME, InputError, prefix_errors, unknown
from ..io import (
    MINUS,
    TOTALS,
    NearHeading,
    Row,
    Value,
    normalize_name,
    read_sheet,
    refuse_typing_mistakes,
    sheet_bytes,
    warn_of_ignored,
)
from .cards import (
    COMPANY,
    KINDS,
    NO_TOKENS,
    OFFENSE,
    POOLS,
    PRIVATE_KINDS,
    PUBLIC,
    UPGRADE,
    VERBS,
    VERBS_WITH_POOL,
    Card,
    Effect,
    Tokens,
    tokens_text,
)
from .rules import HAND, MAX_EXPOSURE

_REQUIRED_COLUMNS = ("name", "type", "pool", "effect")
TOKEN_COLUMNS = ("cost", "minimum", "sustain", "upkeep")
_RULE_COLUMNS = (*_REQUIRED_COLUMNS, *TOKEN_COLUMNS, "exposure", "copies")
COLUMNS = (*_RULE_COLUMNS, "note")
FORMAT = 1
MAX_AMOUNT = 99
MAX_CARDS = 10_000

_OTHER_HEADINGS = {
    "card": "name",
    "card_name": "name",
    "kind": "type",
    "card_type": "type",
    "effects": "effect",
    "costs": "cost",
    "minimum_holding": "minimum",
    "min": "minimum",
    "notes": "note",
    "count": "copies",
    "quantity": "copies",
    "qty": "copies",
}
_TELLTALE_WORDS = {
    "sustain": "sustain",
    "upkeep": "upkeep",
    "maintenance": "upkeep",
    "minimum": "minimum",
    "exposure": "exposure",
    "cost": "cost",
    "price": "cost",
}
"""A heading with one of these words looks meant for a column. The first wins in "upkeep cost"."""
_TELLTALE_PHRASES = {
    "minimum": r"min_(holdings?|tokens?|to_play|required|req)",
    "copies": r"((number|num|no|nr)_(of_)?|card_|deck_)copies|copies_(in|per)_(the_)?deck",
}
_KIND_SPELLINGS = {kind: kind for kind in KINDS} | {"offence": "offense", "defence": "defense"}
_WHOLE_CARD = re.compile(
    rf"\w\W+({'|'.join(_KIND_SPELLINGS)})\W+({'|'.join(pool[:3] for pool in POOLS)})\w*\W+"
    rf"({'|'.join(VERBS)})\W*\d",
    re.IGNORECASE,
)
"""This matches a card's name, type, pool and effect in one piece of text."""
_BLANKS = ("", "-", "none", "n/a")
KINDS_WITH_COLUMN = {
    "cost": PRIVATE_KINDS,
    "minimum": PRIVATE_KINDS,
    "exposure": PRIVATE_KINDS,
    "sustain": (COMPANY,),
    "upkeep": (UPGRADE, OFFENSE),
}
"""Each of these columns may be filled in only on these kinds of card."""
_MISSPELT_HEADING, _MISSPELT_WORD = 0.75, 0.8
"""A heading, or a word in one, that is this similar to ours is taken for a misspelling of it."""
_SHORTEST_POOL_NAME = 3


def load_cards(path: str | Path) -> tuple[Card, ...]:
    """Read a card list from CSV or xlsx, or raise an `InputError` that names the cell at fault.

    This warns of any columns and rows that it ignores.
    """
    cards: list[Card] = []
    lines: dict[str, int] = {}
    sheet = read_sheet(Path(path), _column_name, _REQUIRED_COLUMNS)
    refuse_typing_mistakes(sheet, lambda text: bool(_WHOLE_CARD.search(text)), COLUMNS)
    for row in sheet.rows:
        if _is_format_row(row) or _is_total_row(row):
            continue
        card = _read_card(row)
        if (first := lines.setdefault(card.name.casefold(), row.line)) != row.line:
            raise row.error(
                "name", f"{card.name!r} is also in row {first}: rename one, or use copies"
            )
        cards.append(card)
    warn_of_ignored(
        sheet, [*sheet.remarks, *(row.line for row in sheet.rows if _is_total_row(row))]
    )
    with prefix_errors(str(path)):
        check_deck(cards)
    return tuple(cards)


def check_deck(cards: Sequence[Card]) -> None:
    """Raise `InputError` if there are too few cards to deal a game, or too many."""
    public = sum(card.copies for card in cards if card.kind == PUBLIC)
    private = sum(card.copies for card in cards) - public
    if private < 2 * HAND or not public or public + private > MAX_CARDS:
        raise InputError(
            f"has {private} private and {public} public cards, and a game needs at least "
            f"{2 * HAND} and 1, and at most {MAX_CARDS:,} in all: change the rows or their copies"
        )


def card_cells(card: Card) -> list[Value]:
    """Return a card's row of a card list, in the order of `COLUMNS`."""
    tokens = map(tokens_text, (card.cost, card.minimum, card.sustain, card.upkeep))
    effects = ", ".join(map(str, card.effects))
    numbers = card.exposure or None, card.copies
    return [card.name, card.kind, POOLS[card.pool], effects, *tokens, *numbers, card.note]


def cards_bytes(cards: Sequence[Card], path: Path) -> bytes:
    """Return a card list as the bytes of a CSV or xlsx file, by the suffix of `path`.

    Nothing is written to `path`.
    """
    rows: list[Sequence[Value]] = [COLUMNS, *map(card_cells, cards)]
    rows.append(["format", FORMAT, *[None] * (len(COLUMNS) - 2)])
    return sheet_bytes(rows, path, "cards")


def _column_name(heading: str) -> str | None:
    """Return our name for the column under a heading, or None if it is the designer's own.

    Raise ValueError for a heading that is a mistake, and `NearHeading` for one that may be.
    """
    name = normalize_name(re.sub(r"\(.*\)|[*:]", "", heading))
    name = _OTHER_HEADINGS.get(name, name)
    words = re.findall(r"[^\W\d_]+", normalize_name(heading))
    # Brackets hold a remark, unless they make the column another one.
    if name == "cost" and (other := {*words} - {"cost", "to", "of"}) in ({"sustain"}, {"upkeep"}):
        raise ValueError(f"{heading!r} is not the cost to play: head the column {other.pop()!r}")
    if name in TOKEN_COLUMNS and len(words) == 2 and words[1] in POOLS:
        raise ValueError(
            f"{heading!r} names a pool, which only a cell can do: head the column {name!r}, and "
            f"write each amount like '2 {words[1]}'"
        )
    if name in COLUMNS:
        return name
    if difflib.get_close_matches(name, _RULE_COLUMNS, n=1, cutoff=_MISSPELT_HEADING):
        raise ValueError(
            f"{unknown('column', heading, COLUMNS)} A column of your own may start with #"
        )
    for word, column in _TELLTALE_WORDS.items():
        if difflib.get_close_matches(word, words, n=1, cutoff=_MISSPELT_WORD):
            raise NearHeading(heading, column)
    for column, phrase in _TELLTALE_PHRASES.items():
        if re.fullmatch(phrase, "_".join(words)):
            raise NearHeading(heading, column)
    return None


def _is_format_row(row: Row) -> bool:
    """Return whether a row gives the file's format number. Raise if the format is not ours."""
    if normalize_name(row.text("name")) != "format" or row.text("effect"):
        return False
    if row.number("type") != FORMAT:
        raise row.error("type", f"this Ladderproof reads format {FORMAT} only: upgrade Ladderproof")
    return True


def _is_total_row(row: Row) -> bool:
    """Return whether a row is the designer's sum of the rows above it."""
    return normalize_name(row.text("name")) in TOTALS and not row.text("effect")


def _read_card(row: Row) -> Card:
    """Return the card in a row, or raise `InputError` for the first cell that is wrong."""
    name = " ".join(row.text("name").split())
    if not 0 < len(name) <= MAX_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise row.error("name", f"give the card a name of 1 to {MAX_NAME} printable characters")
    kind = _KIND_SPELLINGS.get(normalize_name(row.text("type")).rstrip("."))
    if kind is None and not row.text("type"):
        raise row.error("type", "is empty: give the card a type, or start a remark with '# '")
    if kind is None:
        raise row.error("type", unknown("type", row.text("type")[:60], KINDS))
    pool = _parse_pool(row, "pool", row.text("pool"))
    card = Card(
        name,
        kind,
        pool,
        _read_effects(row, kind),
        cost=_read_tokens(row, "cost", pool),
        minimum=_read_tokens(row, "minimum", pool),
        sustain=_read_tokens(row, "sustain", pool),
        upkeep=_read_tokens(row, "upkeep", pool),
        exposure=_read_count(row, "exposure", 0, MAX_EXPOSURE),
        copies=_read_count(row, "copies", 1, MAX_AMOUNT),
        note=row.text("note"),
    )
    for column, kinds in KINDS_WITH_COLUMN.items():
        if kind not in kinds and getattr(card, column) not in (0, NO_TOKENS):
            raise row.error(column, f"means nothing on a card of type {kind}: leave it empty")
    return card


def _plain_cell(row: Row, column: str) -> str:
    """Return a cell's text in lower case, or "" if it says that it is blank, as "n/a" does."""
    text = row.text(column).translate(MINUS).casefold()
    return "" if text in _BLANKS else text


def _parse_pool(row: Row, column: str, text: str) -> int:
    """Return the index of the pool that `text` names, by at least its first three letters.

    If it names none, raise an `InputError` for the cell at `row` and `column`, where it stands.
    """
    word = normalize_name(text).rstrip(".")
    for pool, name in enumerate(POOLS):
        if len(word) >= _SHORTEST_POOL_NAME and name.startswith(word):
            return pool
    raise row.error(column, unknown("pool", text[:60], POOLS))


def _read_count(row: Row, column: str, default: int, most: int) -> int:
    """Return the whole number from 0 to `most` in a cell, or `default` if the cell is blank."""
    number = row.number(column) if _plain_cell(row, column) else None
    if number is not None and not (0 <= number <= most and number == int(number)):
        raise row.error(column, f"must be a whole number from 0 to {most}, not {number:g}")
    return default if number is None else int(number)


def _read_terms(row: Row, column: str, example: str) -> list[tuple[list[str], int]]:
    """Return the words and the one amount of each part of a cell like "gain 2 economy, block 3".

    An error's message shows `example` as the way to write the cell.
    """
    terms = []
    for part in re.split(
        r"(?<!\d),|,(?!\d)|[;\n&]|\band\b|(?<=[a-z\d]) \+ ", _plain_cell(row, column)
    ):
        if not (part := part.strip(" \t.")):
            continue
        found = re.fullmatch(
            r"(?P<before>[^\d+\-]*)\+?(?P<amount>\d{1,9})(?:[.,]0{1,2})?(?P<after>[^\d+\-]*)", part
        )
        if not found or int(found["amount"]) > MAX_AMOUNT:
            raise row.error(
                column,
                f"can't read {part[:60]!r}: write it like {example!r}, with whole numbers "
                f"from 0 to {MAX_AMOUNT}",
            )
        words = f"{found['before']} {found['after']}".replace(":", " ").split()
        terms.append((words, int(found["amount"])))
    return terms


def _read_tokens(row: Row, column: str, default_pool: int) -> Tokens:
    """Return the tokens in a cell such as "2 economy, 1". A bare amount is of `default_pool`."""
    tokens = list(NO_TOKENS)
    for words, amount in _read_terms(row, column, "2 economy, 1 influence"):
        tokens[_parse_pool(row, column, " ".join(words)) if words else default_pool] += amount
    return tuple(tokens)


def _read_effects(row: Row, kind: str) -> tuple[Effect, ...]:
    """Return the effects in a row, or raise `InputError` if they don't suit this kind of card."""
    effects = []
    for words, amount in _read_terms(row, "effect", "attack 3, gain 2 economy"):
        verb, *rest = words or [""]
        if verb not in VERBS:
            raise row.error("effect", unknown("verb", verb[:60], VERBS))
        if kind not in VERBS[verb]:
            fitting = ", ".join(each for each, kinds in VERBS.items() if kind in kinds)
            raise row.error("effect", f"a card of type {kind} can't {verb}: use {fitting}")
        if rest and verb not in VERBS_WITH_POOL:
            raise row.error("effect", f"{verb} takes only an amount: write '{verb} {amount}'")
        if not amount:
            raise row.error("effect", f"'{verb} 0' does nothing: raise it or remove it")
        effects.append(
            Effect(verb, amount, _parse_pool(row, "effect", " ".join(rest)) if rest else None)
        )
    verbs = [effect.verb for effect in effects]
    if kind == OFFENSE and verbs.count("attack") + verbs.count("steal") != 1:
        raise row.error("effect", "an offense needs exactly one attack or steal, as in 'attack 3'")
    if kind == COMPANY and "produce" not in verbs:
        raise row.error("effect", "a company must produce, as in 'produce 2'")
    if not effects:
        raise row.error("effect", "is empty: say what the card does, as in 'gain 2 economy'")
    return tuple(effects)
