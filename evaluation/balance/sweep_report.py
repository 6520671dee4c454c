"""What `sweep weight` writes and prints."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...agents.files import write_files
from ..pages import page
from ..wording import columns, label, listed
from .changes import CLEAR, changes
from .metrics import Metrics
from .setup import Setup
from .sweep_plots import curves_picture, ranking_picture
from .weight_sweep import Lever, Point, rank_rows, swept_table

FORMAT = 1


def write_sweep(
    setup: Setup, unchanged: Metrics, points: Sequence[Point], out: Path, ranking: bool
) -> str:
    """Write sweep.json, sweep.png and report.html, and return a summary."""
    subject = f"{unchanged.title.rpartition(': ')[0]}, {setup.names[0]}"
    deal = f"{setup.rules.games:,} games a trial, seed {setup.rules.seed}"
    data = {
        "format": FORMAT,
        "settings": setup.settings(),
        "unchanged": {name: figure.model_dump() for name, figure in unchanged.metrics.items()},
        "points": [*map(_point_data, points)],
    }
    if ranking:
        levers = rank_rows(swept_table(setup), unchanged, points)
        title = f"{subject}: what each row moves"
        picture, table = ranking_picture(title, levers), _ranking_table(levers)
        findings, align = _ranking_findings(levers), "<><<"
        data |= _ranking_data(levers)
    else:
        axis, now = _axis(setup, points)
        title = f"{subject}: {axis}"
        picture, table = curves_picture(title, axis, points, now), _curves_table(points)
        findings, align = _curve_findings(unchanged, points), "<" + ">" * len(points)
    values = {"title": title, "deal": deal, "findings": findings, "table": table, "align": align}
    files = {
        "sweep.json": json.dumps(data, indent=1) + "\n",
        "sweep.png": picture,
        "report.html": page("sweep.html", picture=picture, ranking=ranking, clear=CLEAR, **values),
    }
    write_files({out / name: content for name, content in files.items()})
    return "\n".join([f"{title}. {deal}", "", columns(table, align), "", *findings])


def _point_data(point: Point) -> dict[str, Any]:
    trial = point.trial
    return {
        "weights": {row: round(trial.table.weights[row], 6) + 0.0 for row in trial.rows},
        "scale": trial.setting if trial.scaled else None,
        "same_games": point.same_games,
        "metrics": {name: figure.model_dump() for name, figure in point.figures.items()},
    }


def _axis(setup: Setup, points: Sequence[Point]) -> tuple[str, float | None]:
    """What is varied, and the unchanged table's place along it."""
    trial = points[0].trial
    if trial.scaled:
        return f"factor on {listed(trial.rows, 4)}", 1
    weights = {swept_table(setup).weights.get(row, 0) for row in trial.rows}
    return f"weight of {listed(trial.rows, 4)}", weights.pop() if len(weights) == 1 else None


def _setting(point: Point) -> str:
    return f"{'×' * point.trial.scaled}{point.trial.setting:g}"


def _curves_table(points: Sequence[Point]) -> list[list[str]]:
    names = dict.fromkeys(name for point in points for name in point.figures)
    rows = [
        [label(name), *(p.figures[name].text() if name in p.figures else "" for p in points)]
        for name in names
    ]
    return [["metric", *map(_setting, points)], *rows]


def _curve_findings(unchanged: Metrics, points: Sequence[Point]) -> list[str]:
    if all(point.same_games for point in points):
        return ["No setting tried changed a single game."]
    findings = []
    for point in points:
        moved = [
            f"{label(name)} {change.text} ({change.margin_text})"
            for name, change in changes(unchanged.metrics, point.batch.metrics).items()
            if change.verdict == "moved"
        ]
        if not (point.strength.low or 0) <= 0.5 <= (point.strength.high or 1):
            word = "stronger" if point.strength.value > 0.5 else "weaker"
            moved.append(f"the table is {word} ({point.strength.interval})")
        if moved:
            findings.append(f"At {_setting(point)}: {'; '.join(moved)}.")
    return findings or [
        "Games change, but no metric moves beyond chance. More --games may show one."
    ]


def _ranking_table(levers: Sequence[Lever]) -> list[list[str]]:
    def effect(lever: Lever) -> str:
        moves = [
            f"{label(name)} {change.text} at {_setting(point)}"
            for name, (point, change) in list(lever.clear.items())[:2]
        ]
        more = [f"{len(lever.clear) - 2} more"] * (len(lever.clear) > 2)
        return "; ".join(moves + more) or ("nothing" if lever.does_nothing else "within noise")

    rows = [
        [lever.row, f"{lever.weight:g}", ", ".join(map(_setting, lever.points)), effect(lever)]
        for lever in levers
    ]
    return [["row", "weight", "tried", "moves"], *rows]


def _quiet(levers: Sequence[Lever]) -> tuple[list[str], list[str]]:
    """Rows that changed no game, and rows that changed games but no metric."""
    nothing = [lever.row for lever in levers if lever.does_nothing]
    return nothing, [lever.row for lever in levers if not lever.does_nothing and not lever.clear]


def _ranking_findings(levers: Sequence[Lever]) -> list[str]:
    nothing, faint = _quiet(levers)
    findings = [f"Do nothing (no game changed): {', '.join(nothing) or 'none'}."]
    if faint:
        findings.append(f"Change games, but no metric beyond chance: {', '.join(faint)}.")
    return findings


def _ranking_data(levers: Sequence[Lever]) -> dict[str, Any]:
    by_metric: dict[str, list[dict[str, Any]]] = {}
    for lever in levers:
        for name, (point, change) in lever.moves.items():
            entry = {"row": lever.row, "at": point.trial.setting, "change": change.amount}
            by_metric.setdefault(name, []).append(entry | {"verdict": change.verdict})
    for entries in by_metric.values():
        entries.sort(key=lambda entry: -abs(entry["change"]))
    nothing, faint = _quiet(levers)
    ranking = [lever.row for lever in levers]
    return {
        "ranking": ranking,
        "by_metric": by_metric,
        "do_nothing": nothing,
        "within_noise": faint,
    }
