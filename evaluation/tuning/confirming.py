"""Confirming tuned numbers on new games, which continue while a target is undecided."""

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
    """Play `setup`, doubling its games while a target is undecided, and return the metrics.

    The doubling stops at `goal.max_games`.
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
    """Return whether a target is undecided, and more games could still show that all are met."""
    estimates = metrics.metrics
    outcomes = {
        target.judge(estimates[target.metric]) if target.metric in estimates else "broken"
        for target in goal.targets
    }
    is_exhausted = mostly_repeats(metrics.distinct_games, metrics.games)
    return "undecided" in outcomes and "broken" not in outcomes and not is_exhausted
