"""One player against a field of others, as a newcomer plays all the rest in a gauntlet.

A cell is a matchup, named by its first player and its second. A `CellTerm` is one cell's figure
with a sign, and a list of them is a sum that is taken over each opening's games.
"""

from collections.abc import Iterable, Mapping

from ...envs.core import DUEL, Seating
from ..play import CellTerm, Pair, cells_of_pair
from ..presentation.wording import listed
from ..stats import Estimate

FIELD = "field"
"""The name under which a gauntlet's results hold the newcomer's total against the field."""


def field_terms(
    player: str, others: Iterable[str], sign: int = 1, seating: Seating = DUEL
) -> list[CellTerm]:
    """Return the terms that add up `player`'s results against all of `others`.

    With two sides, an opponent adds the player's wins less its losses in both seats, from -2 to 2.
    With more, it adds the player's points in every place. With one, it adds the player's points
    less its own. A `sign` of -1 negates the sum.
    """
    return [
        CellTerm(factor, "result", *cell)
        for other in others
        for factor, cell in zip((sign, -sign), cells_of_pair(seating, player, other), strict=False)
    ]


def gauntlet_sums(
    newcomer: str, players: Iterable[str], seating: Seating = DUEL
) -> dict[str, list[CellTerm]]:
    """Return {`FIELD`: the `field_terms` of `newcomer` against the rest of `players`}."""
    others = (name for name in players if name != newcomer)
    return {FIELD: field_terms(newcomer, others, seating=seating)}


def gauntlet_cells(newcomer: str, players: Iterable[str], seating: Seating = DUEL) -> list[Pair]:
    """Return the cells of a gauntlet: the newcomer against each other player, in every seat."""
    terms = gauntlet_sums(newcomer, players, seating)[FIELD]
    return list(dict.fromkeys(term.cell for term in terms))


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
