"""A weight as a balance lever: what moving it does to each metric, and to the table's strength."""

import fnmatch
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...agents.tables import Section, Table, l1_norm, require_table
from ...envs.core import InputError, unknown
from ...envs.io import fold
from ..ladders import numbers
from ..play import Duels
from ..running import Arena
from ..stats import Change, Estimate, Rate, changes
from .batch import Simulation
from .metrics import Metrics, as_metric, summarise
from .setup import Setup

STRENGTH = "share_against_unchanged"
SCALES = (0, 0.5, 1, 1.5, 2, 3)
"""Of the weight as it is."""
FROM_ZERO = (-1, -0.5, 0, 0.5, 1)
"""Of the table's average weight, for a row that has none."""
MAX_TRIALS = 100
_PAIR = "changed", "unchanged"


@dataclass(frozen=True)
class Trial:
    """One table to try."""

    rows: tuple[str, ...]
    setting: float
    """The weight, or with `scaled` the factor on each row's weight."""
    scaled: bool
    table: Table


@dataclass(frozen=True)
class TrialResult:
    trial: Trial
    batch: Metrics
    """With the changed table in both seats."""
    strength: Estimate
    """Its share against the unchanged table, over both seats."""
    same_games: bool
    """Against itself it plays the unchanged table's games, move for move."""

    @property
    def figures(self) -> dict[str, Estimate]:
        return {STRENGTH: self.strength, **self.batch.metrics}


@dataclass(frozen=True)
class RowEffect:
    """One row in a ranking."""

    row: str
    weight: float
    results: tuple[TrialResult, ...]
    moves: Mapping[str, tuple[TrialResult, Change]]
    """For each metric, the trial that moved it furthest."""

    @property
    def reach(self) -> float:
        """Its largest move, in standard errors."""
        return max(abs(change.errors) for _, change in self.moves.values())

    @property
    def does_nothing(self) -> bool:
        return all(result.same_games for result in self.results)

    @property
    def clear(self) -> dict[str, tuple[TrialResult, Change]]:
        moved = [item for item in self.moves.items() if item[1][1].verdict == "moved"]
        return dict(sorted(moved, key=lambda item: -abs(item[1][1].errors)))


def swept_table(setup: Setup) -> Table:
    """The table to vary, as it plays on the setup's board."""
    if not setup.game.features:
        raise InputError(f"{setup.game.name} has no features, so it has no weights to sweep")
    return require_table(setup.players[0], setup.names[0]).on(setup.game.board)


def usual_weight(table: Table) -> float:
    average = l1_norm(table.weights) / max(1, sum(map(bool, table.weights.values()))) or 1
    return float(f"{average:.2g}")


def with_weights(table: Table, values: Mapping[str, float], scaled: bool = False) -> Table:
    """These rows set, or multiplied, in the opening and the endgame alike."""

    def moved(weights: Mapping[str, float]) -> dict[str, float]:
        return {**weights, **{r: v * weights.get(r, 0) if scaled else v for r, v in values.items()}}

    varied = replace(table, weights=moved(table.weights), source="the changed table")
    if table.switch is None:
        return varied
    return replace(varied, endgame=Section(moved(table.endgame.weights), table.endgame.temperature))


