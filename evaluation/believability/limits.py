"""How often a believable tier may overlook the obvious, in percent."""

import numpy as np

USUAL_MISS_LIMITS = {"easy": 35, "medium": 25, "hard": 10, "elite": 2}
"""These limit missed wins, and missed blocks. People who are new to a game miss about 20%."""
USUAL_ABSURD_LIMIT = 10
"""A tier may make an absurd move in this percentage of its games."""
USUAL_WATCHED_GAMES = 100
"""Each tier is watched in this many games in each seat, unless the ladder has fewer."""


def miss_limit(name: str, index: int, count: int) -> float:
    """Return the usual limit for the tier `name`, which is at `index` among `count` tiers.

    A tier with one of the usual names has that name's limit. Any other takes it from its place: the
    lowest has Easy's, the highest has Elite's, and the rest lie between.
    """
    if name.casefold() in USUAL_MISS_LIMITS:
        return USUAL_MISS_LIMITS[name.casefold()]
    limits = list(USUAL_MISS_LIMITS.values())
    place = index / max(count - 1, 1) * (len(limits) - 1)
    return round(float(np.interp(place, range(len(limits)), limits)))
