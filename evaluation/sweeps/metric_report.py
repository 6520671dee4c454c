"""The report of a sweep that measures a game's metrics, which is any sweep but `sweep blend`.

A sweep plays games at each of several settings, such as values of a weight or of a number in the
rules. A metric is a figure averaged over those games, such as the number of turns.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...envs.io import as_json, validate
from ..balance.metrics import Metric, metric_data
from ..presentation.wording import change_text, margin_text, metric_label, metric_text, shortened
from ..stats import CLEAR, Estimate, Rate, changes
from .page import PageSection, Panel, SweepPage, Term, TextTable
from .plots import curves_picture
from .sweep import SWEEP_FILE, SweepReport

FORMAT = 1
STRENGTH = "share_against_unchanged"
"""A sweep of weights adds this metric: the changed table's share against the unchanged one."""
NO_GAME_CHANGED = "No setting tried changed a single game."
NO_METRIC_MOVED = "Games change, but no metric moves beyond chance. More --games may show one."


@dataclass
class PageText:
    """The text of the page, which sweep.json stores under these keys so that it can be redrawn."""

    title: str
    deal: str
    """This gives the number of games and the seed."""
    sentence: str
    """This is the headline."""
    findings: list[str]
    table: Annotated[TextTable, Field(min_length=1)]
    command: str
    axis: str
    """This names what is varied. It is empty if the page shows the picture instead of charts."""
    settings: list[float]
    """This gives each point's place along the axis."""
    now: float | None
    """This is the unchanged game's place along the axis, if it has one."""
    about: str = ""
    """This is the caption of the charts. It is empty for a sweep of weights, which has its own."""


class _StoredPoint(BaseModel):
    """The metrics at one setting."""

    metrics: dict[str, Metric]


class MetricSweepFile(BaseModel):
    """The parts of sweep.json from which the page is drawn."""

    points: list[_StoredPoint]
    page: PageText

    def panels(self) -> dict[str, Panel]:
        """Return a chart of each metric against the setting, by the metric's name.

        There are none if `page.axis` is empty, as when two numbers were varied.
        """
        text, lines = self.page, {}
        for setting, point in zip(text.settings, self.points, strict=False):
            for name, estimate in point.metrics.items():
                lines.setdefault(name, []).append((setting, estimate))
        return {
            name: Panel(
                metric_label(name),
                shortened(text.axis),
                [line],
                is_rate=isinstance(next(estimate for _, estimate in line), Rate),
                mark=text.now,
            )
            for name, line in lines.items()
            if text.axis
        }

    def sweep_page(self) -> SweepPage:
        """Return the content of the page."""
        text, panels = self.page, [*self.panels().values()]
        caption = [text.about] if text.about else _weight_caption(has_charts=bool(panels))
        threshold = f" A metric counts as moved at {CLEAR} standard errors."
        return SweepPage(
            title=text.title,
            subtitle=text.deal,
            headline=text.sentence,
            findings=text.findings,
            sections=[PageSection("metrics", [*caption, threshold], panels)],
            tables=[("", text.table)],
            command=text.command,
        )


def metric_report(
    summary: str,
    data: Mapping[str, Any],
    text: PageText,
    draw_picture: Callable[[], bytes] | None = None,
) -> SweepReport:
    """Return the report of a sweep whose sweep.json holds `data` and `text`.

    `summary` is the text for the terminal. `data["points"]` lists a dict for each setting, with its
    "metrics". `draw_picture` returns the PNG, which by default shows each metric's curve.
    """
    content = {"format": FORMAT, **data, "page": as_json(text)}
    file = validate(MetricSweepFile, content, "")
    return SweepReport(
        summary,
        {SWEEP_FILE: json.dumps(content, indent=1) + "\n"},
        file.sweep_page(),
        draw_picture or partial(_metric_curves_picture, file),
    )


def metrics_data(metrics: Mapping[str, Estimate]) -> dict[str, Any]:
    """Return the metrics at one setting as JSON data for sweep.json."""
    return {name: metric_data(estimate) for name, estimate in metrics.items()}


def metrics_table(metrics_at: Mapping[str, Mapping[str, Estimate]]) -> TextTable:
    """Return a table with a row for each metric, and a column for each setting.

    `metrics_at` maps each column's heading to the metrics at that setting, by name.
    """
    columns = metrics_at.values()
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [
        [
            metric_label(name),
            *(metric_text(column[name]) if name in column else "" for column in columns),
        ]
        for name in names
    ]
    return [["metric", *metrics_at], *rows]


def describe_moves(before: Mapping[str, Estimate], after: Mapping[str, Estimate]) -> list[str]:
    """Return a phrase, such as "turns +1.20 (±0.31)", for each metric that moved beyond chance."""
    return [
        f"{metric_label(name)} {change_text(change)} ({margin_text(change)})"
        for name, change in changes(before, after).items()
        if change.verdict == "moved"
    ]


def _metric_curves_picture(file: MetricSweepFile) -> bytes:
    """Return a PNG of each metric's curve. The chart of `STRENGTH` has a line at 50%."""
    panels = [
        replace(panel, level=0.5) if name == STRENGTH else panel
        for name, panel in file.panels().items()
    ]
    return curves_picture(file.page.title, file.page.axis, panels)


def _weight_caption(has_charts: bool) -> list[str | Term]:
    """Return the caption for the page of a `sweep weight`, as pieces of text and tooltip terms.

    A sweep of named weights `has_charts`. One that ranks all the weights has none.
    """
    caption = [
        "The metrics are of the changed table in every seat. The ",
        Term("share"),
        " is against the unchanged table, over that many games in each seat. ",
    ]
    if has_charts:
        band = ["A band is an ", Term("interval"), ", and an upright line is the unchanged table."]
        return [*caption, *band]
    return [
        *caption,
        "Each row is tried at 0 and at twice its weight; a row with no weight, at plus and minus "
        "the table's average.",
    ]
