"""Measuring the levels within each step of a ladder.

A *mixture* leaves each move to the upper tier of a step with some chance, and else to the lower.
Its strength need not rise evenly with that chance, since one bad move can undo many good ones. So
some mixtures play both tiers, and the step is given the `odds` that make its levels evenly spaced:

    chance = odds × climbed / (odds × climbed + 1 - climbed)

Here `climbed` is the part of the step's size that lies below the mixture, in the log odds of a win.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...agents.core import Player
from ...agents.levels import THOUSAND, Between
from ...envs.core import Game, derive
from ..play import Deal, Series
from ..running import Arena
from ..stats import Estimate
from .rounds import growing_rounds

_CHANCES = (0.25, 0.5, 0.75)
"""Mixtures with these chances of the upper tier's move are measured."""
_FIRST_GAMES = 3
_SEARCH_PARTS = 6
"""A step up to a tier that searches gets this many times the time of another."""
_SIZES = np.linspace(0.05, 8, 160)
"""A step's size is sought among these log odds."""
_LOG_ODDS = np.linspace(-2.5, 2.5, 101)
_LOG_ODDS_DEVIATION = 0.7
"""Before any games, a step's odds are taken to be even, give or take this in their logarithm."""


class Mixture(NamedTuple):
    """How the mixture that has `climbed` this part of a step fared against the step's two tiers."""

    climbed: float
    against_lower: Estimate
    against_upper: Estimate


@dataclass(frozen=True)
class MeasuredStep:
    """One step of a ladder on one board."""

    size: float
    """The upper tier is this far above the lower, in log odds."""
    odds: float
    mixtures: list[Mixture]
    """There are none if there was no time to play them."""


class _Match(NamedTuple):
    """The `share` of the player with one `chance` of the upper tier's move, against another's."""

    chance: float
    opponents_chance: float
    share: Estimate


def measure_steps(
    game: Game,
    tiers: Sequence[Player],
    known: Sequence[Estimate],
    deal: Deal,
    arena: Arena,
) -> list[MeasuredStep]:
    """Play each step's mixtures against both of its tiers, in up to the games of `deal`.

    `known` has each upper tier's share against the one below, or is empty to have those played too.
    """
    pairings = [(chance, end) for chance in _CHANCES for end in (0, 1)] + [(1, 0)] * (not known)
    parts = [_SEARCH_PARTS if tier.on_board(game).plays_on_copies else 1 for tier in tiers[1:]]
    deadline, steps = arena.deadline, []
    for step, (lower, upper) in enumerate(pairwise(tiers)):
        series = {
            pairing: Series(
                game,
                _mixture(lower, upper, pairing[0]),
                _mixture(lower, upper, pairing[1]),
                replace(deal, seed=derive(deal.seed, f"level {step} {pairing}")),
            )
            for pairing in pairings
        }
        # Each step has its own time, or a slow one would leave them all with only a few games.
        with deadline.within(deadline.seconds_left * parts[step] / sum(parts[step:])):
            for games in growing_rounds(_FIRST_GAMES, deal.games, deadline):
                batches = [each.batch(games) for each in series.values()]
                arena.run(batches)
                for each, batch in zip(series.values(), batches, strict=True):
                    each.add(batch)
        matches = [_Match(*pairing, each.share) for pairing, each in series.items() if each.games]
        steps.append(_fit_step(matches + [_Match(1, 0, share) for share in known[step : step + 1]]))
    return steps


def _mixture(lower: Player, upper: Player, chance: float) -> Player:
    """Return the player that leaves each move to `upper` with this `chance`."""
    if chance in (0, 1):
        return upper if chance else lower
    return Between(lower, upper, round(chance * THOUSAND))


def _climbed(chance: float, odds: np.ndarray | float) -> np.ndarray | float:
    """Return how far up a step with these `odds` the mixture with this `chance` stands."""
    return chance / (chance + odds * (1 - chance))


def _fit_step(matches: Sequence[_Match]) -> MeasuredStep:
    """Return the size and the odds that are likeliest, given the `matches` within a step."""
    sizes, odds = np.meshgrid(_SIZES, np.exp(_LOG_ODDS), indexing="ij")
    log_posterior = -((np.log(odds) / _LOG_ODDS_DEVIATION) ** 2) / 2
    for chance, opponents_chance, share in matches:
        leads = sizes * (_climbed(chance, odds) - _climbed(opponents_chance, odds))
        # Half a game each way keeps a clean sweep from counting as an endless lead.
        games = 2 * share.samples
        log_posterior += (games * share.value + 0.5) * leads - (games + 1) * np.logaddexp(0, leads)
    best = np.unravel_index(log_posterior.argmax(), log_posterior.shape)
    shares = {(each.chance, each.opponents_chance): each.share for each in matches}
    mixtures = [
        Mixture(float(_climbed(chance, odds[best])), shares[chance, 0], shares[chance, 1])
        for chance in _CHANCES
        if (chance, 0) in shares
    ]
    return MeasuredStep(float(sizes[best]), float(odds[best]), mixtures)
