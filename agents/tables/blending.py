"""Blending two weights tables, and rescaling weights so that a blend is fair to both."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from ...envs.core import WEIGHT_SCALE, InputError
from .table import Section, Table, millionths


def blend(start: Table, end: Table, amount: float) -> Table:
    """Return the table (1 − amount) × start + amount × end.

    Weights and temperatures are both mixed, on every board, and in the opening and the endgame.
    So is the chance of noticing. The rest of the blend's manner is that of the nearer table.
    """
    if not 0 <= amount <= 1:
        raise InputError(f"a blend's amount must be from 0 to 1, not {amount}")
    share = Fraction(millionths(amount), WEIGHT_SCALE)

    def mix(a: float | None, b: float | None) -> float:
        """Return (1 − amount) × a + amount × b, rounded to millionths. None counts as 0."""
        return round((1 - share) * millionths(a or 0) + share * millionths(b or 0)) / WEIGHT_SCALE

    def mix_sections(a: Section, b: Section) -> Section:
        """Return the mix of two sections' weights and temperatures."""
        names = {**a.weights, **b.weights}
        weights = {name: mix(a.weights.get(name), b.weights.get(name)) for name in names}
        return Section(weights, mix(a.temperature, b.temperature))

    def mix_on_board(board: str) -> Table:
        """Return the blend on one board. The board "" gives the tables' defaults."""
        switches = {table.on(board).switch for table in (start, end)} - {None}
        if len(switches) > 1:
            raise InputError(
                f"{start.source} and {end.source} switch to their endgames at different points, "
                "so they can't be blended: give them one switch point"
            )
        opening, endgame = map(mix_sections, start.phases(board), end.phases(board))
        table = Table(weights=opening.weights, temperature=opening.temperature)
        return replace(table, switch=switches.pop(), endgame=endgame) if switches else table

    boards = {board: mix_on_board(board) for board in {**start.boards, **end.boards}}
    source = f"the blend of {start.source} and {end.source}"
    whole = replace(mix_on_board(""), game=start.game or end.game, boards=boards, source=source)
    nearer = (start if amount < 0.5 else end).manner
    manner = replace(nearer, noticing=mix(start.manner.noticing, end.manner.noticing))
    return replace(whole, variety=max(start.variety, end.variety), manner=manner)


def l1_norm(weights: Mapping[str, float]) -> float:
    """Return the sum of the weights' absolute values."""
    return sum(map(abs, weights.values()))


def rescaled(weights: Mapping[str, float], norm: float) -> dict[str, float]:
    """Return the weights scaled to the L1 norm `norm`, to six decimals.

    The best move ignores scale, but a blend does not: the larger table would drown the other.
    """
    factor = norm / (l1_norm(weights) or 1)
    return {name: round(weight * factor, 6) + 0.0 for name, weight in weights.items()}
