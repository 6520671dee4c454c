"""What an `Arena` runs: games cut into jobs, whose results fold into totals."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from ...envs.user.data_files import DataFiles

Totals = TypeVar("Totals")


class Work(ABC, Generic[Totals]):
    """The totals may depend neither on how the games were cut up nor on who played them."""

    totals_type: type[Totals]
    """A dataclass, which the arena saves as JSON."""
    key: str
    """A digest of all that decides the totals. Saved progress is found by it."""
    total: int
    """Games in all."""
    done: int = 0
    """Games folded in so far."""
    least_jobs: int = 1
    """The arena would like so many, to keep its workers busy."""
    compiled: bool = False
    """The jobs release the GIL, so threads can run them, and no process need start."""

    @abstractmethod
    def jobs(self) -> Iterator[Callable[[], Any]]:
        """The jobs still to do. Each can be pickled, and run anywhere, even twice."""

    @abstractmethod
    def add(self, result: Any) -> None:
        """Fold in one job's result. Results come in the order of the jobs."""

    def data_files(self) -> DataFiles:
        """Of its game, for the arena to save."""
        return {}

    def check(self) -> None:
        """Raise if the last result ends the run. What it brought is saved first."""

    @abstractmethod
    def spot_checks(self) -> Iterator[Callable[[], bool]]:
        """Jobs that play some of the loaded games again, and say whether they went the same way."""

    @abstractmethod
    def save(self) -> Totals:
        """All progress so far."""

    @abstractmethod
    def load(self, saved: Totals) -> None:
        """Take up what `save` gave."""

    def saved_games(self) -> int:
        """How many games `save` would keep."""
        return self.done


cancelled = threading.Event()
"""Set while a run is being stopped. Threads can't be killed, so long jobs look here."""
