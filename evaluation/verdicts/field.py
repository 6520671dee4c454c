"""One player against a field of others, as a newcomer plays all the rest in a gauntlet.

A cell is a matchup, named by its first mover and its second. A `CellTerm` is one cell's figure with
a sign, and a list of them is a sum that is taken over each opening's games.
"""

from collections.abc import Iterable, Mapping

from ..play import CellTerm, Pair
from ..presentation.wording import listed
from ..stats import Estimate

FIELD = "field"
"""The name under which a gauntlet's results hold the newcomer's total against the field."""


def field_terms(player: str, others: Iterable[str], sign: int = 1) -> list[CellTerm]:
    """Return the terms that add up to `player`'s wins less its losses against all of `others`.

    Each opening is played in both seats, so an opponent adds from -2 to 2. A `sign` of -1 negates
    the sum.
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
    """Return {`FIELD`: the `field_terms` of `newcomer` against the rest of `players`}."""
    return {FIELD: field_terms(newcomer, (name for name in players if name != newcomer))}


def gauntlet_cells(newcomer: str, players: Iterable[str]) -> list[Pair]:
    """Return the cells of a gauntlet: the newcomer against each other player, in both seats."""
    return [term.cell for term in gauntlet_sums(newcomer, players)[FIELD]]


def place_among(shares: Mapping[str, Estimate]) -> str:
    """Return where a player stands among the tiers, as in "above easy, below hard".

    `shares` has its win rate, with draws as half, against each tier by name, weakest first.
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
