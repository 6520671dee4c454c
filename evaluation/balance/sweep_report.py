"""What `sweep weight` writes and prints."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...envs.io import OutputFolder, as_json, read_bytes, read_stored, validate
from ..presentation.charts import line_chart
from ..presentation.pages import page
from ..presentation.wording import (
    change_text,
    columns,
    interval_text,
    label,
    listed,
    margin_text,
    metric_text,
    short,
)
from ..stats import CLEAR, Estimate, Rate, changes
from .metrics import Metric, Metrics, metric_data
from .setup import Setup, batch_command
from .sweep_plots import curves_picture, ranking_picture
from .weight_sweep import RowEffect, TrialResult, rank_rows, swept_table

FORMAT = 1


@dataclass
class SweepText:
    """What the page says, kept in sweep.json so that it can be drawn again."""

    title: str
    deal: str
    sentence: str
    findings: list[str]
    table: Annotated[list[list[str]], Field(min_length=1)]
    command: str
    axis: str
    """Empty if the page shows a picture, as for a ranking of all rows."""
    settings: list[float]
    now: float | None
    about: str = ""
    """How the games were played, if it is no sweep of a weight."""


class _Point(BaseModel):
    metrics: dict[str, Metric]


class _File(BaseModel):
    points: list[_Point]
    page: SweepText


def sweep_html(folder: Path) -> str:
    file = read_stored(folder / "sweep.json", _File, "sweep that holds its page", "sweep again")
    is_pictured = not file.page.axis and (folder / "sweep.png").exists()
    return _page(file, read_bytes(folder / "sweep.png") if is_pictured else b"")


def _page(file: _File, picture: bytes) -> str:
    text, charts = file.page, []
    for name in dict.fromkeys(name for point in file.points for name in point.metrics if text.axis):
        found = [
            (x, p.metrics[name])
            for x, p in zip(text.settings, file.points, strict=False)
            if name in p.metrics
        ]
        if found:
            line, rate = [(x, *figure[:3]) for x, figure in found], isinstance(found[0][1], Rate)
            charts.append(
                line_chart(label(name), short(text.axis), [line], rate=rate, mark=text.now)
            )
    return page("sweep.html", text=text, charts=charts, picture=picture, clear=CLEAR)


def save_sweep(
    out: OutputFolder, data: dict[str, Any], text: SweepText, draw: Callable[[], bytes] | None
) -> None:
    """`draw` gives the picture. Without it, there is neither a picture nor a page."""
    data = {"format": FORMAT, **data, "page": as_json(text)}
    drawn = {}
    if draw:
        picture = draw()
        drawn = {"sweep.png": picture, "report.html": _page(validate(_File, data, ""), picture)}
    out.write({**drawn, "sweep.json": json.dumps(data, indent=1) + "\n"}, kind="sweep")


def write_sweep(
    setup: Setup,
    unchanged: Metrics,
    results: Sequence[TrialResult],
    out: OutputFolder,
    ranking: bool,
    plots: bool = True,
) -> str:
    """Write sweep.json, with `plots` also sweep.png and report.html, and return a summary."""
    subject = f"{unchanged.title.rpartition(': ')[0]}, {setup.names[0]}"
    deal = f"{setup.deal.games:,} games a trial, seed {setup.deal.seed}"
    data = {
        "settings": setup.settings(),
        "unchanged": {name: metric_data(figure) for name, figure in unchanged.metrics.items()},
        "points": [*map(_result_data, results)],
    }
    (named,) = (setup.ladder and setup.ladder.origin.get("players")) or [None]
    if ranking:
        effects = rank_rows(swept_table(setup), unchanged, results)
        title = f"{subject}: what each row moves"
        draw, table = partial(ranking_picture, title, effects), _ranking_table(effects)
        findings, align = _ranking_findings(effects), "<><<"
        data |= _ranking_data(effects)
        movers, axis, now = [effect.row for effect in effects if effect.clear], "", None
        sentence = (
            f"The rows that move the game most: {listed(movers[:3])}."
            if movers
            else "No row moves a metric beyond chance."
        )
        command = batch_command(setup, plots, "sweep weight", players=None, table=named)
    else:
        axis, now = _axis(setup, results)
        title = f"{subject}: {axis}"
        points = {result.trial.setting: result.figures for result in results}
        draw = partial(curves_picture, title, axis, points, now)
        table = curves_table({_setting(result): result.figures for result in results})
        findings, align = _curve_findings(unchanged, results), "<" + ">" * len(results)
        trials = [result.trial for result in results]
        moving = [
            _setting(r)
            for r in results
            if any(f.startswith(f"At {_setting(r)}:") for f in findings)
        ]
        sentence = f"The {axis} matters at {listed(moving)}." if moving else findings[0]
        asked = {"scales" if trials[0].scaled else "values": [trial.setting for trial in trials]}
        command = batch_command(
            setup, plots, "sweep weight", *trials[0].rows, players=None, table=named, **asked
        )
    shown = [line for line in findings if line != sentence]
    settings = [result.trial.setting for result in results]
    text = SweepText(title, deal, sentence, shown, table, command, axis, settings, now)
    save_sweep(out, data, text, draw if plots else None)
    return "\n".join([f"{title}. {deal}", "", columns(table, align), "", *findings])


def _result_data(result: TrialResult) -> dict[str, Any]:
    trial = result.trial
    return {
        "weights": {row: round(trial.table.weights[row], 6) + 0.0 for row in trial.rows},
        "scale": trial.setting if trial.scaled else None,
        "same_games": result.same_games,
        "metrics": {name: metric_data(figure) for name, figure in result.figures.items()},
    }


def _axis(setup: Setup, results: Sequence[TrialResult]) -> tuple[str, float | None]:
    """What is varied, and the unchanged table's place along it."""
    trial = results[0].trial
    if trial.scaled:
        return f"factor on {listed(trial.rows, 4)}", 1
    weights = {swept_table(setup).weights.get(row, 0) for row in trial.rows}
    return f"weight of {listed(trial.rows, 4)}", weights.pop() if len(weights) == 1 else None


