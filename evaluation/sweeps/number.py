"""`sweep number`, which measures every metric as one number changes, or as two do.

A number is a parameter of the rules or a player's weight. A setting, or `Point`, has a value for
each number, and a batch is the games played at one setting. VALUES is a list of values and of
START:STOP[:STEP] ranges, with commas between them.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from ...envs.core import InputError, counted, prefix_errors
from ..balance.batch import Simulation
from ..balance.metrics import Metrics
from ..balance.parameters import Parameter, Point, check_distinct, find_parameter, with_parameters
from ..balance.setup import Setup, batch_command
from ..balance.sides import SPREAD, side_metrics
from ..ladders import parse_numbers
from ..presentation.wording import figure_table, listed, metric_label, metric_text
from ..running import Work
from ..stats import changes
from .metric_report import (
    NO_GAME_CHANGED,
    NO_METRIC_MOVED,
    PageText,
    describe_moves,
    metric_report,
    metrics_data,
    metrics_table,
)
from .page import TextTable
from .plots import heatmaps_picture
from .sweep import Sweep, SweepReport

MAX_SETTINGS = 400
_DEFAULT_VALUES = 7
"""A number takes this many values if the user lists none, or gives a range with no step."""
_MIN_INTEGER_RADIUS = 3
"""By default, a whole number is tried at least this far to each side of its current value."""


class NumberSweep(Sweep[Point, Metrics]):
    """A batch of games at each combination of the values of one or two numbers."""

    def __init__(self, setup: Setup, arguments: Sequence[str]) -> None:
        """Plan the sweep from the command's `arguments`, each of which is NAME or NAME=VALUES."""
        if not 1 <= len(arguments) <= 2:
            raise InputError("name one number or two, as in  actions=1:5  or  actions=2,3,4")
        parameters, values = zip(*(_parse_axis(setup, text) for text in arguments), strict=True)
        check_distinct(parameters)
        if (count := math.prod(map(len, values))) > MAX_SETTINGS:
            raise InputError(
                f"{count:,} settings are past the limit of {MAX_SETTINGS}: give fewer values"
            )
        self.settings = list(product(*values))
        self._setup, self._values = setup, values
        self._names = [parameter.name for parameter in parameters]
        self._current = tuple(parameter.current for parameter in parameters)
        self._setups = {
            point: with_parameters(setup, parameters, point)
            for point in (self._current, *self.settings)
        }

    @cached_property
    def _batches(self) -> dict[Point, Simulation]:
        """Return the batch to play at each setting, and at the numbers' current values."""
        return {point: Simulation(each, count_usage=False) for point, each in self._setups.items()}

    @property
    def _arguments(self) -> list[str]:
        """Return the command's arguments, with every value written out."""
        axes = zip(self._names, self._values, strict=True)
        return [f"{name}={','.join(map(str, values))}" for name, values in axes]

    def run_settings(self) -> dict[str, Any]:
        """Return what a resumed run has to match: the games' setup, and the values tried."""
        return self._setup.settings() | {"the sweep": " ".join(self._arguments)}

    def stages(self) -> list[list[Work]]:
        """Return all the batches as a single group, since they can be played together."""
        return [[*self._batches.values()]]

    def result_at(self, setting: Point) -> Metrics:
        """Return the metrics of the batch that was played with these values of the numbers."""
        return self._batches[setting].metrics()

    def report(self, results: Sequence[Metrics], plots: bool) -> SweepReport:
        """Return a report with curves for one number, or with heatmaps for two.

        `results` are in the order of the settings. `plots` affects only the command that the report
        gives for repeating the sweep.
        """
        names, unchanged = self._names, self.result_at(self._current)
        batch_at = dict(zip(self.settings, results, strict=True))
        metrics_at = {point: batch.metrics for point, batch in batch_at.items()}
        title = f"{unchanged.title}, by {listed(names)}"
        table = metrics_table({_point_text(point): each for point, each in metrics_at.items()})
        caption = "Every setting meets the same deals."

        if len(names) == 1:
            axis, draw_picture, printed_tables = names[0], None, [table]
            caption += " A band is a 95% interval."
            findings = [
                f"At {_point_text(point)}: {'; '.join(moves)}."
                for point, metrics in metrics_at.items()
                if (moves := describe_moves(unchanged.metrics, metrics))
            ]
        else:
            axis, findings = "", []
            draw_picture = partial(heatmaps_picture, title, names, metrics_at, self._current)
            seating = unchanged.seating
            who_wins = SPREAD if seating.side_count > 2 else side_metrics(seating)[0]
            printed_tables = [self._grid(batch_at, metric) for metric in (who_wins, "turns")]
            # There are too many settings for a column each, so the page gives each a row.
            table = [list(column) for column in zip(*table, strict=True)]
            table[0][0] = ", ".join(names)
        # One setting is enough to show that a network was trained with other numbers.
        findings += next(filter(None, (each.stale_notes() for each in self._setups.values())), [])

        text = PageText(
            title=title,
            deal=f"{counted(unchanged.games, 'game')} for each, seed {self._setup.deal.seed}",
            sentence=_headline(names, unchanged, results),
            findings=findings,
            table=table,
            command=batch_command(self._setup, plots, "sweep number", *self._arguments),
            axis=axis,
            settings=[point[0] for point in self.settings],
            now=self._current[0],
            about=caption,
        )
        data = {
            "settings": self._setup.settings(),
            "unchanged": metrics_data(unchanged.metrics),
            "points": [
                {"values": dict(zip(names, point, strict=True)), "metrics": metrics_data(metrics)}
                for point, metrics in metrics_at.items()
            ],
        }
        answer = "\n".join([text.sentence, *findings])
        summary = "\n\n".join([f"{title}. {text.deal}", *map(figure_table, printed_tables), answer])
        return metric_report(summary, data, text, draw_picture)

    def _grid(self, batch_at: Mapping[Point, Metrics], metric: str) -> TextTable:
        """Return a table of one metric, with the first number across and the second down."""
        (xs, ys), (x_name, y_name) = self._values, self._names
        rows = [
            [f"{y_name} {y:g}", *(metric_text(batch_at[x, y].metrics[metric]) for x in xs)]
            for y in ys
        ]
        return [[f"{metric_label(metric)}, at {x_name}", *(f"{x:g}" for x in xs)], *rows]


