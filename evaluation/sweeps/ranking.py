"""`sweep weight` of every row, which ranks a table's rows by how much each affects the game.

A table is a player made of rows, each a feature and its weight. A trial plays games with one row's
weight changed. A "move" here is the resulting change in a metric, such as the number of turns, and
never a move in a game.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ..presentation.drawing import INK, MUTED, plain_style, png
from ..presentation.wording import change_text, columns, listed, metric_label, shortened
from ..stats import CLEAR, Change, Rate, changes
from .metric_report import STRENGTH, PageText, metric_report
from .page import TextTable
from .plots import MAX_METRICS
from .sweep import SweepReport
from .weight_trials import TrialResult, TrialSweep

_EVEN_SHARE = Rate(0.5, 0.5, 0.5, 0)
"""The unchanged table takes exactly this share from itself."""
_NAMED_ROWS = 3
"""The headline names this many rows."""
_NAMED_MOVES = 2
"""The table names this many of a row's moves, and counts the rest."""
_MAX_DRAWN_ROWS = 80
_FULL_COLOUR, _DARK_COLOUR = 10, 6
"""At these changes in standard errors, a cell has its full colour, and needs white text."""


class MetricMove(NamedTuple):
    """How far one metric moved from the unchanged table's, and the trial that moved it."""

    result: TrialResult
    change: Change


@dataclass(frozen=True)
class RowEffect:
    """What the trials of one row did to the game."""

    row: str
    weight: float
    results: tuple[TrialResult, ...]
    moves: Mapping[str, MetricMove]
    """This gives each metric's largest move over the row's trials."""

    @property
    def largest_move(self) -> float:
        """Return the size of the largest move of any metric, in standard errors."""
        return max(abs(move.change.errors) for move in self.moves.values())

    @property
    def does_nothing(self) -> bool:
        """Return whether no trial of the row changed a single game."""
        return all(result.same_games for result in self.results)

    @property
    def clear_moves(self) -> dict[str, MetricMove]:
        """Return the moves that are beyond chance, by metric, the largest first."""
        moves = self.moves
        names = sorted(moves, key=lambda name: -abs(moves[name].change.errors))
        return {name: moves[name] for name in names if moves[name].change.verdict == "moved"}

    @property
    def is_within_noise(self) -> bool:
        """Return whether the row changed some games, but moved no metric beyond chance."""
        return not self.does_nothing and not self.clear_moves


class RowRanking(TrialSweep):
    """A sweep whose trials change each row in turn."""

    def rank_rows(self, results: Sequence[TrialResult]) -> list[RowEffect]:
        """Return the effect of each row, with those that move the game most first."""
        before = {STRENGTH: _EVEN_SHARE, **self.unchanged.metrics}
        effects = []
        for row in dict.fromkeys(result.trial.rows[0] for result in results):
            own_results = tuple(result for result in results if result.trial.rows == (row,))
            moves: dict[str, MetricMove] = {}
            for result in own_results:
                for name, change in changes(before, result.metrics).items():
                    if name not in moves or abs(change.amount) > abs(moves[name].change.amount):
                        moves[name] = MetricMove(result, change)
            effects.append(RowEffect(row, self.table.weights.get(row, 0), own_results, moves))
        return sorted(effects, key=lambda effect: (effect.does_nothing, -effect.largest_move))

    def report(self, results: Sequence[TrialResult], plots: bool) -> SweepReport:
        """Return a report that ranks the rows, and names those that make no difference.

        `plots` affects only the command that the report gives for repeating the sweep.
        """
        effects = self.rank_rows(results)
        movers = [effect.row for effect in effects if effect.clear_moves]
        idle = [effect.row for effect in effects if effect.does_nothing]
        within_noise = [effect.row for effect in effects if effect.is_within_noise]
        headline = "No row moves a metric beyond chance."
        if movers:
            headline = f"The rows that move the game most: {listed(movers[:_NAMED_ROWS])}."
        findings = [f"Do nothing (no game changed): {', '.join(idle) or 'none'}."]
        if within_noise:
            findings.append(
                f"Change games, but no metric beyond chance: {', '.join(within_noise)}."
            )

        text = PageText(
            title=self.title("what each row moves"),
            deal=self.games_and_seed(),
            sentence=headline,
            findings=findings,
            table=_ranking_table(effects),
            command=self.command(plots),
            axis="",
            settings=[trial.value for trial in self.settings],
            now=None,
        )
        data = self.results_data(results) | {
            "ranking": [effect.row for effect in effects],
            "by_metric": _moves_by_metric(effects),
            "do_nothing": idle,
            "within_noise": within_noise,
        }
        heading = f"{text.title}. {text.deal}"
        summary = "\n".join([heading, "", columns(text.table, "<><<"), "", *findings])
        return metric_report(summary, data, text, partial(_ranking_picture, text.title, effects))


