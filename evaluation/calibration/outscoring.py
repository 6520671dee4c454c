"""Whether a new tier would break the claim that the ladder climbs.

A blend can lose to the player that it is nearly a copy of, and still beat the weak tiers by more
points than that player does. Its share does not show this, so the search looks at the score too.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from ...agents.core import Player
from ...envs.core import derive
from ..play import Duels
from ..stats import Z
from .tier_search import Gauge

_GAMES = 500


def outscores_top(gauge: Gauge, tiers: Sequence[Player], top: Player) -> bool:
    """Whether the last of `tiers` has the better mean score against all of them and `top`.

    A lead within one standard error is not counted.
    """
    if not gauge.game.has_score:
        return False
    *others, last = names = [f"tier {number}" for number in range(len(tiers))]
    players = {**dict(zip(names, tiers, strict=True)), "top": top}
    seed = derive(gauge.deal.seed, f"outscoring {len(tiers)}")
    deal = replace(gauge.deal, games=min(gauge.deal.games, _GAMES), seed=seed)
    pairs = [*product((last, "top"), others), (last, "top")]
    gauge.arena.run([duels := Duels(gauge.game, players, pairs, deal)])
    # Their own match counts twice: for the one, and against the other.
    terms = [(2, duels.diff(last, "top"))]
    terms += [(1, duels.diff(last, other)) for other in others]
    terms += [(-1, duels.diff("top", other)) for other in others]
    lead = sum(weight * diff.value for weight, diff in terms)
    return lead > math.hypot(*(weight * diff.margin / Z for weight, diff in terms))
