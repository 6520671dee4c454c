"""Finding the setting of a lever that takes a given share from the tier below."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...agents.core import Player
from ...envs.core import Game, derive
from ..play import Deal, PairTotals, duel
from ..running import Arena
from ..stats import Estimate, share_interval
from .levers import Lever, Setting

_FIRST_GAMES = 50
_STRIDES = (0.125, 0.25, 0.5, 0.75, 1)
_MOST_TRIES = 12


@dataclass
class Gauge:
    """Measures shares on one board, each time on new games, none of which are the ladder's own."""

    game: Game
    deal: Deal
    """`games` is the most that one question gets, per seat."""
    arena: Arena
    tolerance: float
    asked: int = 0

    def share(self, player: Player, opponent: Player, mark: float, near: float = 0) -> Estimate:
        """Double the games until it is clear which side of `mark` the share is on.

        Shares within `near` of the mark are measured in full.
        """
        self.asked += 1
        seed, totals, played = derive(self.deal.seed, f"search {self.asked}"), PairTotals(), 0
        while True:
            games = min(max(_FIRST_GAMES, played), self.deal.games - played)
            batch = duel(
                self.game,
                player,
                opponent,
                replace(self.deal, seed=seed, start=played, games=games),
            )
            self.arena.run([batch])
            totals, played = totals.plus(batch.pair("a", "b")), played + games
            share = share_interval(totals.points)
            if played == self.deal.games or share.low > mark + near or share.high < mark - near:
                return share


@dataclass(frozen=True)
class Found:
    setting: Setting
    lever: int
    dial: float


def find_tier(
    gauge: Gauge,
    levers: Sequence[Lever],
    below: Sequence[Player],
    last: Found | None,
    target: float,
) -> Found | None:
    """A player that takes `target` from the last of `below`, and loses to none of the others."""
    for index, lever in enumerate(levers):
        floor = last.dial if last and last.lever == index else 0
        dial = _dial(gauge, lever, below[-1], floor, target)
        if dial is not None:
            setting = lever(dial)
            # Styles can go round in circles, so the tiers further down are played, not assumed.
            if all(gauge.share(setting.player, other, 0.5).low > 0.5 for other in below[:-1]):
                return Found(setting, index, dial)
    return None


def _dial(gauge: Gauge, lever: Lever, lower: Player, floor: float, target: float) -> float | None:
    aim = gauge.tolerance / 4
    tried: dict[float, Estimate] = {}
    by_player: dict[str, Estimate] = {}

    def miss(dial: float) -> float:
        player = lever(dial).player
        key = player.fingerprint(gauge.game)
        if key not in by_player:
            by_player[key] = gauge.share(player, lower, target, aim / 2)
        tried[dial] = by_player[key]
        return tried[dial].value - target

    def best(within: float) -> float | None:
        full = [dial for dial, share in tried.items() if share.samples == gauge.deal.games]
        nearest = min(full, key=lambda dial: abs(miss(dial)), default=None)
        return nearest if nearest is not None and abs(miss(nearest)) <= within else None

    # Strength need not rise with the dial, so walk up to the first crossing; don't bisect it all.
    low = floor
    if miss(low) > 0:
        return best(gauge.tolerance / 2)
    for stride in _STRIDES:
        high = round(floor + (1 - floor) * stride, 5)
        if miss(high) > 0 or best(aim) is not None:
            break
        low = high
    else:
        return best(gauge.tolerance / 2)
    for _ in range(_MOST_TRIES):
        if best(aim) is not None:
            break
        part = min(max(miss(low) / (miss(low) - miss(high)), 0.15), 0.85)
        middle = round(low + (high - low) * part, 5)
        low, high = (low, middle) if miss(middle) > 0 else (middle, high)
    return best(aim) if best(aim) is not None else best(0.6 * gauge.tolerance)
