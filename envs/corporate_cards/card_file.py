"""Card lists as spreadsheets. docs/reference/corporate-cards.md has the columns and the verbs."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from ..core import MAX_NAME, InputError, placed, unknown
from ..io import (
    MINUS,
    TOTALS,
    NearHeading,
    Row,
    Value,
    fold,
    name_ignored,
    read_sheet,
    refuse_slips,
    sheet_bytes,
)
from .cards import (
    COMPANY,
    KINDS,
    NOTHING,
    OFFENSE,
    POOLS,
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

COLUMNS = (
    "name", "type", "pool", "effect", "cost", "minimum", "sustain", "upkeep", "exposure", "copies",
    "note",
)  # fmt: skip
FORMAT = 1
MAX_AMOUNT = 99
MAX_CARDS = 10_000

_SPELLINGS = {
    "card": "name", "card_name": "name", "kind": "type", "card_type": "type", "effects": "effect",
    "costs": "cost", "minimum_holding": "minimum", "min": "minimum", "notes": "note",
    "count": "copies", "quantity": "copies", "qty": "copies",
}  # fmt: skip
_AMOUNTS = {
    "sustain": "sustain", "upkeep": "upkeep", "maintenance": "upkeep", "minimum": "minimum",
    "exposure": "exposure", "cost": "cost", "price": "cost",
}  # fmt: skip
"""Words that give a heading away wherever they stand in it. The first wins: "upkeep cost"."""
_PHRASES = {
    "minimum": r"min_(holdings?|tokens?|to_play|required|req)",
    "copies": r"((number|num|no|nr)_(of_)?|card_|deck_)copies|copies_(in|per)_(the_)?deck",
}
_KINDS = {kind: kind for kind in KINDS} | {"offence": "offense", "defence": "defense"}
_CARD = re.compile(
    rf"\w\W+({'|'.join(_KINDS)})\W+({'|'.join(pool[:3] for pool in POOLS)})\w*\W+"
    rf"({'|'.join(VERBS)})\W*\d",
    re.IGNORECASE,
)
"""A card's name, type, pool and effect in one piece of text."""
_BLANKS = ("", "-", "none", "n/a")
ONLY_ON = {
    "cost": KINDS[:-1],
    "minimum": KINDS[:-1],
    "exposure": KINDS[:-1],
    "sustain": (COMPANY,),
    "upkeep": (UPGRADE, OFFENSE),
}


def load_cards(path: str | Path) -> tuple[Card, ...]:
    """Read a card list from CSV or xlsx."""
    cards: list[Card] = []
    lines: dict[str, int] = {}
    sheet = read_sheet(Path(path), _column, COLUMNS[:4])
    refuse_slips(sheet, lambda text: bool(_CARD.search(text)), COLUMNS)
    for row in sheet.rows:
        if _is_format(row) or _is_total(row):
            continue
        card = _card(row)
        if (first := lines.setdefault(card.name.casefold(), row.line)) != row.line:
            raise row.error(
                "name", f"{card.name!r} is also in row {first}: rename one, or use copies"
            )
        cards.append(card)
    name_ignored(sheet, [*sheet.asides, *(row.line for row in sheet.rows if _is_total(row))])
    with placed(str(path)):
        check_deck(cards)
    return tuple(cards)


def check_deck(cards: Sequence[Card]) -> None:
    public = sum(card.copies for card in cards if card.kind == PUBLIC)
    private = sum(card.copies for card in cards) - public
    if private < 2 * HAND or not public or public + private > MAX_CARDS:
        raise InputError(
            f"has {private} private and {public} public cards, and a game needs at least "
            f"{2 * HAND} and 1, and at most {MAX_CARDS:,} in all: change the rows or their copies"
        )


def card_cells(card: Card) -> list[Value]:
    """Its row, under `COLUMNS`."""
    tokens = map(tokens_text, (card.cost, card.minimum, card.sustain, card.upkeep))
    effects = ", ".join(map(str, card.effects))
    numbers = card.exposure or None, card.copies
    return [card.name, card.kind, POOLS[card.pool], effects, *tokens, *numbers, card.note]


def cards_bytes(cards: Sequence[Card], path: Path) -> bytes:
    """A card list as the kind of spreadsheet that the suffix of `path` asks for."""
    rows: list[Sequence[Value]] = [COLUMNS, *map(card_cells, cards)]
    rows.append(["format", FORMAT, *[None] * (len(COLUMNS) - 2)])
    return sheet_bytes(rows, path, "cards")


