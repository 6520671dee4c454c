"""The result of `tune`, as tuned.json stores it and as a designer reads it.

`tune` searches for values of a game's parameters that bring its metrics within target ranges. The
confirmation then measures each metric, with a 95% interval, on new games with those values. The
field names of the classes here are the file's keys.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ...envs.core import MAX_GAMES, counted
from ...envs.io import read_stored
from ..balance.metrics import Metric
from ..balance.targets import MetricTarget
from ..ladders import flags, shell_line
from ..play import mostly_repeats
from ..presentation.pages import page
from ..presentation.wording import columns, interval_text, listed, metric_label, metric_text
from ..stats import Estimate, changes

FORMAT = 1
TUNED = "tuned.json"


@dataclass
class TargetResult:
    """One target, and whether the confirmation met it."""

    metric: str
    low: float | None
    high: float | None
    """An end is None if the range is open on that side."""
    wanted: str
    """This is the range in words."""
    outcome: Literal["met", "met, not proved", "missed"]
    """A target is met if the whole interval is inside it, and not proved if only the mean is."""

    @classmethod
    def of(cls, target: MetricTarget, estimate: Estimate | None) -> Self:
        """Judge `target` by its metric's `estimate`, which is None if no game reported it."""
        low, high = (end if math.isfinite(end) else None for end in (target.low, target.high))
        outcome = "missed"
        if estimate and not target.distance_outside(estimate.value):
            outcome = "met" if target.judge(estimate) == "held" else "met, not proved"
        return cls(target.metric, low, high, str(target), outcome)

    def is_ruled_out(self, estimate: Estimate | None) -> bool:
        """Return whether the whole interval misses the target, or no game reported the metric."""
        if estimate is None:
            return True
        is_below = self.low is not None and estimate.high < self.low
        return is_below or (self.high is not None and estimate.low > self.high)


@dataclass
class LadderCheck:
    """Whether each difficulty tier is still proved stronger than the last, after the tuning."""

    holds: bool | None
    """This is None if the ladder could not be played."""
    held_before: bool | None
    """This is None unless the ladder fails now, since only then is the old game played."""
    sentence: str
    """This is the headline of the ladder's verdict, or the reason that it has none."""

    def __str__(self) -> str:
        """Return the result of the check, as a note for the designer."""
        if self.holds:
            return f"The ladder still holds. {self.sentence}"
        state = "no longer holds" if self.held_before else "does not hold, and did not before"
        state = "was not checked" if self.holds is None else state
        return f"Warning: the ladder {state}. {self.sentence}"


