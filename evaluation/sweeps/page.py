"""The page of a sweep: its answer, a chart of each thing that it measured, and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..presentation.charts import line_chart
from ..presentation.pages import page as render_template
from ..stats import Estimate

TextTable = list[list[str]]
"""A table is a list of rows of text, of which the first holds the headings."""
Line = Sequence[tuple[float, Estimate]]
"""A line is a list of settings, each with what was measured there."""


@dataclass(frozen=True)
class Panel:
    """One chart of a measurement against the setting. The page and the picture both draw these."""

    title: str
    axis: str
    """This names the setting, which runs along the horizontal axis."""
    lines: Sequence[Line]
    is_rate: bool
    level: float | None = None
    """A horizontal line is drawn at this value, such as an even share."""
    mark: float | None = None
    """An upright line is drawn at this setting, such as the current one."""


class Term(NamedTuple):
    """A word in a caption, which the page explains in a tooltip. parts.html lists the words."""

    name: str


@dataclass(frozen=True)
class PageSection:
    """A heading, a caption and some charts. A section with no charts shows the sweep's picture."""

    title: str
    caption: Sequence[str | Term]
    panels: Sequence[Panel]
    legend: Sequence[str] = ()
    """This names the lines of the panels, if they have more than one each."""


@dataclass(frozen=True)
class SweepPage:
    """The content of a sweep's page."""

    title: str
    subtitle: str
    """This says how many games were played."""
    headline: str
    findings: Sequence[str]
    sections: Sequence[PageSection]
    tables: Sequence[tuple[str, TextTable]]
    """Each table comes with its board's name. If there are several, the reader picks one."""
    command: str
    """This command repeats the sweep."""
    probe_command: str = ""
    """This command plays a tournament with the blends that the sweep proposes."""


def render_page(page: SweepPage, picture: bytes) -> str:
    """Return the HTML of a sweep's page. `picture` is the sweep's PNG, and may be empty."""
    return render_template("sweep.html", sweep=page, picture=picture, chart_of=_chart)


def _chart(panel: Panel) -> dict[str, Any]:
    """Return `panel` in the form that the page's `chart` macro draws."""
    lines = [
        [(setting, estimate.value, estimate.low, estimate.high) for setting, estimate in line]
        for line in panel.lines
    ]
    return line_chart(
        panel.title, panel.axis, lines, rate=panel.is_rate, level=panel.level, mark=panel.mark
    )
