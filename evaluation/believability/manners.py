"""Choosing the manners of new tiers, so that each is believable however far it is weakened.

A tier's *lapse* is the chance that it does not look for wins and threats at a move. Its *sight* is
how many moves a look tries, which decides what the look costs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial, reduce

from ...agents.core import FULL_SIGHT, Manner, MovesBySeat, Player
from ...envs.core import Game, derive
from ..play import Deal
from ..running import Arena
from .counts import Obvious
from .limits import USUAL_MISS_LIMITS
from .rare_moves import MoveHabits
from .watching import Watch, watched_games

HUMAN_LAPSE = 0.2
"""People who are new to a game overlook about this part of its wins and threats."""
_MOST_HUMAN_MISSES = 0.24
"""If that lapse gives more misses than this, as where a win takes several moves, it is cut."""
_SIGHTS = (4, 8, 16, 40)
_BLIND_PART, _STRICT_BLIND_SPOT = 0.35, 0.003
"""A short sight may miss this part of a tier's limit, or this part of all chances if it is strict.

That is measured at the player's weakest. A real tier finds much of the rest by its own judgement.
"""
_LEAST_CHANCES = 100
"""With fewer chances than this, a trial can't show that the strict limit is met."""
_EASY_LIMIT = USUAL_MISS_LIMITS["easy"]
_STRICT_LIMIT = 5
"""A tier that may miss at most this percentage is strict, and never lapses."""
_TRIAL_JOBS = 2
TRIAL_GAMES, TRIAL_MOVES = 200, 250_000
"""A full trial stops after this many games, or once its looks have tried this many moves."""
_BLIND_TEMPERATURE = 10_000


@dataclass(frozen=True)
class MannerPlan:
    """What decides the manner of any tier that is made from one player, on one board."""

    never: MovesBySeat = ((), ())
    has_marks: bool = False
    lapse: float | None = None
    """This is Easy's lapse, or None in a game where there is nothing to notice."""
    blind_spots: Mapping[int, float] = field(default_factory=dict)
    """For each short sight that was tried, this is the part of the chances that it missed."""

    def manner(self, tier: str, limit: float) -> Manner:
        """Return the manner of the tier of this name, which may miss `limit` percent of chances."""
        manner = Manner(never=self.never, marks=tier if self.has_marks else "")
        if self.lapse is None:
            return manner
        is_strict = limit <= _STRICT_LIMIT
        lapse = 0 if is_strict else self.lapse * limit / _EASY_LIMIT
        most_blind = _STRICT_BLIND_SPOT if is_strict else _BLIND_PART * limit / 100
        enough = (sight for sight, missed in self.blind_spots.items() if missed <= most_blind)
        return replace(manner, noticing=round(1 - lapse, 2), sight=min(enough, default=FULL_SIGHT))


def plan_manners(
    game: Game,
    player: Player,
    habits: MoveHabits,
    deal: Deal,
    arena: Arena,
    part: float = 1,
) -> MannerPlan:
    """Return the plan for tiers that are made from `player`, given the top tier's `habits`.

    It comes from trials of the player at its very weakest, each with `part` of the usual games.
    Each tier gets the shortest sight that its limit leaves room for.
    """
    plan = MannerPlan(habits.banned, game.has_marks)
    if not habits.has_sudden_wins:
        return plan
    blind = player
    if "temperature" in player.adjustable:
        blind = player.adjusted("temperature", _BLIND_TEMPERATURE)
    if blind.plays_on_copies or not blind.takes_manner:
        return replace(plan, lapse=HUMAN_LAPSE)  # Its trials would be slow, or mean nothing.

    def trial(noticing: float, sight: int) -> Obvious:
        """Return what the weakest player misses against itself, with this noticing and sight."""
        watch = Watch(game, blind.in_manner(Manner(noticing, sight, plan.never)), name="")
        games, moves = (max(int(part * n / _TRIAL_JOBS), 1) for n in (TRIAL_GAMES, TRIAL_MOVES))
        own = Deal(games, derive(deal.seed, "manners"), deal.opening_plies, move_cap=deal.move_cap)
        deals = [replace(own, start=job * games) for job in range(_TRIAL_JOBS)]
        jobs = [arena.pool().submit(partial(watched_games, watch, each, moves)) for each in deals]
        return reduce(Obvious.plus, (job() for job in jobs))

    # Measure longer and longer sights, until one misses next to nothing.
    blind_spots = {}
    for sight in _SIGHTS:
        counts = trial(1, sight)
        blind_spots[sight] = misses = _worst_misses(counts)
        if misses <= _STRICT_BLIND_SPOT:
            if min(counts.win_chances, counts.block_chances) < _LEAST_CHANCES:
                blind_spots[sight] = 1 / _LEAST_CHANCES
            break
    plan = replace(plan, lapse=HUMAN_LAPSE, blind_spots=blind_spots)

    # Cut the lapse if it costs more chances than it would cost a person.
    easy = plan.manner("", _EASY_LIMIT)
    misses = _worst_misses(trial(easy.noticing, easy.sight))
    return replace(plan, lapse=HUMAN_LAPSE * _MOST_HUMAN_MISSES / max(misses, _MOST_HUMAN_MISSES))


def _worst_misses(counts: Obvious) -> float:
    """Return the larger of the parts of wins and of blocks that were missed."""
    rates = counts.rates()
    return max(rates["missed_wins"].value, rates["missed_blocks"].value)