def _ranking_table(effects: Sequence[RowEffect]) -> TextTable:
    """Return a table of each row's weight, the weights that were tried, and what they moved."""
    table = [["row", "weight", "tried", "moves"]]
    for effect in effects:
        tried = ", ".join(result.trial.value_text for result in effect.results)
        table.append([effect.row, f"{effect.weight:g}", tried, _moves_text(effect)])
    return table


def _moves_text(effect: RowEffect) -> str:
    """Return a row's largest moves in words, or the reason that it has none."""
    phrases = [
        f"{metric_label(name)} {change_text(move.change)} at {move.result.trial.value_text}"
        for name, move in effect.clear_moves.items()
    ]
    if len(phrases) > _NAMED_MOVES:
        phrases[_NAMED_MOVES:] = [f"{len(phrases) - _NAMED_MOVES} more"]
    return "; ".join(phrases) or ("nothing" if effect.does_nothing else "within noise")


def _moves_by_metric(effects: Sequence[RowEffect]) -> dict[str, list[dict[str, Any]]]:
    """Return JSON data that lists, by metric, how far each row moves it, the largest first."""
    by_metric: dict[str, list[dict[str, Any]]] = {}
    for effect in effects:
        for name, (result, change) in effect.moves.items():
            entry = {"row": effect.row, "at": result.trial.value, "change": change.amount}
            by_metric.setdefault(name, []).append(entry | {"verdict": change.verdict})
    for entries in by_metric.values():
        entries.sort(key=lambda entry: -abs(entry["change"]))
    return by_metric


def _ranking_picture(title: str, effects: Sequence[RowEffect]) -> bytes:
    """Return a PNG of a heatmap that shows how far each row moves each metric."""
    effects = effects[:_MAX_DRAWN_ROWS]
    names = [*dict.fromkeys(name for effect in effects for name in effect.moves)][:MAX_METRICS]
    sizes = np.zeros((len(effects), len(names)))
    with plain_style([title, *names, *(effect.row for effect in effects)]):
        inches = max(9, 3.4 + 0.6 * len(names)), 2.8 + 0.32 * len(effects)
        figure = Figure(inches, layout="constrained")
        axes = figure.subplots()
        for row, effect in enumerate(effects):
            for column, name in enumerate(names):
                if name not in effect.moves:
                    continue
                change = effect.moves[name].change
                sizes[row, column] = errors = np.clip(change.errors, -_FULL_COLOUR, _FULL_COLOUR)
                is_clear = abs(errors) >= CLEAR
                colour = "white" if abs(errors) > _DARK_COLOUR else INK if is_clear else MUTED
                text = change_text(change).removesuffix(" points") if change.amount else "·"
                style = {"fontsize": 8, "fontweight": "bold" if is_clear else "normal"}
                axes.text(column, row, text, ha="center", va="center", color=colour, **style)
        image = axes.imshow(sizes, "PuOr", vmin=-_FULL_COLOUR, vmax=_FULL_COLOUR, aspect="auto")
        figure.colorbar(image, shrink=0.6, label="change in standard errors")
        axes.set_yticks(range(len(effects)), [shortened(effect.row) for effect in effects])
        labels = [shortened(metric_label(name)) for name in names]
        axes.set_xticks(range(len(names)), labels, rotation=40, ha="right", rotation_mode="anchor")
        axes.set_title(
            "The larger change from a row's two trials; rates in points. Bold is beyond chance.",
            fontsize=9,
        )
        figure.suptitle(shortened(title, 110), fontweight="bold")
        return png(figure)
