"""Each number on each card by name, as in `Undercut.attack` and `Undercut.cost.economy`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..core import Tunable
from .card_file import COLUMNS, MAX_AMOUNT, ONLY_ON, card_cells
from .cards import POOLS, Card, Effect
from .rules import MAX_EXPOSURE

_AMOUNTS = ("cost", "minimum", "sustain", "upkeep")


def _effect_names(card: Card) -> Iterator[tuple[str, Effect]]:
    names: list[str] = []
    for effect in card.effects:
        name = f"{card.name}.{effect.verb}" + (
            "" if effect.pool is None else f".{POOLS[effect.pool]}"
        )
        names.append(name)
        yield name if names.count(name) == 1 else f"{name}.{names.count(name)}", effect


def card_tunables(card: Card) -> dict[str, Tunable]:
    found = {name: Tunable(effect.amount, 1, MAX_AMOUNT) for name, effect in _effect_names(card)}
    for column in (column for column in _AMOUNTS if card.kind in ONLY_ON[column]):
        for pool, amount in zip(POOLS, getattr(card, column), strict=True):
            found[f"{card.name}.{column}.{pool}"] = Tunable(amount, 0, max(amount, MAX_AMOUNT))
    if card.kind in ONLY_ON["exposure"]:
        found[f"{card.name}.exposure"] = Tunable(card.exposure, 0, MAX_EXPOSURE)
    return found | {f"{card.name}.copies": Tunable(card.copies, 0, MAX_AMOUNT)}


def retuned(card: Card, tuned: Mapping[str, Any]) -> Card:
    if not any(name.startswith(f"{card.name}.") for name in tuned):
        return card
    fields: dict[str, Any] = {
        column: tuple(
            tuned.get(f"{card.name}.{column}.{pool}", amount)
            for pool, amount in zip(POOLS, getattr(card, column), strict=True)
        )
        for column in _AMOUNTS
    }
    fields |= {n: tuned.get(f"{card.name}.{n}", getattr(card, n)) for n in ("exposure", "copies")}
    effects = [e._replace(amount=tuned.get(name, e.amount)) for name, e in _effect_names(card)]
    return replace(card, effects=tuple(effects), **fields)


def card_fields(card: Card) -> dict[str, str]:
    """Its cells in a card list, but for the name and the note."""
    cells = zip(COLUMNS[1:-1], card_cells(card)[1:-1], strict=True)
    return {f"{card.name}: {column}": str(cell) for column, cell in cells if cell not in (None, "")}
