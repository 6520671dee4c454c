"""Finding the setting of a lever that takes a given share from the tier below."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...agents.core import Player
from ...agents.simple.per_seat import PerSeat
from ...envs.core import Game, derive
from ..play import Deal, Series
from ..running import Arena
from ..stats import Estimate
from .levers import Lever, Setting

_FIRST_GAMES = 50
_STRIDES = (0.125, 0.25, 0.5, 0.75, 1)
_MOST_TRIES = 12


class _SeatSeries(Series):
    """In half of its games the opponent meets itself, so the gain shows at half its size."""

    @property
    def share(self) -> Estimate:
        return super().share.shifted(-0.5, 2)


@dataclass
class Gauge:
    """Measures shares on one board, each time on new games, none of which are the ladder's own."""

    game: Game
    deal: Deal
    """`games` is the most that one question gets, per seat."""
    arena: Arena
    tolerance: float
    asked: int = 0
    advice: str = ""
    """What to do, if repeated games have left any question open."""
    seat: int | None = None
    """If set, a share is 50% plus what the player gains over its opponent in that seat alone."""

    def share(self, player: Player, opponent: Player, mark: float, near: float = 0) -> Estimate:
        return self.measure(player, opponent, mark, near).share

    def measure(self, player: Player, opponent: Player, mark: float, near: float = 0) -> Series:
        """Double the games until it is clear which side of `mark` the share is on.

        Shares within `near` of the mark are measured in full.
        """
        self.asked += 1
        deal = replace(self.deal, seed=derive(self.deal.seed, f"search {self.asked}"))
        if self.seat is None:
            series = Series(self.game, player, opponent, deal)
        else:
            seated = PerSeat.of([opponent, player] if self.seat else [player, opponent])
            series = _SeatSeries(self.game, seated, opponent, deal)
        while True:
            batch = series.batch(min(max(_FIRST_GAMES, series.games), deal.games - series.games))
            self.arena.run([batch])
            series.add(batch)
            share = series.share
            if self.is_full(series) or share.low > mark + near or share.high < mark - near:
                self.advice = series.advice or self.advice
                return series

    def is_full(self, series: Series) -> bool:
        return series.games == self.deal.games or series.exhausted


@dataclass(frozen=True)
class Found:
    setting: Setting
    lever: int = 0
    dial: float = 0
    seats: tuple["Found", ...] = ()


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
    tried: dict[float, Series] = {}
    by_player: dict[str, Series] = {}

    def miss(dial: float) -> float:
        player = lever(dial).player
        key = player.fingerprint(gauge.game)
        if key not in by_player:
            by_player[key] = gauge.measure(player, lower, target, aim / 2)
        tried[dial] = by_player[key]
        return tried[dial].share.value - target

    def best(within: float) -> float | None:
        full = [dial for dial, series in tried.items() if gauge.is_full(series)]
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
