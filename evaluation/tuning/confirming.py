"""Confirming tuned numbers on new games, which go on while a target is neither met nor missed."""

from copy import deepcopy
from dataclasses import replace

from ..balance.batch import Simulation
from ..balance.metrics import Metrics, summarise
from ..balance.setup import Setup
from ..balance.tally import Tally
from ..play import mostly_repeats
from ..running import Arena
from .goal import Goal


def confirm(goal: Goal, setup: Setup, arena: Arena) -> Metrics:
    """Play `setup`, and double its games while the goal is open, up to `goal.max_games`."""
    games, tally = setup.deal.games, Tally()
    while True:
        batch = Simulation(replace(setup, deal=replace(setup.deal, games=games)), rows=False)
        batch.load(deepcopy(tally))  # The arena may still have to save the round before.
        arena.run([batch])
        tally, metrics = batch.tally, summarise(batch.setup, batch.tally)
        if games >= goal.max_games or not _is_open(goal, metrics):
            return metrics
        games = min(2 * games, goal.max_games)
        arena.note(f"A target is still open, so the confirmation plays on to {games:,} games.")


def _is_open(goal: Goal, metrics: Metrics) -> bool:
    """Whether more games could still show that every target is met."""
    figures = metrics.metrics
    outcomes = {
        target.judge(figures[target.metric]) if target.metric in figures else "broken"
        for target in goal.targets
    }
    is_exhausted = mostly_repeats(metrics.distinct_games, metrics.games)
    return "undecided" in outcomes and "broken" not in outcomes and not is_exhausted