def plan_sweep(
    setup: Setup,
    wanted: Sequence[str],
    values: Sequence[str] | None = None,
    scales: Sequence[str] | None = None,
) -> list[Trial]:
    """Trials for the rows that `wanted` names or matches, or with none, two for every row."""
    table = swept_table(setup)
    if values is not None and scales is not None:
        raise InputError("give --values or --scales, not both")
    if not wanted and (values is not None or scales is not None):
        raise InputError("--values and --scales need a feature to vary: name one")
    average = usual_weight(table)
    if not wanted:
        now = {row: table.weights.get(row, 0) for row in setup.game.features}
        trials = [
            _trial(table, (row,), value, False)
            for row, weight in now.items()
            for value in ((0, 2 * weight) if weight else (-average, average))
        ]
    else:
        rows = _rows(wanted, setup.game.features)
        weights = [table.weights.get(row, 0) for row in rows]
        scaled = scales is not None or (values is None and len(rows) > 1 and any(weights))
        if scaled and not any(weights):
            raise InputError(f"--scales can't move a weight of 0 ({', '.join(rows)}): use --values")
        if values is not None or scales is not None:
            settings = numbers(
                values or scales or (), "--scales" if scaled else "--values", MAX_TRIALS
            )
        elif any(weights):
            settings = [scale * (1 if scaled else weights[0]) for scale in SCALES]
        else:
            settings = [part * average for part in FROM_ZERO]
        trials = [_trial(table, rows, setting, scaled) for setting in sorted(set(settings))]
    for trial in trials:
        trial.table.check(setup.game)
    return trials


def _rows(wanted: Sequence[str], features: Sequence[str]) -> tuple[str, ...]:
    rows: list[str] = []
    for name in wanted:
        found = [row for row in features if fnmatch.fnmatchcase(fold(row), fold(name))]
        if name not in features and not found:
            other = ". For a number of the game's, use `sweep number`"
            raise InputError(
                unknown("feature", name, features) + other * ("." in name or "=" in name)
            )
        rows += [name] if name in features else found
    return tuple(dict.fromkeys(rows))


def _trial(table: Table, rows: tuple[str, ...], setting: float, scaled: bool) -> Trial:
    setting = round(setting, 6) + 0.0
    return Trial(rows, setting, scaled, with_weights(table, dict.fromkeys(rows, setting), scaled))


def sweep_settings(setup: Setup, trials: Sequence[Trial]) -> dict:
    """For `Arena` to hold a resumed run to."""
    tried = [f"{'+'.join(t.rows)}{'×' if t.scaled else '='}{t.setting:g}" for t in trials]
    return setup.settings() | {"the sweep": " ".join(tried)}


def run_sweep(
    setup: Setup, trials: Sequence[Trial], arena: Arena
) -> tuple[Metrics, list[TrialResult]]:
    """The unchanged table's batch and a point for each trial, all on the same deals."""
    table, game = swept_table(setup), setup.game
    tables = {each.fingerprint(game): each for each in (table, *(t.table for t in trials))}
    batches = {
        key: Simulation(replace(setup, players=(each, each)), rows=False)
        for key, each in tables.items()
    }
    matches = {
        key: Duels(game, {"changed": tables[key], "unchanged": table}, [_PAIR], setup.deal)
        for key in dict.fromkeys(trial.table.fingerprint(game) for trial in trials)
    }
    arena.run(list(batches.values()))
    arena.run(list(matches.values()))
    summaries = {key: summarise(batch.setup, batch.tally) for key, batch in batches.items()}
    unchanged = summaries[table.fingerprint(game)]
    results = []
    for trial in trials:
        key = trial.table.fingerprint(game)
        same = summaries[key].trace == unchanged.trace
        strength = as_metric(matches[key].share(*_PAIR), matches[key].total)
        results.append(TrialResult(trial, summaries[key], strength, same))
    return unchanged, results


def rank_rows(table: Table, unchanged: Metrics, results: Sequence[TrialResult]) -> list[RowEffect]:
    """The rows that move the game most come first."""
    even = Rate(0.5, 0.5, 0.5, 0)
    before = {STRENGTH: even, **unchanged.metrics}
    effects = []
    for row in dict.fromkeys(result.trial.rows[0] for result in results):
        own = tuple(result for result in results if result.trial.rows == (row,))
        moves: dict[str, tuple[TrialResult, Change]] = {}
        for result in own:
            for name, change in changes(before, result.figures).items():
                if name not in moves or abs(change.amount) > abs(moves[name][1].amount):
                    moves[name] = result, change
        effects.append(RowEffect(row, table.weights.get(row, 0), own, moves))
    return sorted(effects, key=lambda effect: (effect.does_nothing, -effect.reach))
