"""A sketch: the tiers of a build that has no time to play any games after its training.

They are Elite's network at fixed temperatures, with the manner of a tier that is made with care.
Nothing has measured them.
"""

from dataclasses import replace

from ...agents.core import has_sudden_wins
from ...evaluation.believability import HUMAN_LAPSE, MannerPlan, miss_limit
from ...evaluation.calibration.ascent import tier_names_of_build
from ...evaluation.calibration.design import Design, FoundTier
from ...evaluation.calibration.levers import own_lever
from ...evaluation.ladders import Ladder

_LOWEST_DIAL = 0.15
"""The lowest tier has this setting of the temperature's dial, and the others rise evenly."""
_SHORT_SIGHT = 8
"""A game that is too slow to prove is too slow for a tier to try all of its moves."""


def sketch_design(ladder: Ladder, tiers: int) -> Design:
    """Return so many `tiers`, the highest of which is the last player of `ladder`."""
    elite, names = ladder.entrants[-1], tier_names_of_build(tiers)
    network = replace(elite, name="the network")
    plans = [
        MannerPlan(
            has_marks=game.has_marks,
            lapse=HUMAN_LAPSE if has_sudden_wins(game) else None,
            blind_spots={_SHORT_SIGHT: 0},
        )
        for game in ladder.games
    ]
    design = Design([], names=names, targets=[None] * (tiers - 1))
    for index, name in enumerate(names):
        manners = [plan.manner(name, miss_limit(name, index, tiers)) for plan in plans]
        if index == tiers - 1:
            design.tiers.append(elite)
            design.manners[elite.name] = manners
            break
        dial = _LOWEST_DIAL + (1 - _LOWEST_DIAL) * index / tiers
        levers = map(own_lever, [network] * len(plans), ladder.games, manners)
        design.tiers.append([FoundTier(lever(dial)) for lever in levers])
    return design
