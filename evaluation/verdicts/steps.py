"""The gaps that the claims are about. Each is a signed sum of cells, taken opening by opening."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...envs.core import Board
from ..play import SCORE_SCALE, CellTerm, both_seats
from ..stats import Estimate, Rate, gap_interval, lacks_spread, score_interval
from .results import Results


@dataclass(frozen=True)
class _Gap:
    claim: str
    label: str
    terms: list[CellTerm]
    divisor: float
    reach: float = 1
    """For a rate, how far one upset can move it."""


@dataclass(frozen=True)
class Part:
    """One figure that must be above 0 for a claim to hold."""

    label: str
    estimate: Estimate
    cells: frozenset[tuple[str, str]]
    """Those that it rests on."""
    lacks_spread: bool = False


def _gaps(tiers: Sequence[str], number: int, has_score: bool) -> list[_Gap]:
    """For step `number`, counted from 1."""
    lower, upper = tiers[number - 1], tiers[number]

    def over_seats(sign: int, figure: str, player: str, other: str) -> list[CellTerm]:
        if figure == "win":
            return [(sign, "win", player, other), (sign, "loss", other, player)]
        return [(sign, figure, player, other), (-sign, figure, other, player)]

    def climb(figure: str) -> list[CellTerm]:
        signed = ((1, upper), (-1, lower))
        return [
            t for s, tier in signed for other in tiers for t in over_seats(s, figure, tier, other)
        ]

    def widen(figure: str) -> list[CellTerm]:
        return over_seats(1, figure, upper, lower) + over_seats(
            -1, figure, lower, tiers[number - 2]
        )

    seat, divisor = ("diff", 1) if has_score else ("result", 2)
    field = 2 * len(tiers)
    gaps = [
        _Gap(
            "both seats",
            "moving first",
            [(1, seat, upper, lower), (-1, seat, lower, lower)],
            divisor,
        ),
        _Gap(
            "both seats",
            "moving second",
            [(1, seat, lower, lower), (-1, seat, lower, upper)],
            divisor,
        ),
        _Gap("climbing", "win rate", climb("win"), field, 2 / len(tiers)),
        _Gap("climbing", "score difference", climb("diff"), field),
    ]
    if number > 1:
        gaps.append(_Gap("widening", "share", widen("result"), 4))
        gaps.append(_Gap("widening", "score difference", widen("diff"), 2))
    return [gap for gap in gaps if has_score or gap.terms[0][1] != "diff"]


def _key(number: int, gap: _Gap) -> str:
    return f"step {number}, {gap.claim}, {gap.label}"


def step_sums(tiers: Sequence[str], has_score: bool) -> dict[str, list[CellTerm]]:
    """What a tournament must add up for `step_parts`."""
    return {
        _key(number, gap): gap.terms
        for number, _ in enumerate(pairwise(tiers), 1)
        for gap in _gaps(tiers, number, has_score)
    }


def step_parts(results: Results, board: Board, number: int) -> dict[str, list[Part]]:
    """Each claim about one step on one board, as the figures that must all be above 0."""
    lower, upper = results.tiers[number - 1 : number + 1]
    share, claims = results.share(board, upper, lower), results.claims
    pair = frozenset(both_seats(upper, lower))
    parts = {"order": [Part("share above 50%", share.shifted(-0.5), pair)]}
    for gap in _gaps(results.tiers, number, results.has_score):
        moments = results.sum(board, _key(number, gap))
        cells = frozenset(term[2:] for term in gap.terms)
        distinct, error = results.evidence(board, *cells, total=_key(number, gap))
        if gap.terms[0][1] != "diff":
            estimate = gap_interval(moments, gap.divisor, gap.reach, distinct, error)
        else:
            estimate = score_interval(moments, gap.divisor * SCORE_SCALE, distinct, error)
        flat = not isinstance(estimate, Rate) and lacks_spread(moments, distinct)
        parts.setdefault(gap.claim, []).append(Part(gap.label, estimate, cells, flat))
    filler, wall = share.shifted(-claims.filler / 100), share.shifted(claims.wall / 100, -1)
    parts["no filler"] = [Part(f"share above {claims.filler:g}%", filler, pair)]
    parts["no wall"] = [Part(f"share below {claims.wall:g}%", wall, pair)]
    return parts
