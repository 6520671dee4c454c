"""`sweep number`: every metric against one number, or against two as heatmaps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ...envs.core import InputError, counted, placed
from ..balance.batch import Simulation
from ..balance.metrics import Metrics, metric_data, summarise
from ..balance.setup import Setup, batch_command
from ..balance.sweep_plots import curves_picture, heatmaps_picture
from ..balance.sweep_report import SweepText, clear_moves, curves_table, save_sweep
from ..ladders import numbers
from ..presentation.wording import columns, label, listed, metric_text
from ..running import Arena
from ..stats import changes
from .knobs import Knob, Point, each_once, find_knob, turned

MAX_POINTS = 400
_USUAL = 7
_HEADLINES = ("first_player_win_rate", "turns")


@dataclass(frozen=True)
class NumberGrid:
    setup: Setup
    knobs: Sequence[Knob]
    values: Sequence[Sequence[float]]
    setups: dict[Point, Setup]
    """For each point, and for the game as it is."""

    @property
    def asked(self) -> list[str]:
        pairs = zip(self.knobs, self.values, strict=True)
        return [f"{knob.name}={','.join(map(str, values))}" for knob, values in pairs]

    def settings(self) -> dict[str, Any]:
        return self.setup.settings() | {"the sweep": " ".join(self.asked)}


def plan_grid(setup: Setup, asked: Sequence[str]) -> NumberGrid:
    """Each item is NAME, or NAME=VALUES."""
    if not 1 <= len(asked) <= 2:
        raise InputError("name one number or two, as in  actions=1:5  or  actions=2,3,4")
    knobs, values = zip(*(_axis(setup, text) for text in asked), strict=True)
    each_once(knobs)
    if (count := math.prod(map(len, values))) > MAX_POINTS:
        raise InputError(
            f"{count:,} settings are past the limit of {MAX_POINTS}: give fewer values"
        )
    points = [tuple(knob.now for knob in knobs), *product(*values)]
    return NumberGrid(
        setup, knobs, values, {point: turned(setup, knobs, point) for point in points}
    )


def _axis(setup: Setup, text: str) -> tuple[Knob, list[float]]:
    with placed(text):
        name, _, given = text.rpartition("=") if "=" in text else (text, "", "")
        knob = find_knob(setup, name)
        if not given:
            # A wide range says what is allowed. What is likely lies near the value as it is.
            reach = max(abs(knob.now), 3 if knob.whole else (knob.high - knob.low) / 2)
            ends = max(knob.low, knob.now - reach), min(knob.high, knob.now + reach)
            spread = np.linspace(*ends, _USUAL).tolist() if knob.low < knob.high else []
            return knob, sorted({knob.now, *map(knob.nearest, spread)})
        items = []
        for item in filter(str.strip, given.split(",")):
            ends = numbers(item.split(":"), "the values") if item.count(":") == 1 else []
            step = 1 if knob.whole or not ends else (ends[1] - ends[0]) / (_USUAL - 1) or 1
            items.append(f"{item}:{step}" if ends else item)
        return knob, sorted({*map(knob.checked, numbers(items, "the values", MAX_POINTS))})


def sweep_grid(grid: NumberGrid, arena: Arena, plots: bool = True) -> str:
    """Play every point on the same deals, write the files, and return a summary."""
    works = {point: Simulation(setup, rows=False) for point, setup in grid.setups.items()}
    arena.run([*works.values()])
    batches = {point: summarise(work.setup, work.tally) for point, work in works.items()}
    names, now = [knob.name for knob in grid.knobs], tuple(knob.now for knob in grid.knobs)
    unchanged, points = batches[now], {point: batches[point] for point in product(*grid.values)}
    figures = {point: batch.metrics for point, batch in points.items()}
    title = f"{unchanged.title}, by {listed(names)}"
    deal = f"{counted(unchanged.games, 'game')} for each, seed {grid.setup.deal.seed}"
    sentence, findings = _findings(names, unchanged, points)
    if len(names) == 1:
        curves = {x: each for (x,), each in figures.items()}
        draw = partial(curves_picture, title, names[0], curves, now[0])
        table = curves_table({f"{x:g}": each for x, each in curves.items()})
        shown = [table]
    else:
        draw = partial(heatmaps_picture, title, names, figures, now)
        across = curves_table({", ".join(f"{v:g}" for v in p): f for p, f in figures.items()})
        table = [[", ".join(names), *(row[0] for row in across[1:])]]
        table += map(list, list(zip(*across, strict=True))[1:])
        shown, findings = [_square(grid, points, name) for name in _HEADLINES], []
    # Any one setting shows that a network learned other numbers, so they need not all be told.
    findings += next(filter(None, (each.stale_notes() for each in grid.setups.values())), [])
    text = SweepText(
        title, deal, sentence, findings, table,
        batch_command(grid.setup, plots, "sweep number", *grid.asked),
        names[0] if len(names) == 1 else "", [point[0] for point in points], now[0],
        "Every setting meets the same deals. A band is a 95% interval." if len(names) == 1
        else "Every setting meets the same deals.",
    )  # fmt: skip
    data = {
        "settings": grid.setup.settings(),
        "unchanged": _stored(unchanged),
        "points": [
            {"values": dict(zip(names, point, strict=True)), "metrics": _stored(batch)}
            for point, batch in points.items()
        ],
    }
    save_sweep(arena.out, data, text, draw if plots else None)
    tables = [columns(rows, "<" + ">" * (len(rows[0]) - 1)) for rows in shown]
    return "\n\n".join([f"{title}. {deal}", *tables, "\n".join([sentence, *findings])])


def _stored(batch: Metrics) -> dict[str, Any]:
    return {name: metric_data(figure) for name, figure in batch.metrics.items()}


def _square(grid: NumberGrid, points: dict[Point, Metrics], metric: str) -> list[list[str]]:
    (xs, ys), (across, down) = grid.values, (knob.name for knob in grid.knobs)
    rows = [[f"{down} {y:g}", *(metric_text(points[x, y].metrics[metric]) for x in xs)] for y in ys]
    return [[f"{label(metric)}, at {across}", *(f"{x:g}" for x in xs)], *rows]


def _findings(
    names: Sequence[str], unchanged: Metrics, points: dict[Point, Metrics]
) -> tuple[str, list[str]]:
    if all(batch.trace == unchanged.trace for batch in points.values()):
        return "No setting tried changed a single game.", []
    reach: dict[str, float] = {}
    for batch in points.values():
        for name, change in changes(unchanged.metrics, batch.metrics).items():
            if change.verdict == "moved":
                reach[name] = max(reach.get(name, 0), abs(change.errors))
    if not reach:
        return "Games change, but no metric moves beyond chance. More --games may show one.", []
    most = listed(map(label, sorted(reach, key=lambda name: -reach[name])), 4)
    return f"Changing {listed(names)} moves {most}.", [
        f"At {point[0]:g}: {'; '.join(moves)}."
        for point, batch in points.items()
        if (moves := clear_moves(unchanged.metrics, batch.metrics))
    ]
