"""Blends between two tables, each played against both ends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal

from ...agents.tables import blend, require_table
from ...envs.core import Board, InputError
from ..ladders import Ladder, load_ladder
from ..play import Duels
from ..presentation.wording import percent
from ..running import Arena
from ..stats import Estimate

DEFAULT_AMOUNTS = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1)
"""Denser near 0, where strength moves fastest."""
MAX_POINTS = 1001
_CLIFF_WIDTH, _CLIFF_RISE, _SMALLEST_DIP = 0.1, 0.5, 0.05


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
    shape: Literal["smooth", "a cliff", "not monotone", "no gap"]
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
    amounts = set()
    for item in text.split(","):
        try:
            numbers = [float(number) for number in item.split(":")]
            start, stop, step = numbers if len(numbers) > 1 else (*numbers, *numbers, 1)
            count = math.floor((stop - start) / step + 1e-9) + 1
        except (ValueError, ArithmeticError):
            raise InputError(
                f"--amounts: {item!r} is no number, nor a range like 0:1:0.05"
            ) from None
        if not 0 <= start <= stop <= 1 or not 1 <= count <= MAX_POINTS - len(amounts):
            raise InputError(
                f"--amounts: {item!r} must rise within 0 to 1, in {MAX_POINTS} points at most"
            )
        amounts |= {round(start + index * step, 6) for index in range(count)}
    return sorted(amounts)


def sweep_ends(
    start: str | None, end: str | None, path: Path | None, game: str | None
) -> list[str]:
    """The two that were named, or in their place the ladder's top two table tiers."""
    if start and end:
        return [start, end]
    ladder = load_ladder(path, game=game)
    tables = [name for name in ladder.tiers if ladder.player(name).as_table()]
    if len(tables) < 2:
        raise InputError("the ladder has fewer than two table tiers: give --from and --to")
    return [start or tables[-2], end or tables[-1]]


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
    # Score difference where there is one, since shares saturate long before strength does.
    if game.has_score:
        gap, leads = duels.diff("end", "start"), [point.diffs for point in points]
    else:
        gap = duels.share("end", "start").shifted(-0.5)
        leads = [[share.shifted(-0.5) for share in point.shares] for point in points]
    return Curve(game.board, game.board_name(game.board), points, *read_shape(amounts, leads, gap))


def read_shape(
    amounts: Sequence[float], leads: Sequence[Sequence[Estimate]], gap: Estimate
) -> tuple:
    """The shape, the halfway amount, and where any cliff or dip is.

    A blend's place runs from 0 at the start to 1 at the end. It is ½ where the blend beats the
    start by as much as it loses to the end.
    """
    if gap.low <= 0 <= gap.high:
        return "no gap", None, None
    places = [0.5 + (a.value + b.value) / (2 * gap.value) for a, b in leads]
    noise = [math.hypot(a.high - a.low, b.high - b.low) / abs(4 * gap.value) for a, b in leads]
    halfway = min(zip(amounts, places, strict=True), key=lambda pair: abs(pair[1] - 0.5))[0]
    spans = list(combinations(range(len(amounts)), 2))
    dips = [
        (places[i] - places[j], amounts[i], amounts[j])
        for i, j in spans
        if places[i] - places[j] > max(_SMALLEST_DIP, noise[i] + noise[j])
        # Doing better against one end and worse against the other is a change of style.
        if all(
            (a.value - b.value) * gap.value >= 0 for a, b in zip(leads[i], leads[j], strict=True)
        )
    ]
    cliffs = [
        (amounts[j] - amounts[i], amounts[i], amounts[j])
        for i, j in spans
        if amounts[j] - amounts[i] <= _CLIFF_WIDTH + 1e-9 and places[j] - places[i] > _CLIFF_RISE
    ]
    if dips:
        return "not monotone", halfway, max(dips)[1:]
    return ("a cliff", halfway, min(cliffs)[1:]) if cliffs else ("smooth", halfway, None)


def curve_sentence(curve: Curve, start: str, end: str) -> str:
    if curve.halfway is None:
        return f"{curve.name}: no gap shows between {start} and {end}; try more --games."
    shares = next(point.shares for point in curve.points if point.amount == curve.halfway)
    shape = {
        "smooth": "smooth",
        "a cliff": "a cliff: over half of it lies between {:g} and {:g}",
        "not monotone": "not monotone: strength falls from {:g} to {:g}",
    }[curve.shape].format(*curve.between or ())
    peak, last = max(curve.points, key=lambda point: point.diffs[0].value), curve.points[-1]
    peaks = peak is not curve.points[0] and peak.diffs[0].low > last.diffs[0].high
    aside = f" The lead over {start} alone peaks at {peak.amount:g}." if peaks else ""
    return (
        f"{curve.name}: nearest halfway is {curve.halfway:g} ({percent(shares[0].value)} against "
        f"{start}, {percent(shares[1].value)} against {end}). The gap is {shape}.{aside}"
    )
