"""Tables made from other tables."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from ...envs.core import WEIGHT_SCALE, InputError
from .table import Section, Table, millionths


def blend(start: Table, end: Table, amount: float) -> Table:
    """(1 − amount) × start + amount × end, for weights and temperatures, on every board."""
    if not 0 <= amount <= 1:
        raise InputError(f"a blend's amount must be from 0 to 1, not {amount}")
    part = Fraction(millionths(amount), WEIGHT_SCALE)

    def mix(a: float | None, b: float | None) -> float:
        return round((1 - part) * millionths(a or 0) + part * millionths(b or 0)) / WEIGHT_SCALE

    def section(a: Section, b: Section) -> Section:
        names = {**a.weights, **b.weights}
        weights = {name: mix(a.weights.get(name), b.weights.get(name)) for name in names}
        return Section(weights, mix(a.temperature, b.temperature))

    def on(board: str) -> Table:
        switches = {table.on(board).switch for table in (start, end)} - {None}
        if len(switches) > 1:
            raise InputError(
                f"{start.source} and {end.source} switch to their endgames at different points, "
                "so they can't be blended: give them one switch point"
            )
        opening, endgame = map(section, start.phases(board), end.phases(board))
        table = Table(weights=opening.weights, temperature=opening.temperature)
        return replace(table, switch=switches.pop(), endgame=endgame) if switches else table

    boards = {board: on(board) for board in {**start.boards, **end.boards}}
    source = f"the blend of {start.source} and {end.source}"
    whole = replace(on(""), game=start.game or end.game, boards=boards, source=source)
    return replace(whole, variety=max(start.variety, end.variety))


def l1_norm(weights: Mapping[str, float]) -> float:
    return sum(map(abs, weights.values()))


def rescaled(weights: Mapping[str, float], norm: float) -> dict[str, float]:
    """Weights that pick the same moves, at the L1 norm `norm`, to six decimals.

    Argmax ignores scale but a blend does not: the larger table would drown the other.
    """
    factor = norm / (l1_norm(weights) or 1)
    return {name: round(weight * factor, 6) + 0.0 for name, weight in weights.items()}