def _setting(result: TrialResult) -> str:
    return f"{'×' if result.trial.scaled else ''}{result.trial.setting:g}"


def curves_table(points: Mapping[str, Mapping[str, Estimate]]) -> list[list[str]]:
    names = dict.fromkeys(name for figures in points.values() for name in figures)
    rows = [
        [label(name), *(metric_text(p[name]) if name in p else "" for p in points.values())]
        for name in names
    ]
    return [["metric", *points], *rows]


def clear_moves(before: Mapping[str, Estimate], after: Mapping[str, Estimate]) -> list[str]:
    return [
        f"{label(name)} {change_text(change)} ({margin_text(change)})"
        for name, change in changes(before, after).items()
        if change.verdict == "moved"
    ]


def _curve_findings(unchanged: Metrics, results: Sequence[TrialResult]) -> list[str]:
    if all(result.same_games for result in results):
        return ["No setting tried changed a single game."]
    findings = []
    for result in results:
        moved = clear_moves(unchanged.metrics, result.batch.metrics)
        if not result.strength.low <= 0.5 <= result.strength.high:
            word = "stronger" if result.strength.value > 0.5 else "weaker"
            moved.append(f"the table is {word} ({interval_text(result.strength)})")
        if moved:
            findings.append(f"At {_setting(result)}: {'; '.join(moved)}.")
    return findings or [
        "Games change, but no metric moves beyond chance. More --games may show one."
    ]


def _ranking_table(effects: Sequence[RowEffect]) -> list[list[str]]:
    def moves_text(effect: RowEffect) -> str:
        moves = [
            f"{label(name)} {change_text(change)} at {_setting(result)}"
            for name, (result, change) in list(effect.clear.items())[:2]
        ]
        more = [f"{len(effect.clear) - 2} more"] if len(effect.clear) > 2 else []
        return "; ".join(moves + more) or ("nothing" if effect.does_nothing else "within noise")

    rows = [
        [
            effect.row,
            f"{effect.weight:g}",
            ", ".join(map(_setting, effect.results)),
            moves_text(effect),
        ]
        for effect in effects
    ]
    return [["row", "weight", "tried", "moves"], *rows]


def _quiet(effects: Sequence[RowEffect]) -> tuple[list[str], list[str]]:
    """Rows that changed no game, and rows that changed games but no metric."""
    nothing = [effect.row for effect in effects if effect.does_nothing]
    return nothing, [
        effect.row for effect in effects if not effect.does_nothing and not effect.clear
    ]


def _ranking_findings(effects: Sequence[RowEffect]) -> list[str]:
    nothing, faint = _quiet(effects)
    findings = [f"Do nothing (no game changed): {', '.join(nothing) or 'none'}."]
    if faint:
        findings.append(f"Change games, but no metric beyond chance: {', '.join(faint)}.")
    return findings


def _ranking_data(effects: Sequence[RowEffect]) -> dict[str, Any]:
    by_metric: dict[str, list[dict[str, Any]]] = {}
    for effect in effects:
        for name, (result, change) in effect.moves.items():
            entry = {"row": effect.row, "at": result.trial.setting, "change": change.amount}
            by_metric.setdefault(name, []).append(entry | {"verdict": change.verdict})
    for entries in by_metric.values():
        entries.sort(key=lambda entry: -abs(entry["change"]))
    nothing, faint = _quiet(effects)
    ranking = [effect.row for effect in effects]
    return {
        "ranking": ranking,
        "by_metric": by_metric,
        "do_nothing": nothing,
        "within_noise": faint,
    }
