"""Equal players are seldom proved a step apart at a table. STEP_TRIALS=1000 runs this in full.

Each run draws the winners of a tournament's games, and judges them with the product's own totals
and intervals. A step needs the upper tier to win alone and the lower to lose alone, and each of the
other claims can only make a false pass rarer.
"""

import os
from typing import NamedTuple

import numpy as np
import pytest
import scipy

from ladderproof.envs.core import Seating
from ladderproof.evaluation.play import Outcomes, PairTotals, pair_share, pair_totals
from ladderproof.evaluation.stats import ERROR, error_at_look

RUNS = int(os.environ.get("STEP_TRIALS", 60))
FIRST_OPENINGS, MOST_OPENINGS = 50, 1600


class FalsePasses(NamedTuple):
    """The runs in which the upper tier alone seemed better, and in which the step was proved."""

    alone: int
    proved: int


def wrongly_proved(seats, runs, most_openings, edge):
    """Return the false passes in so many `runs`, which play until decided up to `most_openings`.

    The last seat wins `edge` times as often as each other one.
    """
    seating, random = Seating.of(seats), np.random.default_rng(seats)
    chances = np.append(np.ones(seats - 1), edge) / (seats - 1 + edge)

    def drawn(openings):
        """Return the totals of a lone player over more openings, in each seat of each."""
        results = seating.pot * (random.random((openings, seats)) < chances).ravel()
        nothing = np.zeros_like(results)
        return pair_totals([Outcomes(results, nothing, nothing - 1, nothing, [], seating)])

    alone = proved = 0
    for _ in range(runs):
        upper, lower, played, seemed_better = PairTotals(), PairTotals(), 0, False
        while played < most_openings:
            more = max(played, FIRST_OPENINGS)
            upper, lower, played = upper.plus(drawn(more)), lower.plus(drawn(more)), played + more
            plays_on = most_openings > FIRST_OPENINGS
            error = error_at_look(played, FIRST_OPENINGS) if plays_on else ERROR
            if pair_share(seating, upper.points, error=error).low > 0.5:
                seemed_better = True
                if pair_share(seating, lower.points, error=error).high < 0.5:
                    proved += 1
                    break
        alone += seemed_better
    return FalsePasses(alone, proved)


@pytest.mark.parametrize("seats", [3, 4, 8])
@pytest.mark.parametrize("most_openings", [FIRST_OPENINGS, MOST_OPENINGS])
@pytest.mark.parametrize("edge", [1, 3])
def test_equal_players_are_seldom_proved_a_step_apart(seats, most_openings, edge):
    passes = wrongly_proved(seats, RUNS, most_openings, edge)
    print(f"{seats} seats, up to {most_openings} openings, edge {edge}: {passes} of {RUNS}")
    assert passes.proved <= passes.alone <= scipy.stats.binom.ppf(0.999, RUNS, 0.025)
