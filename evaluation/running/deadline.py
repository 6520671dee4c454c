"""The time by which some work should end, for the few commands that are given one."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager


class Deadline:
    """A time limit, which work asks before each piece that it could do without.

    A piece that decides a later result has a name. If it is refused, a resumed run is told so, and
    refuses it too, so that it comes to the same result.
    """

    def __init__(
        self,
        seconds: float = math.inf,
        refused: Collection[str] = (),
        on_refusal: Callable[[str], None] = lambda name: None,
        reserve: float = 0,
    ) -> None:
        """Set the limit so many `seconds` from now. By default there is none.

        `refused` names the pieces that were left out before, and `on_refusal` is told each new one.
        The `reserve` is so many further seconds, which are kept back for the last piece of work.
        """
        self.reserve = reserve
        self._end, self._refused, self._on_refusal = time.monotonic() + seconds, refused, on_refusal

    @property
    def seconds_left(self) -> float:
        """Return the seconds until the limit, which are negative once it has passed."""
        return self._end - time.monotonic()

    @property
    def seconds_with_reserve(self) -> float:
        """Return the seconds that are left to work that may use up the reserve."""
        return self.seconds_left + self.reserve

    def allows(self, seconds: float = 0, name: str = "") -> bool:
        """Return whether to start a piece of work that is expected to take so many `seconds`."""
        if name in self._refused:
            return False
        if not (fits := seconds <= self.seconds_left) and name:
            self._on_refusal(name)
        return fits

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Set the limit so many `seconds` from now, for the length of a `with` block."""
        end, self._end = self._end, time.monotonic() + seconds
        try:
            yield
        finally:
            self._end = end
