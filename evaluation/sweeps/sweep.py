"""The mechanism of every sweep: play all settings, then write a table, a plot and a page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from ...envs.io import RunKind
from ..running import Arena, Work
from .page import SweepPage, render_page

SWEEP_FILE, PICTURE_FILE, PAGE_FILE = "sweep.json", "sweep.png", "report.html"

Setting = TypeVar("Setting")
Result = TypeVar("Result")


@dataclass(frozen=True)
class SweepReport:
    """Everything that a finished sweep writes and prints."""

    summary: str
    """This is the text for the terminal."""
    data_files: Mapping[str, str | bytes]
    """These hold the results. sweep.json comes last, since the last file marks a finished run."""
    page: SweepPage
    draw_picture: Callable[[], bytes]
    """This returns the PNG. Drawing is slow, so it is done only if the picture is wanted."""


class Sweep(ABC, Generic[Setting, Result]):
    """A list of settings to try, such as values of a weight, and what to measure at each.

    Every setting must be played with the same seeds and openings, so that they compare fairly.
    """

    kind: ClassVar[RunKind] = "sweep"
    """The kind of run that the sweep's folder records."""
    settings: Sequence[Setting]

    @abstractmethod
    def run_settings(self) -> dict[str, Any]:
        """Return everything that decides the results, which a resumed run has to match."""

    @abstractmethod
    def stages(self) -> Sequence[Sequence[Work]]:
        """Return the games to play, as groups of work that the arena runs one after another.

        Create the work here and not in `__init__`. Its keys include the digests of the rules' data
        files, which a resumed run knows only once the arena is open.
        """

    @abstractmethod
    def result_at(self, setting: Setting) -> Result:
        """Return what was measured at one setting, once every stage has been played."""

    @abstractmethod
    def report(self, results: Sequence[Result], plots: bool) -> SweepReport:
        """Return the report of `results`, which are in the order of the settings.

        `plots` affects only the command that the report gives for repeating the sweep.
        """


def measure_sweep(sweep: Sweep[Any, Result], arena: Arena) -> list[Result]:
    """Play all the games of `sweep`, and return the result at each of its settings."""
    for works in sweep.stages():
        arena.run(works)
    return [sweep.result_at(setting) for setting in sweep.settings]


def run_sweep(sweep: Sweep[Any, Any], arena: Arena, plots: bool = True) -> str:
    """Play `sweep`, write its files into the arena's folder, and return a summary.

    Without `plots`, neither the picture nor the page is written.
    """
    report = sweep.report(measure_sweep(sweep, arena), plots)
    drawn = picture_and_page(report.page, report.draw_picture()) if plots else {}
    arena.out.write({**drawn, **report.data_files}, kind=sweep.kind)
    return f"{report.summary}\nWrote {arena.out.path / (PAGE_FILE if plots else SWEEP_FILE)}"


def picture_and_page(page: SweepPage, picture: bytes) -> dict[str, str | bytes]:
    """Return a sweep's picture and its rendered page, by file name."""
    return {PICTURE_FILE: picture, PAGE_FILE: render_page(page, picture)}
