"""Planning and playing the trials of `sweep weight`. A trial is a table with some weights changed.

A table is a player made of rows, each a feature and its weight. A trial's table plays a batch of
games against itself, to measure the game, and duels against the unchanged table, to measure
strength. A fingerprint is a hash of how a table plays.
"""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...agents.tables import Table
from ...envs.core import InputError, unknown
from ...envs.io import normalize_name
from ..balance.batch import Simulation
from ..balance.metrics import Metrics, rounded_as_stored
from ..balance.setup import Setup, batch_command
from ..balance.weights import average_weight, table_to_vary, with_weights
from ..ladders import parse_numbers
from ..play import Duels
from ..running import Work
from ..stats import Estimate
from .metric_report import STRENGTH, metrics_data
from .sweep import Sweep

MAX_TRIALS = 100
_DEFAULT_FACTORS = (0, 0.5, 1, 1.5, 2, 3)
"""By default, a row is tried at these multiples of its weight."""
_FACTORS_OF_AVERAGE = (-1, -0.5, 0, 0.5, 1)
"""A row with no weight is tried at these multiples of the table's average weight."""
_CHANGED, _UNCHANGED = "changed", "unchanged"


@dataclass(frozen=True)
class Trial:
    """A table to try, in which the `rows` all have one new weight, or are all multiplied alike."""

    rows: tuple[str, ...]
    value: float
    is_factor: bool
    """This says that `value` multiplies each row's weight, instead of replacing it."""
    table: Table

    @property
    def value_text(self) -> str:
        """Return the value as reports print it: "2" for a weight, and "×2" for a factor."""
        return f"{'×' if self.is_factor else ''}{self.value:g}"


@dataclass(frozen=True)
class TrialResult:
    """What was measured of one trial."""

    trial: Trial
    batch: Metrics
    """These games had the changed table in every seat."""
    strength: Estimate
    """This is the changed table's share against the unchanged one, over all seats."""
    same_games: bool
    """This says that the batch's games were those of the unchanged table, move for move."""

    @property
    def metrics(self) -> dict[str, Estimate]:
        """Return the strength, followed by the metrics of the batch."""
        return {STRENGTH: self.strength, **self.batch.metrics}


class TrialSweep(Sweep[Trial, TrialResult]):
    """The games of `sweep weight`. Its two subclasses differ only in how they report them."""

    def __init__(self, setup: Setup, trials: Sequence[Trial]) -> None:
        self.setup, self.settings = setup, trials
        self.table = table_to_vary(setup)

    @cached_property
    def _batches(self) -> dict[str, Simulation]:
        """Return a batch for each different table, the unchanged one included, by fingerprint."""
        tables = [self.table, *(trial.table for trial in self.settings)]
        setup, seats = self.setup, self.setup.game.seats
        return {
            fingerprint: Simulation(replace(setup, players=(table,) * seats), count_usage=False)
            for fingerprint, table in self._by_fingerprint(tables).items()
        }

    @cached_property
    def _duels(self) -> dict[str, Duels]:
        """Return the games of each different trial against the unchanged table, by fingerprint."""
        game, deal, pairs = self.setup.game, self.setup.deal, [(_CHANGED, _UNCHANGED)]
        tables = [trial.table for trial in self.settings]
        return {
            fingerprint: Duels(game, {_CHANGED: table, _UNCHANGED: self.table}, pairs, deal)
            for fingerprint, table in self._by_fingerprint(tables).items()
        }

    def _by_fingerprint(self, tables: Sequence[Table]) -> dict[str, Table]:
        """Return `tables` by fingerprint, so that those which play alike are played only once."""
        return {table.fingerprint(self.setup.game): table for table in tables}

    @cached_property
    def unchanged(self) -> Metrics:
        """Return the metrics of the unchanged table against itself, once the games are played."""
        return self._batches[self.table.fingerprint(self.setup.game)].metrics()

    def run_settings(self) -> dict[str, Any]:
        """Return what a resumed run has to match: the games' setup, and the weights tried."""
        trials = [
            f"{'+'.join(trial.rows)}{'×' if trial.is_factor else '='}{trial.value:g}"
            for trial in self.settings
        ]
        return self.setup.settings() | {"the sweep": " ".join(trials)}

    def stages(self) -> list[list[Work]]:
        """Return two groups of work: the batches, and then the duels.

        The duels are kept apart so that compiled rules can play them on threads.
        """
        return [[*self._batches.values()], [*self._duels.values()]]

    def result_at(self, setting: Trial) -> TrialResult:
        """Return the metrics and the strength of one trial's table."""
        fingerprint = setting.table.fingerprint(self.setup.game)
        batch, duels = self._batches[fingerprint].metrics(), self._duels[fingerprint]
        strength = rounded_as_stored(duels.share(_CHANGED, _UNCHANGED), duels.total)
        return TrialResult(setting, batch, strength, batch.trace == self.unchanged.trace)

    def title(self, topic: str) -> str:
        """Return a report's title, which names the game, the board, the table and the `topic`."""
        return f"{self.unchanged.game_and_board}, {self.setup.names[0]}: {topic}"

    def games_and_seed(self) -> str:
        """Return the number of games for each trial, and their seed, in words."""
        return f"{self.setup.deal.games:,} games a trial, seed {self.setup.deal.seed}"

    def command(self, plots: bool, *rows: str, **options: Any) -> str:
        """Return the shell command that runs `sweep weight` on these `rows` of this table.

        `options` are further flags, by name. Without `plots`, it has `--no-plots`.
        """
        setup = self.setup
        (table,) = (setup.ladder and setup.ladder.origin.get("players")) or [None]
        return batch_command(
            setup, plots, "sweep weight", *rows, players=None, table=table, **options
        )

    def results_data(self, results: Sequence[TrialResult]) -> dict[str, Any]:
        """Return the settings and every trial's result, as JSON data for sweep.json."""
        return {
            "settings": self.setup.settings(),
            "unchanged": metrics_data(self.unchanged.metrics),
            "points": [*map(_result_data, results)],
        }


