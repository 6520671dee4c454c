"""One player against a field of others, as in a gauntlet."""

from collections.abc import Iterable, Mapping

from ..play import CellTerm, Pair
from ..presentation.wording import listed
from ..stats import Estimate

FIELD = "field"
"""The name under which a gauntlet's results hold the newcomer's total against the field."""


def field_terms(player: str, others: Iterable[str], sign: int = 1) -> list[CellTerm]:
    """Return the sum of cells that is `player`'s wins less its losses against all of `others`.

    In one opening it runs from -2 to 2 for each opponent. A `sign` of -1 negates it.
    """
    return [
        term
        for other in others
        for term in (
            CellTerm(sign, "result", player, other),
            CellTerm(-sign, "result", other, player),
        )
    ]


def gauntlet_sums(newcomer: str, players: Iterable[str]) -> dict[str, list[CellTerm]]:
    """Return the one sum that a gauntlet adds up: the newcomer against all other `players`."""
    return {FIELD: field_terms(newcomer, (name for name in players if name != newcomer))}


def gauntlet_cells(newcomer: str, players: Iterable[str]) -> list[Pair]:
    """Return the cells of a gauntlet: the newcomer against each other player, in both seats."""
    return [term.cell for term in gauntlet_sums(newcomer, players)[FIELD]]


def place_among(shares: Mapping[str, Estimate]) -> str:
    """Say where a player stands, as in "above easy, below hard".

    `shares` holds the player's share against each tier, weakest first.
    """
    level = [name for name, share in shares.items() if share.low <= 0.5 <= share.high]
    weaker = [name for name, share in shares.items() if share.low > 0.5]
    stronger = [name for name, share in shares.items() if share.high < 0.5]
    order = list(shares)
    if weaker and stronger and order.index(stronger[0]) < order.index(weaker[-1]):
        return f"out of order: above {weaker[-1]}, yet below {stronger[0]}"
    if level:
        return f"level with {listed(level)}"
    return ", ".join(
        [*(f"above {name}" for name in weaker[-1:]), *(f"below {name}" for name in stronger[:1])]
    )
