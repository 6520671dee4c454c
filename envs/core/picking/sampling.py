"""Picks a move from its scores in integers only, so that a tie is a tie on every machine.

No result here may ever change; docs/reference/ports.md is the specification.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

WEIGHT_SCALE = 1_000_000
"""Weights and temperatures count in millionths."""
FEATURE_SCALE = 2**9 * 3**2 * 5**2 * 7**2
"""Features count in these parts, so that everyday fractions such as 1/24 or 3/49 are exact."""
MAX_WEIGHT = 100_000
"""A table's weight may be this far from zero."""
SOFTMAX_STEPS = 256
"""The softmax resolves score / temperature to one part in this many."""
MAX_SCORE_GAP = 2**53
"""`level_near_best` treats any larger gap behind the best score as this gap."""
MOST_LEVELLED = 4
"""`level_near_best` reaches no further down than this many of the best scores."""
_DECAY, _DECAY_BITS = 4278222805, 32
"""This is exp(-1 / `SOFTMAX_STEPS`) as a fixed-point number, with the bits after its point."""


def _exponential_table() -> tuple[int, ...]:
    """Return 2^30 × exp(-k / 256) for k = 0, 1, ... down to a final 0, with no floating point."""
    odds = [2**30]
    while odds[-1]:
        odds.append(odds[-1] * _DECAY >> _DECAY_BITS)
    return tuple(odds)


ODDS = _exponential_table()
"""Entry k is the relative chance of a score k / `SOFTMAX_STEPS` temperatures behind the best."""


def odds(scores: Sequence[int], temperature: int) -> list[int]:
    """Return each score's unnormalized softmax weight. `temperature` is in the scores' units.

    At temperature 0 the best scores have weight 1, and all others have weight 0.
    """
    best = max(scores)
    if not temperature:
        return [int(score == best) for score in scores]
    last = len(ODDS) - 1
    return [ODDS[min((best - score) * SOFTMAX_STEPS // temperature, last)] for score in scores]


def pick(scores: Sequence[int], temperature: int, drawn: int) -> int:
    """Return the index of the score that the random number `drawn` selects under a softmax.

    `drawn` is a large non-negative integer, which is taken modulo the total of the `odds`.
    """
    running = list(accumulate(odds(scores, temperature)))
    return bisect_right(running, drawn % running[-1])


def level_near_best(scores: Sequence[int], reach: int = MAX_SCORE_GAP) -> list[int]:
    """Return the scores with the near-best ones raised to the best, so that a player varies play.

    A score's *gap* is how far it is behind the best. It is near-best if its gap is at most each of:

    - `reach`, which is in the scores' units;
    - the gap of the fourth best score;
    - half the gap of the score two thirds of the way down the ranking, which suits any scale.
    """
    best = max(scores)
    gaps = sorted(min(best - score, MAX_SCORE_GAP) for score in scores)
    reach = min(reach, gaps[min(MOST_LEVELLED, len(gaps)) - 1], gaps[2 * len(gaps) // 3] // 2)
    return [best if best - score <= reach else score for score in scores]
