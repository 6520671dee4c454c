"""The gaps that the claims are about: the figures that must be above 0 for a claim to hold.

Step n is the tiers n - 1 and n, counted from 0 at the weakest. Besides the claims on its win rate,
it has these three:

- "both seats": the upper tier does better against the lower than the lower does, in each seat.
- "climbing": it does better than the lower against all the tiers together.
- "widening": the step is larger than the one below.

A cell is a matchup, named by (first player, second player). A gap is a list of `CellTerm`s, each a
cell's figure with a sign, which are added up opening by opening. A term's figure is "win", "loss",
"result" (in the pot's points) or "diff" (the lead in score).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...envs.core import Board, Seating
from ..play import SCORE_SCALE, CellTerm
from ..stats import Estimate, Rate, gap_interval, lacks_spread, score_interval
from .results import Results

_SURPRISE_GAMES = 4
"""One unexpected opening is taken to turn this many of a tier's games against the field."""


@dataclass(frozen=True)
class _Gap:
    """A figure behind a claim: the sum of `terms` in each opening, divided by `divisor`."""

    claim: str
    label: str
    terms: list[CellTerm]
    divisor: float
    reach: float = 1
    """For a rate, how far one unexpected result can move its value in one opening."""

    @property
    def is_score(self) -> bool:
        """Return whether the gap is a score difference, rather than a rate."""
        return self.terms[0].figure == "diff"


@dataclass(frozen=True)
class Part:
    """One figure that must be above 0 for a claim to hold."""

    label: str
    estimate: Estimate
    cells: frozenset[tuple[str, str]]
    """The cells whose games the figure rests on."""
    lacks_spread: bool = False
    """Whether the interval is unknown because a few games all gave the same score."""


def _over_both_seats(sign: int, figure: str, player: str, other: str) -> list[CellTerm]:
    """Return the terms for `sign` times `player`'s `figure` against `other`, over both seats."""
    if figure == "win":
        return [CellTerm(sign, "win", player, other), CellTerm(sign, "loss", other, player)]
    return [CellTerm(sign, figure, player, other), CellTerm(-sign, figure, other, player)]


def _gaps(tiers: Sequence[str], number: int, has_score: bool, seating: Seating) -> list[_Gap]:
    """Return the gaps behind "both seats", "climbing" and "widening" on step `number`, from 1."""
    if seating.side_count == 2:
        gaps = _gaps_between_two(tiers, number, has_score)
    else:
        gaps = _gaps_at_a_table(tiers, number, has_score, seating)
    return [gap for gap in gaps if has_score or not gap.is_score]


def _gaps_between_two(tiers: Sequence[str], number: int, has_score: bool) -> list[_Gap]:
    """Return the gaps of a game with two sides, in which a cell's games also tell of its second."""
    lower, upper = tiers[number - 1], tiers[number]

    def climbing(figure: str) -> list[CellTerm]:
        """Return the terms for the upper tier's `figure` against all tiers, less the lower's."""
        return [
            term
            for sign, tier in ((1, upper), (-1, lower))
            for other in tiers
            for term in _over_both_seats(sign, figure, tier, other)
        ]

    def widening(figure: str) -> list[CellTerm]:
        """Return the terms for the upper tier's `figure` in this step, less that a step below."""
        this_step = _over_both_seats(1, figure, upper, lower)
        return this_step + _over_both_seats(-1, figure, lower, tiers[number - 2])

    # In each seat, the upper tier must do better against the lower than the lower does itself.
    figure, divisor = ("diff", 1) if has_score else ("result", 2)
    moving_first = [CellTerm(1, figure, upper, lower), CellTerm(-1, figure, lower, lower)]
    moving_second = [CellTerm(1, figure, lower, lower), CellTerm(-1, figure, lower, upper)]
    games_against_field = 2 * len(tiers)
    gaps = [
        _Gap("both seats", "moving first", moving_first, divisor),
        _Gap("both seats", "moving second", moving_second, divisor),
        _Gap(
            "climbing",
            "win rate",
            climbing("win"),
            games_against_field,
            reach=_SURPRISE_GAMES / games_against_field,
        ),
        _Gap("climbing", "score difference", climbing("diff"), games_against_field),
    ]
    if number > 1:
        gaps.append(_Gap("widening", "share", widening("result"), divisor=4))
        gaps.append(_Gap("widening", "score difference", widening("diff"), divisor=2))
    return gaps


