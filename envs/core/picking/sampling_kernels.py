"""Compiled twins of `seeding.draw` and of the functions in `sampling`.

Tests hold each twin to its plain version. A "run" is the scores of one position's legal actions:
run `i` is `scores[starts[i]:starts[i + 1]]`.
"""

import numpy as np

from ...compiling import inlined, kernel
from ..seeding import MIX_1, MIX_2, SPARE_BITS, STRIDE
from .sampling import MAX_SCORE_GAP, MOST_LEVELLED, ODDS, SOFTMAX_STEPS

_ODDS = np.array(ODDS, np.int64)
_STRIDE, _MIX_1, _MIX_2 = np.uint64(STRIDE), np.uint64(MIX_1), np.uint64(MIX_2)


@inlined
def draw(seed: int, index: int) -> np.int64:
    """Return number `index` of the SplitMix64 stream `seed`, as 53 random bits."""
    z = np.uint64(seed) + np.uint64(index + 1) * _STRIDE
    z = (z ^ (z >> np.uint64(30))) * _MIX_1
    z = (z ^ (z >> np.uint64(27))) * _MIX_2
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(SPARE_BITS))


@kernel
def pick(scores: np.ndarray, count: int, temperature: int, drawn: int) -> int:
    """Return the index that the random number `drawn` selects among the first `count` scores.

    The choice is a softmax at `temperature`. The scores are overwritten.
    """
    best = scores[0]
    for i in range(count):
        best = max(best, scores[i])

    # Replace each score with the running total of the odds.
    total = 0
    for i in range(count):
        if temperature:
            total += _ODDS[min((best - scores[i]) * SOFTMAX_STEPS // temperature, len(_ODDS) - 1)]
        else:
            total += scores[i] == best
        scores[i] = total

    # Find the first total above the random point, with no branch.
    point = drawn % total
    index = 0
    for i in range(count):
        index += scores[i] <= point
    return index


@kernel
def pick_each(
    scores: np.ndarray,
    starts: np.ndarray,
    temperature: int,
    seeds: np.ndarray,
    ply: int,
    picked: np.ndarray,
) -> None:
    """Fill `picked` with the index that `pick` selects in each run. The scores are overwritten.

    The random number for run `i` is `draw(seeds[i], ply)`.
    """
    for run in range(len(picked)):
        low, high = starts[run], starts[run + 1]
        picked[run] = pick(scores[low:high], high - low, temperature, draw(seeds[run], ply))


@kernel
def level_each(scores: np.ndarray, starts: np.ndarray, reach: int, gaps: np.ndarray) -> None:
    """Raise each run's near-best scores to its best, in place, as `sampling.level_near_best` does.

    A score that is more than `reach` behind the best is never raised. `gaps` is scratch space, at
    least as long as the longest run.
    """
    for run in range(len(starts) - 1):
        run_scores = scores[starts[run] : starts[run + 1]]
        count = len(run_scores)
        best = run_scores[0]
        for score in run_scores:
            best = max(best, score)

        # Sort the gaps behind the best by insertion, since a kernel can't allocate.
        for i in range(count):
            gap, place = min(best - run_scores[i], MAX_SCORE_GAP), i
            while place and gaps[place - 1] > gap:
                gaps[place], place = gaps[place - 1], place - 1
            gaps[place] = gap

        near = min(reach, gaps[min(MOST_LEVELLED, count) - 1], gaps[2 * count // 3] // 2)
        for i in range(count):
            run_scores[i] = best if best - run_scores[i] <= near else run_scores[i]
