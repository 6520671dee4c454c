"""`gate --range`, which requires the whole interval of each metric to lie in a given range.

A range is text such as "turns=9:11". It may also be for a piece's *worth*, which is what a piece
such as a card adds to its holder's win rate.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..balance.metrics import Metrics
from ..balance.targets import IMPACT, MetricTarget, TargetVerdict, parse_target
from ..presentation.wording import escape_markdown, interval_text, metric_label, metric_text, signed
from ..stats import Estimate, Rate

_EVERY_PIECE = "impact"
"""A range for this metric applies to every piece that has no range of its own."""
_MAX_ADVISED_NARROWING = 10
"""If an interval has to shrink by this factor or more, no number of games is suggested."""
_VERDICT_TEXT = {"held": "held", "broken": "**broken**", "undecided": "**undecided**"}


class _RangeCheck(NamedTuple):
    """One metric's estimate, judged against its range."""

    name: str
    target: MetricTarget
    estimate: Estimate
    verdict: TargetVerdict


def parse_ranges(batch: Metrics, ranges: Sequence[str]) -> list[MetricTarget]:
    """Parse `--range` options as targets for the batch's metrics or for its pieces' worths."""
    metrics = dict(batch.metrics)
    for name, worth in (batch.impact or {}).items():
        metrics |= {_EVERY_PIECE: worth.estimate, IMPACT + name: worth.estimate}
    return [parse_target(text, metrics, "--range") for text in ranges]


def judge_ranges(batch: Metrics, ranges: Sequence[str]) -> tuple[bool, list[str]]:
    """Return whether every range is shown to hold, and the lines of a Markdown table of them."""
    targets, checks = parse_ranges(batch, ranges), []
    named = {target.metric for target in targets}
    for target in targets:
        if target.metric == _EVERY_PIECE:
            pieces = [name for name in batch.impact or () if IMPACT + name not in named]
            piece_checks = [_check_piece(batch, name, target) for name in pieces]
            # Show the pieces that fail, or if none does, the one that comes nearest to failing.
            nearest = sorted(
                piece_checks, key=lambda check: _distance_inside(check.target, check.estimate)
            )
            checks += [check for check in nearest if check.verdict != "held"] or nearest[:1]
        elif target.metric.startswith(IMPACT) and target.metric not in batch.metrics:
            checks.append(_check_piece(batch, target.metric.removeprefix(IMPACT), target))
        else:
            estimate = batch.metrics[target.metric]
            checks.append(
                _RangeCheck(metric_label(target.metric), target, estimate, target.judge(estimate))
            )
    lines = ["| metric | wanted | now | 95% interval | gate |", "|---|--:|--:|--:|---|"]
    lines += map(_table_row, checks)
    if undecided := [check for check in checks if check.verdict == "undecided"]:
        lines += ["", _more_games_advice(batch, undecided)]
    return all(check.verdict == "held" for check in checks), lines


def _check_piece(batch: Metrics, name: str, target: MetricTarget) -> _RangeCheck:
    """Judge the worth of the piece `name` against `target`.

    The gate passes only if every piece does, so a pass can use the piece's own interval. Blaming
    one piece among many takes the wider interval, which allows for their number.
    """
    assert batch.impact
    worth = batch.impact[name]
    value, margin = worth.value, worth.margin_alone
    alone = Rate(value, value - margin, value + margin, worth.deals)
    verdict = "held" if target.judge(alone) == "held" else target.judge(worth.estimate)
    piece_target = MetricTarget(IMPACT + name, target.low, target.high, True)
    return _RangeCheck(f"impact: {name}", piece_target, alone, verdict)


def _distance_inside(target: MetricTarget, estimate: Estimate) -> float:
    """Return how far the estimate's value is from the range's nearer end, negative if outside."""
    return min(estimate.value - target.low, target.high - estimate.value)


def _table_row(check: _RangeCheck) -> str:
    """Return one check's row of the Markdown table. A piece's worth is in percentage points."""
    estimate = check.estimate
    texts = metric_text(estimate), interval_text(estimate)
    if check.target.metric.startswith(IMPACT):
        value, low, high = (
            signed(100 * end) for end in (estimate.value, estimate.low, estimate.high)
        )
        texts = value, f"{low} to {high}"
    cells = escape_markdown(check.name), str(check.target), *texts, _VERDICT_TEXT[check.verdict]
    return f"| {' | '.join(cells)} |"


def _more_games_advice(batch: Metrics, undecided: Sequence[_RangeCheck]) -> str:
    """Return a sentence that asks for more games, with a number if one can be estimated."""
    narrowing = max(
        check.estimate.margin / max(abs(_distance_inside(check.target, check.estimate)), 1e-9)
        for check in undecided
    )
    advice = "simulate more games"
    if narrowing < _MAX_ADVISED_NARROWING and batch.distinct_games == batch.games:
        # An interval narrows with the square root of the games. Ask for twice the bare need.
        games = 100 * math.ceil(batch.games * 2 * narrowing**2 / 100)
        advice = f"simulate with about `--games {games}`"
    return f"An interval that crosses an end of its range proves nothing yet: {advice}."
