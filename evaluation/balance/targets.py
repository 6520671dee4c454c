"""The range that a designer wants a metric to lie in, as given to `--target` or `--range`."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ...envs.core import InputError, prefix_errors, unknown
from ...envs.io import normalize_name
from ..ladders import typed_number
from ..presentation.wording import metric_label
from ..stats import Estimate, Rate

IMPACT = "impact/"
"""This prefix, followed by a piece's name, names the piece's worth as a metric."""
_RATE_MARGIN = 0.02
"""A rate that is given without a margin must be met to within this."""
_RELATIVE_MARGIN = 0.05
"""Any other value without a margin must be met to within this fraction of itself."""
_MARGIN_AT_ZERO = 0.1
_SYNTAX = (
    "METRIC=VALUE, METRIC=VALUE+-MARGIN or METRIC=LOW:HIGH, as in first_player_win_rate=45%:55%"
)
_ALIASES = {"average_turns": "turns", "first_player": "first_player_win_rate"}

TargetVerdict = Literal["held", "broken", "undecided"]


@dataclass(frozen=True)
class MetricTarget:
    """A range for one metric. Either end may be infinite, and a rate runs from 0 to 1."""

    metric: str
    low: float
    high: float
    is_rate: bool

    @property
    def scale(self) -> float:
        """Return the size of a difference that matters, in the metric's own units.

        It is half the range's width, or for a range with one end, the default margin at that end.
        """
        if math.isfinite(self.high - self.low):
            return (self.high - self.low) / 2
        return _default_margin(min(abs(self.low), abs(self.high)), self.is_rate)

    def judge(self, estimate: Estimate) -> TargetVerdict:
        """Return "held" if the estimate's whole interval is in the range, or "broken" if none is.

        Otherwise return "undecided".
        """
        if self.low <= estimate.low and estimate.high <= self.high:
            return "held"
        return "broken" if estimate.high < self.low or estimate.low > self.high else "undecided"

    def distance_outside(self, value: float, inset: float = 0) -> float:
        """Return how far `value` is outside the range, once each end has moved in by `inset`."""
        return max(self.low + inset - value, value - self.high + inset, 0)

    def __str__(self) -> str:
        """Return the range in words, as in "45 to 55%" or "at most 8 points"."""
        factor, unit = 1, ""
        if self.is_rate:
            factor, unit = 100, " points" if self.metric.startswith(IMPACT) else "%"
        low, high = (f"{end * factor:.6g}" for end in (self.low, self.high))
        if math.isinf(self.low):
            return f"at most {high}{unit}"
        if math.isinf(self.high):
            return f"at least {low}{unit}"
        return f"{low} to {high}{unit}"


def parse_target(text: str, metrics: Mapping[str, Estimate], flag: str) -> MetricTarget:
    """Parse `text`, such as "turns=9:11", as a target for one of the `metrics`.

    The metric may also be named as reports print it. Errors cite the command-line `flag`.
    """
    with prefix_errors(f"{flag} {text}"):
        name, _, range_text = text.rpartition("=")
        if not name.strip() or not range_text.strip(" :"):
            raise InputError(f"write {_SYNTAX}")
        known = {_normalise_name(metric): metric for metric in metrics}
        known |= {alias: metric for alias, metric in _ALIASES.items() if metric in metrics}
        if not (metric := known.get(_normalise_name(name))):
            if _normalise_name(name).startswith("impact") and "impact" not in known:
                raise InputError("only the gate takes this, after `simulate --impact`")
            raise InputError(unknown("metric", name.strip(), metrics))
        is_rate = isinstance(metrics[metric], Rate)
        target = MetricTarget(metric, *_parse_range(range_text, is_rate, metric), is_rate)
        _check_possible(target)
    return target


def _default_margin(value: float, is_rate: bool) -> float:
    """Return how closely `value` must be met if the designer gives no margin."""
    return _RATE_MARGIN if is_rate else abs(value) * _RELATIVE_MARGIN or _MARGIN_AT_ZERO


def _normalise_name(name: str) -> str:
    """Return a metric's name in one spelling, so that "Win kind: x" matches "win_kind/x"."""
    return normalize_name(name.replace(":", "/")).replace("/_", "/")


def _parse_range(text: str, is_rate: bool, metric: str) -> tuple[float, float]:
    """Return the low and high ends of a range written as VALUE, VALUE+-MARGIN or LOW:HIGH.

    A missing LOW or HIGH is infinite. With `is_rate`, the text may be in percent, and the ends are
    fractions. `metric` is the name of the metric that the range is for.
    """
    has_percent = "%" in text
    if has_percent and not is_rate:
        raise InputError(f"{metric_label(metric)} is no rate: leave out the %")

    # Split the text into two numbers, either of which may be missing.
    left, separator, right = [*re.split(r"(:|±|\+/?-| to )", text, maxsplit=1), "", ""][:3]
    numbers = [
        typed_number(part.replace("%", "")) if part.strip() else None for part in (left, right)
    ]

    # Nobody means a rate of 45, so that is a percentage. 0.45 is the same rate.
    largest = max(abs(number or 0) for number in numbers)
    if is_rate and largest == 1 and not has_percent and not all(numbers):
        raise InputError("1 could be 1% or 100%: add a % sign")
    is_percentage = is_rate and (has_percent or largest > 1)
    divisor = 100 if is_percentage else 1
    first, second = (None if number is None else number / divisor for number in numbers)

    if separator in (":", " to "):
        return -math.inf if first is None else first, math.inf if second is None else second

    # Otherwise the numbers are a value and its margin.
    if first is None or (separator and not second):
        raise InputError(f"write {_SYNTAX}")
    if is_percentage and separator and "%" not in left and abs(first) < 0.01:
        raise InputError("give both numbers in percent, as in 50%+-2%")
    margin = abs(second or _default_margin(first, is_rate))
    if is_rate and not metric.startswith("impact") and not 0 <= first <= 1:
        raise InputError("a rate is from 0% to 100%")
    return round(first - margin, 9), round(first + margin, 9)


def _check_possible(target: MetricTarget) -> None:
    """Raise `InputError` if no batch of games could be shown to meet `target`."""
    if target.low >= target.high:
        raise InputError("the range is empty: put the lower number first")
    lowest_rate = -1 if target.metric.startswith("impact") else 0
    if target.is_rate and (target.low >= 1 or target.high <= lowest_rate):
        raise InputError(f"no rate can be shown to be {target}: give a range inside 0% to 100%")
    if target.metric == "turns" and target.high < 1:
        raise InputError("a game takes at least 1 turn")
