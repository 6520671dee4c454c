"""What a build tells the user to do next, each as words and a command."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from ...agents.shipped import LADDER
from ...evaluation.ladders import Ladder, command_line
from ...evaluation.verdicts import Verdict, can_play_on, further_cap
from .request import BASELINE, MOST_MINUTES, BuildRequest


class Advice(NamedTuple):
    """The source of advice for one build."""

    request: BuildRequest
    ladder: Ladder
    least_minutes: Callable[[], int]
    """This gives the minutes in which a build that goes on from this one has a fair proof."""
    keeps_baseline: bool
    """The baseline in the build's folder is still that of the earlier build."""

    def next_steps(self, verdict: Verdict) -> list[tuple[str, str]]:
        """Return what to do with a ladder that has been judged."""
        path = self.request.out / LADDER
        play = command_line("play", against=verdict.results.tiers[0], ladder=path)
        steps = [("To feel the lowest tier for yourself", play)]
        if verdict.graduated:
            words = "To check in CI that the tiers still play as they were proved to"
            if self.keeps_baseline:
                words = "The gate still holds the earlier tiers' results. To accept these ones"
            baseline = self.request.out / BASELINE
            gate = command_line("gate", path, baseline=baseline, init=self.keeps_baseline)
            return [*steps, (words, gate)]
        if can_play_on(verdict):
            play_on = self._command(max_games=further_cap(verdict), resume=True)
            steps.append(("To play on with these tiers, and export them once proved", play_on))
        return [*steps, self.train_on()]

    def train_on(self) -> tuple[str, str]:
        """Return the advice to carry a draft on, with more training and more time for its proof."""
        minutes = max(math.ceil(2 * self.request.settings.minutes), self.least_minutes())
        changes = {"from": self.request.out, "minutes": min(minutes, MOST_MINUTES)}
        return "To train on from this draft, and prove it", self._command(**changes)

    def _command(self, **changes: Any) -> str:
        """Return the command for this build, in the same folder, with `changes` to its flags."""
        request = self.request
        same = {"out": request.out, "bot": request.bot, "no_plots": not request.plots}
        return request.command(self.ladder, **same, **changes)
