"""Confirming that tuned numbers meet their targets, on games that the search never saw.

A target is a range for a metric. It is undecided while the metric's 95% interval lies partly inside
the range and partly outside.
"""

from copy import deepcopy
from dataclasses import replace

from ..balance.batch import Simulation
from ..balance.metrics import Metrics
from ..balance.setup import Setup
from ..balance.tally import Tally
from ..play import mostly_repeats
from ..running import Arena
from .goal import Goal


def confirm(goal: Goal, setup: Setup, arena: Arena) -> Metrics:
    """Play the games of `setup`, which has the tuned numbers, and return their metrics.

    The games double, up to `goal.max_games`, while more of them could prove every target met.
    """
    games, tally = setup.deal.games, Tally()
    while True:
        batch = Simulation(replace(setup, deal=replace(setup.deal, games=games)), count_usage=False)
        batch.load(deepcopy(tally))  # The arena may still have to save the round before.
        arena.run([batch])
        tally, metrics = batch.tally, batch.metrics()
        if games >= goal.max_games or not _needs_more_games(goal, metrics):
            return metrics
        games = min(2 * games, goal.max_games)
        arena.note(f"A target is still open, so the confirmation plays on to {games:,} games.")


def _needs_more_games(goal: Goal, metrics: Metrics) -> bool:
    """Return whether a target is undecided, none is missed, and games are not mostly repeats."""
    estimates = metrics.metrics
    outcomes = {
        target.judge(estimates[target.metric]) if target.metric in estimates else "broken"
        for target in goal.targets
    }
    is_exhausted = mostly_repeats(metrics.distinct_games, metrics.games)
    return "undecided" in outcomes and "broken" not in outcomes and not is_exhausted
