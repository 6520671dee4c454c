"""One player against a field of others."""

from collections.abc import Iterable, Mapping

from ..play import CellTerm, Pair
from ..presentation.wording import listed
from ..stats import Estimate

FIELD = "field"


def field_terms(player: str, others: Iterable[str], sign: int = 1) -> list[CellTerm]:
    """An opening's wins less its losses over both seats. They run from -2 to 2 an opponent."""
    return [
        term
        for other in others
        for term in ((sign, "result", player, other), (-sign, "result", other, player))
    ]


def gauntlet_sums(newcomer: str, players: Iterable[str]) -> dict[str, list[CellTerm]]:
    return {FIELD: field_terms(newcomer, (name for name in players if name != newcomer))}


def gauntlet_cells(newcomer: str, players: Iterable[str]) -> list[Pair]:
    return [term[2:] for term in gauntlet_sums(newcomer, players)[FIELD]]


def place_among(shares: Mapping[str, Estimate]) -> str:
    """Where a player stands, from its share against each tier, weakest first."""
    level = [name for name, share in shares.items() if share.low <= 0.5 <= share.high]
    below = [name for name, share in shares.items() if share.low > 0.5]
    above = [name for name, share in shares.items() if share.high < 0.5]
    order = list(shares)
    if below and above and order.index(above[0]) < order.index(below[-1]):
        return f"out of order: above {below[-1]}, yet below {above[0]}"
    if level:
        return f"level with {listed(level)}"
    return ", ".join(
        [*(f"above {name}" for name in below[-1:]), *(f"below {name}" for name in above[:1])]
    )