def _parse_axis(setup: Setup, text: str) -> tuple[Parameter, list[float]]:
    """Return the number that `text` (NAME or NAME=VALUES) names, and its values in order."""
    with prefix_errors(text):
        name, _, values_text = text.rpartition("=") if "=" in text else (text, "", "")
        parameter = find_parameter(setup, name)
        if not values_text:
            return parameter, _default_values(parameter)
        items = [_with_step(parameter, item) for item in values_text.split(",") if item.strip()]
        values = parse_numbers(items, "the values", MAX_SETTINGS)
        return parameter, sorted({*map(parameter.checked, values)})


def _default_values(parameter: Parameter) -> list[float]:
    """Return the values to try if the user lists none: the current one, and a few around it."""
    current = parameter.current
    radius = max(abs(current), _MIN_INTEGER_RADIUS if parameter.is_integer else parameter.span / 2)
    low, high = max(parameter.low, current - radius), min(parameter.high, current + radius)
    spread = np.linspace(low, high, _DEFAULT_VALUES).tolist() if parameter.span > 0 else []
    return sorted({current, *map(parameter.nearest, spread)})


def _with_step(parameter: Parameter, item: str) -> str:
    """Return `item` with a step added if it is a range START:STOP, and otherwise unchanged.

    The step is 1 for a whole number, and otherwise gives `_DEFAULT_VALUES` values.
    """
    if item.count(":") != 1:
        return item
    start, stop = parse_numbers(item.split(":"), "the values")
    step = 1 if parameter.is_integer else (stop - start) / (_DEFAULT_VALUES - 1) or 1
    return f"{item}:{step}"


def _point_text(point: Point) -> str:
    """Return the values of one setting as text, as in "2, 0.5"."""
    return ", ".join(f"{value:g}" for value in point)


def _headline(names: Sequence[str], unchanged: Metrics, batches: Sequence[Metrics]) -> str:
    """Return a sentence that names the metrics which the sweep moved most, or says that none moved.

    `names` are the varied numbers. Each setting's results in `batches` are compared with
    `unchanged`, the results at the current values.
    """
    if all(batch.trace == unchanged.trace for batch in batches):
        return NO_GAME_CHANGED
    largest_moves: dict[str, float] = {}  # They are in standard errors.
    for batch in batches:
        for name, change in changes(unchanged.metrics, batch.metrics).items():
            if change.verdict == "moved":
                largest_moves[name] = max(largest_moves.get(name, 0), abs(change.errors))
    if not largest_moves:
        return NO_METRIC_MOVED
    ranked = sorted(largest_moves, key=lambda name: -largest_moves[name])
    return f"Changing {listed(names)} moves {listed(map(metric_label, ranked), 4)}."
