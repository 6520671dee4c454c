"""The interface of what an `Arena` runs: games cut into jobs, whose results fold into totals."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from ...envs.user.data_files import DataFiles

Totals = TypeVar("Totals")


class Work(ABC, Generic[Totals]):
    """A set of games that an `Arena` can run, save and resume.

    The totals must depend neither on how the games are cut into jobs nor on which worker plays
    them.
    """

    totals_type: type[Totals]
    """The dataclass of the totals, which the arena saves as JSON."""
    key: str
    """A digest of all that decides the totals. Saved progress is found by it."""
    total: int
    """The number of games in all."""
    done: int = 0
    """The number of games whose results have been added."""
    least_jobs: int = 1
    """The arena sets this to the number of jobs that would keep its workers busy."""
    compiled: bool = False
    """Whether the jobs release the GIL, so that threads can run them and no process need start."""

    @abstractmethod
    def jobs(self) -> Iterator[Callable[[], Any]]:
        """Yield the jobs that are still to do.

        Each can be pickled, and run anywhere, even twice.
        """

    @abstractmethod
    def add(self, result: Any) -> None:
        """Add one job's result to the totals and to `done`. Results come in the jobs' order."""

    def data_files(self) -> DataFiles:
        """Return the digests of the files that the rules have read, for the arena to save."""
        return {}

    def check(self) -> None:
        """Raise an error if the result that was just added must stop the run.

        The arena calls this after each `add`, and still saves the games in that result. By default
        it does nothing.
        """

    @abstractmethod
    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Yield jobs that replay a few of the games which `load` restored.

        Each job returns whether its games went the same way as before.
        """

    @abstractmethod
    def save(self) -> Totals:
        """Return all progress so far."""

    @abstractmethod
    def load(self, saved: Totals) -> None:
        """Restore the progress that `save` returned."""

    def saved_games(self) -> int:
        """Return how many games `save` would keep."""
        return self.done


cancelled = threading.Event()
"""This is set while a run is being stopped. Threads can't be killed, so long jobs check it."""
