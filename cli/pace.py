"""Progress and the time left, for output that goes to a file or a CI log."""

import sys
import time

_EVERY_SECONDS = 10


class Pace:
    def __init__(self, label: str = "") -> None:
        self._label, self._next = label, time.monotonic() + _EVERY_SECONDS
        self._start: tuple[float, int, int] | None = None

    def left(self, done: int, total: int) -> str:
        """Judged from the first call on, since a resumed run starts with work already done."""
        self._start = began, had, planned = self._start or (time.monotonic(), done, total)
        if not had < done < total:
            return ""
        seconds = (time.monotonic() - began) * (total - done) / (done - had)
        amount = f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"
        # A search adds work as it goes, so only what it has planned so far can be timed.
        return f"{'about' if total == planned else 'at least'} {amount} left"

    def report(self, done: int, total: int) -> None:
        left = self.left(done, total)
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + _EVERY_SECONDS
            line = f"{self._label}: {done:,} of {total:,}" + (f", {left}" if left else "")
            print(line, file=sys.stderr, flush=True)