def _gaps_at_a_table(
    tiers: Sequence[str], number: int, has_score: bool, seating: Seating
) -> list[_Gap]:
    """Return the gaps of a game with one side or with many, where a tier takes each place in turn.

    With one side, the other tiers are partners. A game for one has no seats to compare.
    """
    lower, upper, places = tiers[number - 1], tiers[number], len(seating.places)
    has_rivals, units = seating.side_count > 1, {"result": seating.pot, "diff": 1}

    def gain(figure: str, others: Sequence[str], place: int | None = None) -> list[CellTerm]:
        """Return the terms for the upper tier's `figure` among `others`, less the lower's."""
        return [
            CellTerm(sign, figure, tier, other if seating.seats > 1 else tier, place)
            for sign, tier in ((1, upper), (-1, lower))
            for other in others
        ]

    def step(sign: int, figure: str, higher: str, below: str) -> list[CellTerm]:
        """Return the terms for `sign` times the `figure` by which one tier is above another."""
        if has_rivals:
            return [CellTerm(sign, figure, higher, below)]
        return [CellTerm(sign, figure, higher, higher), CellTerm(-sign, figure, below, below)]

    gaps, finest = [], "diff" if has_score else "result"
    for place, seats in enumerate(seating.places if places > 1 else ()):
        label = f"in {seating.group_name(seats)}"
        gaps.append(_Gap("both seats", label, gain(finest, [lower], place), units[finest]))

    # With no rival, a game may never be won, or always, and then only its score tells tiers apart.
    field = tiers if seating.seats > 1 else [lower]
    for figure in units if has_rivals else [finest]:
        label, games = "win rate" if figure == "result" else "score difference", places * len(field)
        reach = min(_SURPRISE_GAMES / games, 1)
        gaps.append(_Gap("climbing", label, gain(figure, field), units[figure] * games, reach))
        if number > 1:
            terms = step(1, figure, upper, lower) + step(-1, figure, lower, tiers[number - 2])
            gaps.append(_Gap("widening", label, terms, units[figure] * places))
    return gaps


def _sum_name(number: int, gap: _Gap) -> str:
    """Return the name under which the results hold the sum behind a gap of step `number`."""
    return f"step {number}, {gap.claim}, {gap.label}"


def step_sums(tiers: Sequence[str], has_score: bool, seating: Seating) -> dict[str, list[CellTerm]]:
    """Return the terms of every step's gaps, by the name under which a tournament totals each.

    `step_parts` later reads those totals. Gaps in score are left out unless `has_score`.
    """
    return {
        _sum_name(number, gap): gap.terms
        for number, _ in enumerate(pairwise(tiers), 1)
        for gap in _gaps(tiers, number, has_score, seating)
    }


def step_parts(results: Results, board: Board, number: int) -> dict[str, list[Part]]:
    """Return, for each claim about step `number` on a board, the figures that must be above 0."""
    lower, upper = results.tiers[number - 1 : number + 1]
    share, claims = results.share(board, upper, lower), results.claims
    seating, pair = results.seating(board), frozenset(results.cells_of_pair(board, upper, lower))
    parts = {"order": [Part("share above 50%", share.shifted(-0.5), pair)]}
    if seating.side_count > 2:
        # Some games favour whoever plays unlike the rest, so the lower tier must also lose alone.
        alone = results.share(board, lower, upper).shifted(0.5, -1)
        parts["order"].append(Part("lower tier's below 50%", alone, frozenset([(lower, upper)])))
    for gap in _gaps(results.tiers, number, results.has_score, seating):
        moments = results.sum(board, _sum_name(number, gap))
        cells = frozenset(term.cell for term in gap.terms)
        distinct, error = results.samples_and_error(board, *cells, total=_sum_name(number, gap))
        if not gap.is_score:
            estimate = gap_interval(moments, gap.divisor, gap.reach, distinct, error)
        else:
            estimate = score_interval(moments, gap.divisor * SCORE_SCALE, distinct, error)
        is_flat = not isinstance(estimate, Rate) and lacks_spread(moments, distinct)
        parts.setdefault(gap.claim, []).append(Part(gap.label, estimate, cells, is_flat))
    filler, wall = share.shifted(-claims.filler / 100), share.shifted(claims.wall / 100, -1)
    parts["no filler"] = [Part(f"share above {claims.filler:g}%", filler, pair)]
    parts["no wall"] = [Part(f"share below {claims.wall:g}%", wall, pair)]
    return parts
