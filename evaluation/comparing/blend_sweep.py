"""Blends between two tables, each played against both ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import logit

from ...agents.tables import blend, require_table
from ...envs.core import Board, Game, InputError
from ..ladders import MAX_POINTS, Ladder, amounts_in, load_ladder, top_tables
from ..play import Duels
from ..presentation.wording import percent
from ..running import Arena
from ..stats import Estimate

DEFAULT_AMOUNTS = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
"""Denser near 0, where strength moves fastest."""
_CLIFF_WIDTH, _CLIFF_RISE, _SMALLEST_DIP, _SMALLEST_GAP = 0.1, 0.25, 0.05, 0.1
"""A width is in amounts, and the rest are in shares, as the picture shows them."""


Shape = Literal["smooth", "a cliff", "not monotone", "no gap"]


@dataclass(frozen=True)
class BlendPoint:
    amount: float
    shares: tuple[Estimate, Estimate]
    """Against the start and against the end."""
    diffs: tuple[Estimate, Estimate]


@dataclass(frozen=True)
class Curve:
    board: Board
    name: str
    points: list[BlendPoint]
    shape: Shape
    halfway: float | None = None
    between: tuple[float, float] | None = None
    """Where the cliff or the dip is."""


def parse_amounts(text: str | None, points: int | None = None) -> list[float]:
    """Numbers and START:STOP:STEP ranges, with commas; or `points` evenly spaced from 0 to 1."""
    if points is not None:
        if text is not None or not 2 <= points <= MAX_POINTS:
            raise InputError(f"--points takes 2 to {MAX_POINTS}, and stands in for --amounts")
        return [round(index / (points - 1), 6) for index in range(points)]
    if text is None:
        return list(DEFAULT_AMOUNTS)
    return amounts_in(text.split(","), "--amounts")


def sweep_ends(start: str | None, end: str | None, path: Path | None, **settings: Any) -> list[str]:
    """The two that were named, or in their place the ladder's top two table tiers."""
    if start and end:
        return [start, end]
    tables = top_tables(load_ladder(path, **settings).entrants, "give --from and --to")
    return [start or tables[0].name, end or tables[1].name]


def sweep_blend(ladder: Ladder, amounts: Sequence[float], arena: Arena) -> list[Curve]:
    """From the ladder's first player to its second."""
    start, end = (require_table(player, name) for name, player in ladder.players.items())
    blends = {str(amount): blend(start, end, amount) for amount in amounts}
    pairs = [("end", "start"), *((name, other) for name in blends for other in ("start", "end"))]
    players = {"start": start, "end": end, **blends}
    boards = [Duels(game, players, pairs, ladder.deal) for game in ladder.games]
    arena.run(boards)
    return [_curve(duels, amounts) for duels in boards]


def _curve(duels: Duels, amounts: Sequence[float]) -> Curve:
    game = duels.game
    points = [
        BlendPoint(
            amount,
            (duels.share(str(amount), "start"), duels.share(str(amount), "end")),
            (duels.diff(str(amount), "start"), duels.diff(str(amount), "end")),
        )
        for amount in amounts
    ]
    gap = duels.share("end", "start")
    shape, between = read_shape(amounts, [point.shares for point in points], gap)
    halfway = None if shape == "no gap" else min(points, key=partial(_imbalance, game)).amount
    return Curve(game.board, game.board_name(game.board), points, shape, halfway, between)


def _imbalance(game: Game, point: BlendPoint) -> float:
    """0 where a blend beats the start by as much as it loses to the end, by score if it can."""
    if game.has_score:
        return abs(sum(diff.value for diff in point.diffs))
    return abs(sum(share.value for share in point.shares) - 1)


def _places(points: Sequence[BlendPoint]) -> np.ndarray:
    """Each blend's lead over the start plus its lead over the end, on Elo's scale."""
    # A share of 100% says only "far apart", so there the curve against the other end takes over.
    shares = np.clip([[share.value for share in point.shares] for point in points], 0.005, 0.995)
    return logit(shares).sum(axis=1)


def read_shape(
    amounts: Sequence[float], shares: Sequence[Sequence[Estimate]], gap: Estimate
) -> tuple[Shape, tuple[float, float] | None]:
    """The shape of the two curves of shares, and where any cliff or dip is."""
    if gap.low <= 0.5 <= gap.high or abs(gap.value - 0.5) < _SMALLEST_GAP:
        return "no gap", None
    way, dips, cliffs = math.copysign(1, gap.value - 0.5), [], []
    for i, j in combinations(range(len(amounts)), 2):
        ends = list(zip(shares[i], shares[j], strict=True))
        rises = [way * (after.value - before.value) for before, after in ends]
        real = [
            rise
            for rise, (before, after) in zip(rises, ends, strict=True)
            if abs(rise) > before.margin + after.margin
        ]
        # Doing better against one end and worse against the other is a change of style.
        if real and min(real) < -_SMALLEST_DIP and max(rises) <= 0:
            dips.append((-min(real), amounts[i], amounts[j]))
        width = round(amounts[j] - amounts[i], 6)
        if real and max(real) >= _CLIFF_RISE and width <= _CLIFF_WIDTH:
            cliffs.append((max(real) / width, amounts[i], amounts[j]))
    if dips:
        return "not monotone", max(dips)[1:]
    return ("a cliff", max(cliffs)[1:]) if cliffs else ("smooth", None)


def even_amounts(curves: Sequence[Curve], steps: int = 4) -> list[float]:
    """Amounts that split the gap into steps of one size in Elo, over the boards that have a gap."""
    if not (curves := [curve for curve in curves if curve.shape != "no gap"]):
        return []
    amounts = [point.amount for point in curves[0].points]
    places = np.sum([_places(curve.points) for curve in curves], axis=0)
    places = isotonic_regression(places * np.sign(places[-1] - places[0])).x
    wanted = np.linspace(places[0], places[-1], steps + 1)[1:-1]
    found = {float(f"{amount:.2g}") for amount in np.interp(wanted, places, amounts)}
    return sorted(found - {amounts[0], amounts[-1]}) if len(amounts) > 2 else []


def curve_sentence(curve: Curve, start: str, end: str) -> str:
    name = "The game: " if curve.name == "default" else f"{curve.name}: "
    if curve.halfway is None:
        return f"{name}there is no gap to speak of between {start} and {end}."
    at = {point.amount: point.shares for point in curve.points}
    shape = curve.shape
    if curve.between:
        pairs = list(zip((start, end), *(at[amount] for amount in curve.between), strict=True))
        other, before, after = max(pairs, key=lambda pair: abs(pair[2].value - pair[1].value))
        shape = "{}: between {:g} and {:g}".format(curve.shape, *curve.between)
        shape += f", the share against {other} goes from {percent(before.value)}"
        shape += f" to {percent(after.value)}"
    peak, last = max(curve.points, key=lambda point: point.diffs[0].value), curve.points[-1]
    peaks = peak is not curve.points[0] and peak.diffs[0].low > last.diffs[0].high
    aside = f" The lead over {start} alone peaks at {peak.amount:g}." if peaks else ""
    shares = [percent(share.value) for share in at[curve.halfway]]
    name += "by score, " if any(point.diffs[0].value for point in curve.points) else ""
    return (
        f"{name}nearest halfway is {curve.halfway:g} ({shares[0]} against {start}, {shares[1]} "
        f"against {end}). The gap is {shape}.{aside}"
    )
