"""tuned.json, and what it says to a designer."""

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
from ..presentation.wording import columns, interval_text, label, listed, metric_text
from ..stats import Estimate, changes

FORMAT = 1
TUNED = "tuned.json"


@dataclass
class Reached:
    metric: str
    low: float | None
    high: float | None
    wanted: str
    outcome: Literal["met", "met, not proved", "missed"]
    """It is proved if the whole interval is inside."""

    @classmethod
    def of(cls, target: MetricTarget, figure: Estimate | None) -> Self:
        low, high = (end if math.isfinite(end) else None for end in (target.low, target.high))
        outcome = "missed"
        if figure and not target.miss(figure.value):
            outcome = "met" if target.judge(figure) == "held" else "met, not proved"
        return cls(target.metric, low, high, str(target), outcome)

    def excludes(self, figure: Estimate | None) -> bool:
        """Whether the target is missed beyond doubt. It is if no game reported the metric."""
        if figure is None:
            return True
        is_below = self.low is not None and figure.high < self.low
        return is_below or (self.high is not None and figure.low > self.high)


@dataclass
class LadderCheck:
    holds: bool | None
    held_before: bool | None
    """Only looked into if it does not hold now."""
    sentence: str

    def __str__(self) -> str:
        if self.holds:
            return f"The ladder still holds. {self.sentence}"
        state = "no longer holds" if self.held_before else "does not hold, and did not before"
        state = "was not checked" if self.holds is None else state
        return f"Warning: the ladder {state}. {self.sentence}"


class Tuned(BaseModel):
    """Every figure is from the confirmation, and none from the search."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: int = FORMAT
    title: str
    values: dict[str, int | float]
    before: dict[str, int | float]
    at_limit: list[str]
    targets: list[Reached] = Field(min_length=1)
    metrics: dict[str, Metric]
    metrics_before: dict[str, Metric]
    games: int
    distinct_games: int
    seed: int
    tried: int
    ladder: LadderCheck | None
    files: list[str]
    command: str
    stale: list[str] = Field(default_factory=list)
    """A sentence for each player that learned other numbers or rules than the tuned ones."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.values.keys() != self.before.keys():
            raise ValueError("its numbers before and after are not the same ones")
        return self

    @property
    def met(self) -> bool:
        """Whether every target is proved, with its whole interval inside."""
        return all(target.outcome == "met" for target in self.targets)

    @property
    def out_of_reach(self) -> list[str]:
        """The metrics whose whole interval lies outside their target."""
        return [
            each.metric for each in self.targets if each.excludes(self.metrics.get(each.metric))
        ]

    @property
    def is_open(self) -> bool:
        """Whether the games show neither that all targets are met, nor that one is missed."""
        return not (self.met or self.out_of_reach)

    @property
    def more_games_may_decide(self) -> bool:
        repeats = mostly_repeats(self.distinct_games, self.games)
        return self.is_open and not repeats and self.games < MAX_GAMES

    @property
    def edits(self) -> list[str]:
        moved = [(name, self.before[name], value) for name, value in self.values.items()]
        return [f"{name} from {was:g} to {now:g}" for name, was, now in moved if was != now]

    @property
    def sentence(self) -> str:
        edits = listed(self.edits, 30)
        if self.met:
            return f"Met: change {edits}." if edits else "Met as it is: nothing needs to change."
        nearest = f"to change {edits}" if edits else "the game as it is"
        if self.is_open:
            unproved = listed(label(each.metric) for each in self.targets if each.outcome != "met")
            return f"Not proved: {unproved}. The best found is {nearest}."
        missed = listed(map(label, self.out_of_reach))
        return f"Out of reach: {missed}. The nearest found is {nearest}."

    @property
    def extent(self) -> str:
        games = counted(self.games, "new game")
        repeats = f" ({self.distinct_games:,} distinct)" * (self.distinct_games < self.games)
        return f"{self.title}. Tried {self.tried:,}, and confirmed on {games}{repeats}."

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.is_open:
            fix = "--max-games" if self.more_games_may_decide else "--opening-plies"
            notes.append(f"An interval crosses an end of its target: more {fix} would narrow it.")
        if not self.met:
            ends = f" {listed(self.at_limit)} ran to the end of the range." * bool(self.at_limit)
            notes.append(f"Widen a target or a range, or --vary another number.{ends}")
        aimed = {target.metric for target in self.targets}
        others = [
            f"{label(name)} from {metric_text(change.before)} to {metric_text(change.after)}"
            for name, change in changes(self.metrics_before, self.metrics).items()
            if change.verdict == "moved" and name not in aimed
        ]
        notes += [f"Also moved: {'; '.join(others)}."] if others else []
        notes += self.stale
        return [*notes, str(self.ladder)] if self.ladder else notes

    def rows(self, every: bool) -> list[list[str]]:
        """With `every`, the other metrics follow the targets."""
        aimed = {target.metric: (target.wanted, target.outcome) for target in self.targets}
        rows = [["metric", "wanted", "before", "after", "95% interval", "outcome"]]
        for name in {**aimed, **(self.metrics if every else {})}:
            (wanted, outcome), after = aimed.get(name, ("", "")), self.metrics.get(name)
            texts = [metric_text(f) if f else "" for f in (self.metrics_before.get(name), after)]
            rows.append(
                [label(name), wanted, *texts, interval_text(after) if after else "", outcome]
            )
        return rows

    def json_text(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=1) + "\n"


def tuned_text(tuned: Tuned, folder: Path, play_on: str, plots: bool) -> str:
    """For the terminal. `play_on` is the command that carries this run on with more games."""
    lines = [tuned.extent, "", columns(tuned.rows(False), "<>>>><"), "", tuned.sentence]
    lines += tuned.notes
    lines += ["To play on:", f"  {play_on}"] if tuned.more_games_may_decide else []
    # Each file is named after the flag that takes it.
    given = {Path(name).stem: [str(folder / name)] for name in tuned.files}
    if given:
        lines.append(f"To {'use' if tuned.met else 'try'} it, add: {shell_line(flags(given))}")
    return "\n".join([*lines, f"Wrote {folder / ('report.html' if plots else TUNED)}"])


def tuned_html(tuned: Tuned) -> str:
    return page("tuned.html", tuned=tuned)


def load_tuned(path: Path) -> Tuned:
    return read_stored(path, Tuned, "result of `tune`", "tune again")
