"""`sweep weight` of named rows, which reports each metric and the table's strength as curves.

A table is a player made of rows, each a feature and its weight. A trial plays games with the named
rows set to one value, or multiplied by one factor.
"""

from collections.abc import Sequence

from ..presentation.wording import figure_table, interval_text, listed
from .metric_report import (
    NO_GAME_CHANGED,
    NO_METRIC_MOVED,
    PageText,
    describe_moves,
    metric_report,
    metrics_table,
)
from .sweep import SweepReport
from .weight_trials import TrialResult, TrialSweep


class WeightSweep(TrialSweep):
    """A sweep whose trials all change the same rows."""

    def report(self, results: Sequence[TrialResult], plots: bool) -> SweepReport:
        """Return a report with each metric's curve, and a finding for each trial with an effect.

        `plots` affects only the command that the report gives for repeating the sweep.
        """
        axis, current = self._axis()
        effects = [
            (result.trial.value_text, phrases)
            for result in results
            if (phrases := self._describe_effects(result))
        ]
        if all(result.same_games for result in results):
            headline, findings = NO_GAME_CHANGED, []
        elif not effects:
            headline, findings = NO_METRIC_MOVED, []
        else:
            headline = f"The {axis} matters at {listed(value for value, _ in effects)}."
            findings = [f"At {value}: {'; '.join(phrases)}." for value, phrases in effects]

        first, values = self.settings[0], [trial.value for trial in self.settings]
        flag = "scales" if first.is_factor else "values"
        text = PageText(
            title=self.title(axis),
            deal=self.games_and_seed(),
            sentence=headline,
            findings=findings,
            table=metrics_table({result.trial.value_text: result.metrics for result in results}),
            command=self.command(plots, *first.rows, **{flag: values}),
            axis=axis,
            settings=values,
            now=current,
        )
        answer = "\n".join(findings) or headline
        summary = "\n\n".join([f"{text.title}. {text.deal}", figure_table(text.table), answer])
        return metric_report(summary, self.results_data(results), text)

    def _axis(self) -> tuple[str, float | None]:
        """Return the label of the horizontal axis, and the unchanged table's place along it.

        That place is None if weights are being set, and the rows' present weights differ.
        """
        trial = self.settings[0]
        rows = listed(trial.rows, 4)
        if trial.is_factor:
            return f"factor on {rows}", 1
        weights = {self.table.weights.get(row, 0) for row in trial.rows}
        return f"weight of {rows}", weights.pop() if len(weights) == 1 else None

    def _describe_effects(self, result: TrialResult) -> list[str]:
        """Return a phrase for each metric that a trial moved, and for any change in strength."""
        phrases = describe_moves(self.unchanged.metrics, result.batch.metrics)
        if not result.strength.low <= 0.5 <= result.strength.high:
            direction = "stronger" if result.strength.value > 0.5 else "weaker"
            phrases.append(f"the table is {direction} ({interval_text(result.strength)})")
        return phrases
