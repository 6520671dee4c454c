"""What a designer wants of a metric: a value, or a range."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ...envs.core import InputError, placed, unknown
from ...envs.io import fold
from ..ladders import typed_number
from ..presentation.wording import label
from ..stats import Estimate, Rate

IMPACT = "impact/"
_USUAL_POINTS, _USUAL_PART = 0.02, 0.05
"""How near a bare value must be met: in a rate, and as a part of any other figure."""
_HOW = "METRIC=VALUE, METRIC=VALUE+-MARGIN or METRIC=LOW:HIGH, as in first_player_win_rate=45%:55%"


@dataclass(frozen=True)
class MetricTarget:
    metric: str
    low: float
    high: float
    """Either end may be infinite."""
    is_rate: bool

    @property
    def scale(self) -> float:
        """A difference that matters."""
        if math.isfinite(self.high - self.low):
            return (self.high - self.low) / 2
        return _usual_margin(min(abs(self.low), abs(self.high)), self.is_rate)

    def judge(self, figure: Estimate) -> Literal["held", "broken", "undecided"]:
        if self.low <= figure.low and figure.high <= self.high:
            return "held"
        return "broken" if figure.high < self.low or figure.low > self.high else "undecided"

    def miss(self, value: float, inset: float = 0) -> float:
        """How far `value` is outside, once each end has moved in by `inset`."""
        return max(self.low + inset - value, value - self.high + inset, 0)

    def __str__(self) -> str:
        unit = (" points" if self.metric.startswith(IMPACT) else "%") * self.is_rate
        low, high = (f"{end * (100 if self.is_rate else 1):.6g}" for end in (self.low, self.high))
        if math.isinf(self.high - self.low):
            return f"{f'at most {high}' if math.isinf(self.low) else f'at least {low}'}{unit}"
        return f"{low} to {high}{unit}"


def _usual_margin(value: float, is_rate: bool) -> float:
    return _USUAL_POINTS if is_rate else abs(value) * _USUAL_PART or 0.1


def _plain(name: str) -> str:
    return fold(name.replace(":", "/")).replace("/_", "/")


def read_target(text: str, figures: Mapping[str, Estimate], flag: str) -> MetricTarget:
    """`figures` are the metrics that there are. A name may also be as reports print it."""
    with placed(f"{flag} {text}"):
        typed, _, wanted = text.rpartition("=")
        if not typed.strip() or not wanted.strip(" :"):
            raise InputError(f"write {_HOW}")
        known = {_plain(name): name for name in figures}
        known |= {"average_turns": "turns", "first_player": "first_player_win_rate"}
        if not (metric := known.get(_plain(typed))):
            if _plain(typed).startswith("impact") and "impact" not in known:
                raise InputError("only the gate takes this, after `simulate --impact`")
            raise InputError(unknown("metric", typed.strip(), figures))
        is_rate = isinstance(figures[metric], Rate)
        target = MetricTarget(metric, *_ends(wanted, is_rate, metric), is_rate)
        _check_possible(target)
    return target


def _ends(wanted: str, is_rate: bool, metric: str) -> tuple[float, float]:
    if "%" in wanted and not is_rate:
        raise InputError(f"{label(metric)} is no rate: leave out the %")
    first, mark, second = [*re.split(r"(:|±|\+/?-| to )", wanted, maxsplit=1), "", ""][:3]
    given = [
        typed_number(part.replace("%", "")) if part.strip() else None for part in (first, second)
    ]
    # Nobody means a rate of 45, so that is a percentage. 0.45 is the same rate.
    largest = max(abs(number or 0) for number in given)
    if is_rate and largest == 1 and "%" not in wanted and not all(given):
        raise InputError("1 could be 1% or 100%: add a % sign")
    unit = 100 if is_rate and ("%" in wanted or largest > 1) else 1
    one, other = (None if number is None else number / unit for number in given)
    if mark in (":", " to "):
        return -math.inf if one is None else one, math.inf if other is None else other
    if one is None or (mark and not other):
        raise InputError(f"write {_HOW}")
    if unit == 100 and mark and "%" not in first and abs(one) < 0.01:
        raise InputError("give both numbers in percent, as in 50%+-2%")
    margin = abs(other or _usual_margin(one, is_rate))
    if is_rate and not metric.startswith("impact") and not 0 <= one <= 1:
        raise InputError("a rate is from 0% to 100%")
    return round(one - margin, 9), round(one + margin, 9)


def _check_possible(target: MetricTarget) -> None:
    if target.low >= target.high:
        raise InputError("the range is empty: put the lower number first")
    least = -1 if target.metric.startswith("impact") else 0
    if target.is_rate and (target.low >= 1 or target.high <= least):
        raise InputError(f"no rate can be shown to be {target}: give a range inside 0% to 100%")
    if target.metric == "turns" and target.high < 1:
        raise InputError("a game takes at least 1 turn")