class Tuned(BaseModel):
    """The content of tuned.json. Its figures are from the confirmation, not from the search."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: int = FORMAT
    title: str
    values: dict[str, int | float]
    before: dict[str, int | float]
    """These are the parameters' values before tuning, and `values` are those after."""
    at_limit: list[str]
    """These parameters were moved to an end of their range."""
    targets: list[TargetResult] = Field(min_length=1)
    metrics: dict[str, Metric]
    metrics_before: dict[str, Metric]
    games: int
    distinct_games: int
    seed: int
    tried: int
    """The search tried this many points."""
    ladder: LadderCheck | None
    files: list[str]
    """These files, beside tuned.json, apply the change."""
    command: str
    stale: list[str] = Field(default_factory=list)
    """There is a warning for each player that was trained on other numbers or rules than these."""

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        """Raise `ValueError` unless the values before and after are of the same parameters."""
        if self.values.keys() != self.before.keys():
            raise ValueError("its numbers before and after are not the same ones")
        return self

    @property
    def met(self) -> bool:
        """Return whether every target is proved, with its whole interval inside."""
        return all(target.outcome == "met" for target in self.targets)

    @property
    def out_of_reach(self) -> list[str]:
        """Return the metrics whose whole interval lies outside their target."""
        return [
            each.metric for each in self.targets if each.is_ruled_out(self.metrics.get(each.metric))
        ]

    @property
    def is_open(self) -> bool:
        """Return whether the result is undecided: no target is ruled out, but one is unproved."""
        return not (self.met or self.out_of_reach)

    @property
    def more_games_may_decide(self) -> bool:
        """Return whether the result is open, and further games would not just be repeats."""
        repeats = mostly_repeats(self.distinct_games, self.games)
        return self.is_open and not repeats and self.games < MAX_GAMES

    @property
    def edits(self) -> list[str]:
        """Return a phrase, such as "actions from 3 to 2", for each parameter that changed."""
        return [
            f"{name} from {self.before[name]:g} to {value:g}"
            for name, value in self.values.items()
            if value != self.before[name]
        ]

    @property
    def headline(self) -> str:
        """Return a sentence that says whether the targets were met, and what to change."""
        edits = listed(self.edits, 30)
        if self.met:
            return f"Met: change {edits}." if edits else "Met as it is: nothing needs to change."
        nearest = f"to change {edits}" if edits else "the game as it is"
        if self.is_open:
            unproved = listed(
                metric_label(each.metric) for each in self.targets if each.outcome != "met"
            )
            return f"Not proved: {unproved}. The best found is {nearest}."
        missed = listed(map(metric_label, self.out_of_reach))
        return f"Out of reach: {missed}. The nearest found is {nearest}."

    @property
    def subtitle(self) -> str:
        """Return sentences that name the game and the players, and say how much was played."""
        games = counted(self.games, "new game")
        if self.distinct_games < self.games:
            games += f" ({self.distinct_games:,} distinct)"
        return f"{self.title}. Tried {self.tried:,}, and confirmed on {games}."

    @property
    def notes(self) -> list[str]:
        """Return advice on unmet targets, the other metrics that moved, and any warnings."""
        notes = []
        if self.is_open:
            fix = "--max-games" if self.more_games_may_decide else "--opening-plies"
            notes.append(f"An interval crosses an end of its target: more {fix} would narrow it.")
        if not self.met:
            ends = f" {listed(self.at_limit)} ran to the end of the range." if self.at_limit else ""
            notes.append(f"Widen a target or a range, or --vary another number.{ends}")
        targeted = {target.metric for target in self.targets}
        others = [
            f"{metric_label(name)} from {metric_text(change.before)} to {metric_text(change.after)}"
            for name, change in changes(self.metrics_before, self.metrics).items()
            if change.verdict == "moved" and name not in targeted
        ]
        notes += [f"Also moved: {'; '.join(others)}."] if others else []
        notes += self.stale
        return [*notes, str(self.ladder)] if self.ladder else notes

    def table(self, all_metrics: bool) -> list[list[str]]:
        """Return rows of text, headings first, that give metrics before and after the tuning.

        Only the metrics with a target are listed, unless `all_metrics`.
        """
        targets = {target.metric: (target.wanted, target.outcome) for target in self.targets}
        rows = [["metric", "wanted", "before", "after", "95% interval", "outcome"]]
        for name in {**targets, **(self.metrics if all_metrics else {})}:
            wanted, outcome = targets.get(name, ("", ""))
            before, after = self.metrics_before.get(name), self.metrics.get(name)
            values = [metric_text(each) if each else "" for each in (before, after)]
            interval = interval_text(after) if after else ""
            rows.append([metric_label(name), wanted, *values, interval, outcome])
        return rows

    def json_text(self) -> str:
        """Return the text of tuned.json."""
        return json.dumps(self.model_dump(mode="json"), indent=1) + "\n"


def tuned_text(tuned: Tuned, folder: Path, play_on: str, plots: bool) -> str:
    """Return the summary for the terminal. `play_on` is the command that adds more games.

    `folder` holds the run's files, and `plots` says whether its HTML page is among them.
    """
    lines = [tuned.subtitle, "", columns(tuned.table(all_metrics=False), "<>>>><"), ""]
    lines += [tuned.headline, *tuned.notes]
    lines += ["To play on:", f"  {play_on}"] if tuned.more_games_may_decide else []
    # Each file is named after the flag that takes it.
    options = {Path(name).stem: [str(folder / name)] for name in tuned.files}
    if options:
        lines.append(f"To {'use' if tuned.met else 'try'} it, add: {shell_line(flags(options))}")
    return "\n".join([*lines, f"Wrote {folder / ('report.html' if plots else TUNED)}"])


def tuned_html(tuned: Tuned) -> str:
    """Return the HTML of the page that reports a tuning."""
    return page("tuned.html", tuned=tuned)


def load_tuned(path: Path) -> Tuned:
    """Read a tuned.json, or raise `InputError` if it is damaged."""
    return read_stored(path, Tuned, "result of `tune`", "tune again")
