"""Names each number on a card, as in `Undercut.cost.economy`, so that a designer can tune it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..core import Tunable
from .card_file import COLUMNS, KINDS_WITH_COLUMN, MAX_AMOUNT, TOKEN_COLUMNS, card_cells
from .cards import POOLS, Card, Effect
from .rules import MAX_EXPOSURE


def _named_effects(card: Card) -> Iterator[tuple[str, Effect]]:
    """Yield `(name, effect)` for each of a card's effects, with a name like `Card.gain.economy`.

    A name that repeats gets .2, .3 and so on.
    """
    names: list[str] = []
    for effect in card.effects:
        pool = "" if effect.pool is None else f".{POOLS[effect.pool]}"
        name = f"{card.name}.{effect.verb}{pool}"
        names.append(name)
        yield name if names.count(name) == 1 else f"{name}.{names.count(name)}", effect


def card_tunables(card: Card) -> dict[str, Tunable]:
    """Return every number of a card that a designer may set, by name."""
    found = {name: Tunable(effect.amount, 1, MAX_AMOUNT) for name, effect in _named_effects(card)}
    for column in (column for column in TOKEN_COLUMNS if card.kind in KINDS_WITH_COLUMN[column]):
        for pool, amount in zip(POOLS, getattr(card, column), strict=True):
            found[f"{card.name}.{column}.{pool}"] = Tunable(amount, 0, max(amount, MAX_AMOUNT))
    if card.kind in KINDS_WITH_COLUMN["exposure"]:
        found[f"{card.name}.exposure"] = Tunable(card.exposure, 0, MAX_EXPOSURE)
    return found | {f"{card.name}.copies": Tunable(card.copies, 0, MAX_AMOUNT)}


def retuned(card: Card, tuned: Mapping[str, Any]) -> Card:
    """Return the card with new values for some of its numbers.

    `tuned` maps names from `card_tunables` to values. Names that are not this card's are ignored.
    """
    if not any(name.startswith(f"{card.name}.") for name in tuned):
        return card
    fields: dict[str, Any] = {
        column: tuple(
            tuned.get(f"{card.name}.{column}.{pool}", amount)
            for pool, amount in zip(POOLS, getattr(card, column), strict=True)
        )
        for column in TOKEN_COLUMNS
    }
    fields |= {n: tuned.get(f"{card.name}.{n}", getattr(card, n)) for n in ("exposure", "copies")}
    effects = [e._replace(amount=tuned.get(name, e.amount)) for name, e in _named_effects(card)]
    return replace(card, effects=tuple(effects), **fields)


def card_fields(card: Card) -> dict[str, str]:
    """Return a card's spreadsheet cells as text, under keys such as "Undercut: cost".

    The name, the note and empty cells are left out.
    """
    return {
        f"{card.name}: {column}": str(cell)
        for column, cell in zip(COLUMNS, card_cells(card), strict=True)
        if column not in ("name", "note") and cell not in (None, "")
    }
