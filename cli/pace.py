"""Estimates of the time that a long piece of work has left, and the words that report it."""

import sys
import time

_EVERY_SECONDS = 9
"""A log gets a line of progress this often, which is before a heartbeat would be due."""
_LONG_ROUND_SECONDS = 5
"""In open-ended work, the end of a round is only estimated once it has run this long."""


class Pace:
    """Estimates the time left from the reports of `done` and `total` that it gets as work goes on.

    Work that is `open_ended`, such as a search, comes in rounds, and each round raises the total.
    Nobody knows how many will follow, so only the end of a long round is estimated. Any work whose
    total changes is taken to be open-ended from then on.
    """

    def __init__(self, label: str = "", open_ended: bool = False) -> None:
        """Start the clock. `label` begins each line that `report` prints."""
        self._label, self._open_ended = label, open_ended
        self._began = self._round_began = time.monotonic()
        self._next_line = self._began + _EVERY_SECONDS
        self._total: int | None = None
        self._done_at_first = 0
        """The work that was done when the round began. A resumed run starts with some."""

    def left(self, done: int, total: int) -> str:
        """Note that `done` of `total` units are done, and return "about 3 min left" or the like.

        Return "" if the time left is not known.
        """
        now = time.monotonic()
        if total != self._total:
            self._open_ended |= self._total is not None
            self._total, self._done_at_first, self._round_began = total, done, now
        seconds_spent = now - self._round_began
        is_short_round = self._open_ended and seconds_spent < _LONG_ROUND_SECONDS
        if is_short_round or not self._done_at_first < done < total:
            return ""
        amount = _duration_in_words(seconds_spent * (total - done) / (done - self._done_at_first))
        return f"about {amount} left{' in this round' if self._open_ended else ''}"

    def text(self, done: int, total: int) -> str:
        """Note the progress, and return it as a text such as "40 of 100, about 3 min left".

        With no estimate, open-ended work gives the time spent, and other work only the counts.
        """
        if left := self.left(done, total):
            return f"{done:,} of {total:,}, {left}"
        if self._open_ended:
            seconds_spent = _duration_in_words(time.monotonic() - self._began)
            return f"{done:,} in {seconds_spent}, and it goes on until it has an answer"
        return f"{done:,} of {total:,}"

    def report(self, done: int, total: int) -> None:
        """Note the progress, and print its `text` on stderr, at most every `_EVERY_SECONDS`.

        This suits output that goes to a file or a CI log.
        """
        from ..envs.heartbeat import note_output

        text = self.text(done, total)
        if time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + _EVERY_SECONDS
            note_output()
            print(f"{self._label}: {text}", file=sys.stderr, flush=True)


def _duration_in_words(seconds: float) -> str:
    """Return a duration as whole minutes or, if it is short, as whole seconds."""
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"
