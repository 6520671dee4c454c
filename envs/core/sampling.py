"""From scores to a move, in integers only, so that a tie is a tie on every machine.

Nothing here may ever change; docs/background/reproducibility.md is the specification.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

WEIGHT_SCALE = 1_000_000
"""Weights and temperatures count in millionths."""
FEATURE_SCALE = 2**9 * 3**2 * 5**2 * 7**2
"""Features count in these parts, so that everyday fractions such as 1/24 or 3/49 are exact."""
MAX_WEIGHT = 100_000
STEPS = 256
"""The softmax resolves score / temperature to one part in this many."""
FARTHEST = 2**53
"""For `levelled`, a score that is further behind than this is only this far."""


def _falling_odds() -> tuple[int, ...]:
    """2^30 × exp(-k / 256) for k = 0, 1, ... down to a final 0, with no floating point."""
    odds = [2**30]
    while odds[-1]:
        odds.append(odds[-1] * 4278222805 >> 32)
    return tuple(odds)


ODDS = _falling_odds()


def odds(scores: Sequence[int], temperature: int) -> list[int]:
    """How likely each score is to be picked. `temperature` is in the units of the scores."""
    best = max(scores)
    if not temperature:
        return [int(score == best) for score in scores]
    last = len(ODDS) - 1
    return [ODDS[min((best - score) * STEPS // temperature, last)] for score in scores]


def pick(scores: Sequence[int], temperature: int, drawn: int) -> int:
    """The index that the random number `drawn` selects."""
    running = list(accumulate(odds(scores, temperature)))
    return bisect_right(running, drawn % running[-1])


def levelled(scores: Sequence[int], reach: int = FARTHEST) -> list[int]:
    """With the near-best scores raised to the best, for a player with `variety`.

    They are the best four at most, and no more than `reach` behind. Nor are they over half as far
    behind as the score two thirds of the way down, which gives a scale to scores that have none.
    """
    best = max(scores)
    gaps = sorted(min(best - score, FARTHEST) for score in scores)
    reach = min(reach, gaps[min(3, len(gaps) - 1)], gaps[2 * len(gaps) // 3] // 2)
    return [best if best - score <= reach else score for score in scores]