def _result_data(result: TrialResult) -> dict[str, Any]:
    """Return one trial's weights and metrics, as JSON data for sweep.json."""
    trial = result.trial
    return {
        "weights": {row: round(trial.table.weights[row], 6) + 0.0 for row in trial.rows},
        "scale": trial.value if trial.is_factor else None,
        "same_games": result.same_games,
        "metrics": metrics_data(result.metrics),
    }


def plan_trials(
    setup: Setup,
    patterns: Sequence[str],
    values: Sequence[str] | None = None,
    scales: Sequence[str] | None = None,
) -> list[Trial]:
    """Return the trials to play. Each changes all the rows that `patterns` match, together.

    A pattern is a feature's name or a glob. `values` lists the weights to try, or `scales` the
    factors, as numbers or START:STOP:STEP ranges. With no patterns, return two trials for each row
    of the table, for a ranking.
    """
    table = table_to_vary(setup)
    if values is not None and scales is not None:
        raise InputError("give --values or --scales, not both")
    if patterns:
        trials = _trials_of_rows(table, _match_rows(patterns, setup.game.features), values, scales)
    elif values is not None or scales is not None:
        raise InputError("--values and --scales need a feature to vary: name one")
    else:
        trials = _trials_of_each_row(table, setup.game.features)
    for trial in trials:
        trial.table.check(setup.game)
    return trials


def _trials_of_rows(
    table: Table, rows: tuple[str, ...], values: Sequence[str] | None, scales: Sequence[str] | None
) -> list[Trial]:
    """Return a trial of `rows` for each of the `values` or `scales`, or for a default spread."""
    weights = [table.weights.get(row, 0) for row in rows]
    # By default several rows are multiplied, which keeps their proportions.
    is_factor = scales is not None or (values is None and len(rows) > 1 and any(weights))
    if is_factor and not any(weights):
        raise InputError(f"--scales can't move a weight of 0 ({', '.join(rows)}): use --values")
    if values is not None or scales is not None:
        tried = parse_numbers(
            values or scales or (), "--scales" if is_factor else "--values", MAX_TRIALS
        )
    elif any(weights):
        tried = [factor * (1 if is_factor else weights[0]) for factor in _DEFAULT_FACTORS]
    else:
        tried = [factor * average_weight(table) for factor in _FACTORS_OF_AVERAGE]
    return [_make_trial(table, rows, value, is_factor) for value in sorted(set(tried))]


def _trials_of_each_row(table: Table, rows: Sequence[str]) -> list[Trial]:
    """Return two trials of each row: at 0, and at twice its weight.

    A row whose weight is 0 is tried at minus and plus the mean size of the table's other weights.
    """
    average, trials = average_weight(table), []
    for row in rows:
        weight = table.weights.get(row, 0)
        for value in (0, 2 * weight) if weight else (-average, average):
            trials.append(_make_trial(table, (row,), value, is_factor=False))
    return trials


def _match_rows(patterns: Sequence[str], features: Sequence[str]) -> tuple[str, ...]:
    """Return the features that `patterns` name or match as globs.

    Raise `InputError` if a pattern matches none.
    """
    rows: list[str] = []
    for pattern in patterns:
        if pattern in features:
            rows.append(pattern)
        elif matches := [
            row
            for row in features
            if fnmatch.fnmatchcase(normalize_name(row), normalize_name(pattern))
        ]:
            rows += matches
        else:
            message = unknown("feature", pattern, features)
            if "." in pattern or "=" in pattern:
                message += ". For a number of the game's, use `sweep number`"
            raise InputError(message)
    return tuple(dict.fromkeys(rows))


def _make_trial(table: Table, rows: tuple[str, ...], value: float, is_factor: bool) -> Trial:
    """Return the trial that sets the weights of `rows` to `value`, rounded to six places.

    With `is_factor`, it multiplies them by `value` instead.
    """
    value = round(value, 6) + 0.0
    return Trial(rows, value, is_factor, with_weights(table, dict.fromkeys(rows, value), is_factor))
