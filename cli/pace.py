"""How far a long piece of work has got, and how much time is left, as far as that can be known."""

import sys
import time

_EVERY_SECONDS = 10
_LONG_ROUND_SECONDS = 5


class Pace:
    """Is told `done` and `total` as work goes on.

    Work that is `open_ended`, such as a search, comes in rounds, and each round raises the total.
    Nobody knows how many will follow, so only a long round's own end is foretold. Any work whose
    total changes is taken to be open-ended from then on.
    """

    def __init__(self, label: str = "", open_ended: bool = False) -> None:
        self._label, self._open_ended = label, open_ended
        self._began = self._round_began = time.monotonic()
        self._next_line = self._began + _EVERY_SECONDS
        self._total: int | None = None
        self._done_at_first = 0
        """At the round's first report. A resumed run starts with work already done."""

    def left(self, done: int, total: int) -> str:
        """The time left in words, or "" if it is not known."""
        now = time.monotonic()
        if total != self._total:
            self._open_ended |= self._total is not None
            self._total, self._done_at_first, self._round_began = total, done, now
        spent = now - self._round_began
        is_short_round = self._open_ended and spent < _LONG_ROUND_SECONDS
        if is_short_round or not self._done_at_first < done < total:
            return ""
        amount = _in_words(spent * (total - done) / (done - self._done_at_first))
        return f"about {amount} left{' in this round' if self._open_ended else ''}"

    def text(self, done: int, total: int) -> str:
        """What is done, with the time left or else the time spent."""
        if left := self.left(done, total):
            return f"{done:,} of {total:,}, {left}"
        if self._open_ended:
            spent = _in_words(time.monotonic() - self._began)
            return f"{done:,} in {spent}, and it goes on until it has an answer"
        return f"{done:,} of {total:,}"

    def report(self, done: int, total: int) -> None:
        """Print a line now and then, for output that goes to a file or a CI log."""
        from ..envs.core.heartbeat import silence_broken

        text = self.text(done, total)
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _EVERY_SECONDS
            silence_broken()
            print(f"{self._label}: {text}", file=sys.stderr, flush=True)


def _in_words(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"
