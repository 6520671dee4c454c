"""Playing in rounds that double, for as long as an arena's deadline allows."""

import time
from collections.abc import Iterator

from ..running import Deadline


def growing_rounds(first: int, most: int, deadline: Deadline) -> Iterator[int]:
    """Yield the games of each round, from `first`, until they add up to `most` or time is up.

    The caller plays a round before it asks for the next, which is cut down to the time that is
    left.
    """
    began, played, games = time.monotonic(), 0, min(first, most)
    while games > 0 and deadline.allows():
        yield games
        played += games
        seconds_a_game = max(time.monotonic() - began, 1e-9) / played
        games = int(min(played, most - played, max(deadline.seconds_left, 0) / seconds_a_game))
        if games < min(first, most - played):
            return
