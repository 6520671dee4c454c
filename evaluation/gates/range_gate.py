"""Holds a batch's metrics to ranges, by their intervals."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..balance.metrics import Metrics
from ..balance.targets import IMPACT, MetricTarget, read_target
from ..presentation.wording import interval_text, label, markdown, metric_text, signed
from ..stats import Estimate, Rate

_EVERY = "impact"
"""Stands for every piece that has no range of its own."""
_WORDS = {"held": "held", "broken": "**broken**", "undecided": "**undecided**"}


class _Check(NamedTuple):
    name: str
    target: MetricTarget
    figure: Estimate
    verdict: str


def read_ranges(batch: Metrics, ranges: Sequence[str]) -> list[MetricTarget]:
    figures = dict(batch.metrics)
    for name, worth in (batch.impact or {}).items():
        figures |= {_EVERY: worth.estimate, IMPACT + name: worth.estimate}
    return [read_target(text, figures, "--range") for text in ranges]


def judge_ranges(batch: Metrics, ranges: Sequence[str]) -> tuple[bool, list[str]]:
    """Whether every range is shown to hold, and the lines of Markdown that say so."""
    targets, checks = read_ranges(batch, ranges), []
    own = {target.metric for target in targets}
    for target in targets:
        if target.metric == _EVERY:
            pieces = [name for name in batch.impact or () if IMPACT + name not in own]
            each = [_piece(batch, name, target) for name in pieces]
            nearest = sorted(each, key=lambda check: _room(check.target, check.figure))
            checks += [check for check in nearest if check.verdict != "held"] or nearest[:1]
        elif target.metric.startswith(IMPACT) and target.metric not in batch.metrics:
            checks.append(_piece(batch, target.metric.removeprefix(IMPACT), target))
        else:
            figure = batch.metrics[target.metric]
            checks.append(_Check(label(target.metric), target, figure, target.judge(figure)))
    lines = ["| metric | wanted | now | 95% interval | gate |", "|---|--:|--:|--:|---|"]
    lines += map(_row, checks)
    if unsure := [check for check in checks if check.verdict == "undecided"]:
        lines += ["", _advice(batch, unsure)]
    return all(check.verdict == "held" for check in checks), lines


def _piece(batch: Metrics, name: str, target: MetricTarget) -> _Check:
    """To pass, every piece must, so that needs no allowance for their number. To blame one does."""
    assert batch.impact
    worth = batch.impact[name]
    value, margin = worth.value, worth.margin_alone
    alone = Rate(value, value - margin, value + margin, worth.deals)
    verdict = "held" if target.judge(alone) == "held" else target.judge(worth.estimate)
    own = MetricTarget(IMPACT + name, target.low, target.high, True)
    return _Check(f"impact: {name}", own, alone, verdict)


def _room(target: MetricTarget, figure: Estimate) -> float:
    """How far inside the range the figure is."""
    return min(figure.value - target.low, target.high - figure.value)


def _row(check: _Check) -> str:
    figure = check.figure
    texts = metric_text(figure), interval_text(figure)
    if check.target.metric.startswith(IMPACT):
        value, low, high = (signed(100 * end) for end in figure[:3])
        texts = value, f"{low} to {high}"
    cells = markdown(check.name), str(check.target), *texts, _WORDS[check.verdict]
    return f"| {' | '.join(cells)} |"


def _advice(batch: Metrics, unsure: Sequence[_Check]) -> str:
    ratio = max(c.figure.margin / max(abs(_room(c.target, c.figure)), 1e-9) for c in unsure)
    more = "simulate more games"
    if ratio < 10 and batch.distinct_games == batch.games:
        more = f"simulate with about `--games {100 * math.ceil(batch.games * 2 * ratio**2 / 100)}`"
    return f"An interval that crosses an end of its range proves nothing yet: {more}."