def _column(heading: str) -> str | None:
    name = fold(re.sub(r"\(.*\)|[*:]", "", heading))
    name = _SPELLINGS.get(name, name)
    words = re.findall(r"[^\W\d_]+", fold(heading))
    # Brackets hold a remark, unless they make the column another one.
    if name == "cost" and (other := {*words} - {"cost", "to", "of"}) in ({"sustain"}, {"upkeep"}):
        raise ValueError(f"{heading!r} is not the cost to play: head the column {other.pop()!r}")
    if name in ("cost", "minimum", "sustain", "upkeep") and len(words) == 2 and words[1] in POOLS:
        raise ValueError(
            f"{heading!r} names a pool, which only a cell can do: head the column {name!r}, and "
            f"write each amount like '2 {words[1]}'"
        )
    if name in COLUMNS:
        return name
    if difflib.get_close_matches(name, COLUMNS[:-1], 1, 0.75):
        raise ValueError(
            f"{unknown('column', heading, COLUMNS)} A column of your own may start with #"
        )
    for word, column in _AMOUNTS.items():
        if difflib.get_close_matches(word, words, 1, 0.8):
            raise NearHeading(heading, column)
    for column, phrase in _PHRASES.items():
        if re.fullmatch(phrase, "_".join(words)):
            raise NearHeading(heading, column)
    return None


def _is_format(row: Row) -> bool:
    if fold(row.text("name")) != "format" or row.text("effect"):
        return False
    if row.number("type") != FORMAT:
        raise row.error("type", f"this Ladderproof reads format {FORMAT} only: upgrade Ladderproof")
    return True


def _is_total(row: Row) -> bool:
    return fold(row.text("name")) in TOTALS and not row.text("effect")


def _card(row: Row) -> Card:
    name = " ".join(row.text("name").split())
    if not 0 < len(name) <= MAX_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise row.error("name", f"give the card a name of 1 to {MAX_NAME} printable characters")
    kind = _KINDS.get(fold(row.text("type")).rstrip("."))
    if kind is None and not row.text("type"):
        raise row.error("type", "is empty: give the card a type, or start a remark with '# '")
    if kind is None:
        raise row.error("type", unknown("type", row.text("type")[:60], KINDS))
    pool = _pool(row, "pool", row.text("pool"))
    card = Card(
        name,
        kind,
        pool,
        _effects(row, kind),
        cost=_tokens(row, "cost", pool),
        minimum=_tokens(row, "minimum", pool),
        sustain=_tokens(row, "sustain", pool),
        upkeep=_tokens(row, "upkeep", pool),
        exposure=_count(row, "exposure", 0, MAX_EXPOSURE),
        copies=_count(row, "copies", 1, MAX_AMOUNT),
        note=row.text("note"),
    )
    for column, kinds in ONLY_ON.items():
        if kind not in kinds and getattr(card, column) not in (0, NOTHING):
            raise row.error(column, f"means nothing on a card of type {kind}: leave it empty")
    return card


def _text(row: Row, column: str) -> str:
    text = row.text(column).translate(MINUS).casefold()
    return "" if text in _BLANKS else text


def _pool(row: Row, column: str, text: str) -> int:
    """A pool by its name, or by the first three letters or more."""
    word = fold(text).rstrip(".")
    for pool, name in enumerate(POOLS):
        if len(word) >= 3 and name.startswith(word):
            return pool
    raise row.error(column, unknown("pool", text[:60], POOLS))


def _count(row: Row, column: str, default: int, most: int) -> int:
    number = row.number(column) if _text(row, column) else None
    if number is not None and not (0 <= number <= most and number == int(number)):
        raise row.error(column, f"must be a whole number from 0 to {most}, not {number:g}")
    return default if number is None else int(number)


def _terms(row: Row, column: str, example: str) -> list[tuple[list[str], int]]:
    """The words and the one amount of each part of a cell such as "gain 2 economy, block 3"."""
    terms = []
    for part in re.split(r"(?<!\d),|,(?!\d)|[;\n&]|\band\b|(?<=[a-z\d]) \+ ", _text(row, column)):
        if not (part := part.strip(" \t.")):
            continue
        found = re.fullmatch(r"([^\d+\-]*)\+?(\d{1,9})(?:[.,]0{1,2})?([^\d+\-]*)", part)
        if not found or int(found[2]) > MAX_AMOUNT:
            raise row.error(
                column,
                f"can't read {part[:60]!r}: write it like {example!r}, with whole numbers "
                f"from 0 to {MAX_AMOUNT}",
            )
        terms.append((f"{found[1]} {found[3]}".replace(":", " ").split(), int(found[2])))
    return terms


def _tokens(row: Row, column: str, own: int) -> Tokens:
    tokens = list(NOTHING)
    for words, amount in _terms(row, column, "2 economy, 1 influence"):
        tokens[_pool(row, column, " ".join(words)) if words else own] += amount
    return tuple(tokens)


def _effects(row: Row, kind: str) -> tuple[Effect, ...]:
    effects = []
    for words, amount in _terms(row, "effect", "attack 3, gain 2 economy"):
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
        effects.append(Effect(verb, amount, _pool(row, "effect", " ".join(rest)) if rest else None))
    verbs = [effect.verb for effect in effects]
    if kind == OFFENSE and verbs.count("attack") + verbs.count("steal") != 1:
        raise row.error("effect", "an offense needs exactly one attack or steal, as in 'attack 3'")
    if kind == COMPANY and "produce" not in verbs:
        raise row.error("effect", "a company must produce, as in 'produce 2'")
    if not effects:
        raise row.error("effect", "is empty: say what the card does, as in 'gain 2 economy'")
    return tuple(effects)
