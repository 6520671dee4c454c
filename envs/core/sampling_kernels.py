"""`seeding.draw` and `sampling`'s functions for compiled code. A test holds the twins together."""

import numpy as np

from ..compiling import inlined, kernel
from .sampling import FARTHEST, ODDS, STEPS
from .seeding import MIX_1, MIX_2, STRIDE

_ODDS = np.array(ODDS, np.int64)
_STRIDE, _MIX_1, _MIX_2 = np.uint64(STRIDE), np.uint64(MIX_1), np.uint64(MIX_2)


@inlined
def draw(seed: int, index: int) -> np.int64:
    z = np.uint64(seed) + np.uint64(index + 1) * _STRIDE
    z = (z ^ (z >> np.uint64(30))) * _MIX_1
    z = (z ^ (z >> np.uint64(27))) * _MIX_2
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))


@kernel
def pick(scores: np.ndarray, count: int, temperature: int, drawn: int) -> int:
    """The index picked among the first `count` scores, which are overwritten."""
    best = scores[0]
    for i in range(count):
        best = max(best, scores[i])
    total = 0
    for i in range(count):
        if temperature:
            total += _ODDS[min((best - scores[i]) * STEPS // temperature, len(_ODDS) - 1)]
        else:
            total += scores[i] == best
        scores[i] = total
    mark = drawn % total
    index = 0
    for i in range(count):
        index += scores[i] <= mark
    return index


@kernel
def pick_each(
    scores: np.ndarray, starts: np.ndarray, temperature: int, seeds: np.ndarray, ply: int,
    picked: np.ndarray,
) -> None:  # fmt: skip
    """Fill `picked` with an index into each run `scores[starts[i]:starts[i + 1]]` (overwritten)."""
    for row in range(len(picked)):
        low, high = starts[row], starts[row + 1]
        picked[row] = pick(scores[low:high], high - low, temperature, draw(seeds[row], ply))


@kernel
def level_each(scores: np.ndarray, starts: np.ndarray, reach: int, gaps: np.ndarray) -> None:
    """`sampling.levelled` for each of those runs, in place. `gaps` is room to work in."""
    for row in range(len(starts) - 1):
        own = scores[starts[row] : starts[row + 1]]
        best = own[0]
        for score in own:
            best = max(best, score)
        for count in range(len(own)):  # An insertion sort, since a kernel can't allocate.
            gap, place = min(best - own[count], FARTHEST), count
            while place and gaps[place - 1] > gap:
                gaps[place], place = gaps[place - 1], place - 1
            gaps[place] = gap
        near = min(reach, gaps[min(3, len(own) - 1)], gaps[2 * len(own) // 3] // 2)
        for at in range(len(own)):
            own[at] = best if best - own[at] <= near else own[at]
