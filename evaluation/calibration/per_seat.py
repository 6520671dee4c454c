"""Finding a tier seat by seat, for a game whose sides are unequal."""

from collections.abc import Sequence
from dataclasses import replace

from scipy.optimize import brentq
from scipy.special import expit, logit

from ...agents.core import Player
from ...agents.simple.per_seat import PerSeat
from ...envs.core import derive
from ..ladders import Entrant
from ..play import duel
from .levers import Setting, levers
from .tier_search import Found, Gauge, find_tier


def find_seated_tier(
    gauge: Gauge, span: Sequence[Entrant], below: Sequence[Player], last: Found | None,
    target: float,
) -> Found | None:  # fmt: skip
    """As `find_tier`. The step multiplies the odds of a win by the same factor in both seats."""
    found = []
    for seat, gain in enumerate(_gains(gauge, below[-1], target)):
        own = [replace(each, player=each.player.in_seat(seat)) for each in span]
        lane = replace(gauge, seat=seat)
        before = last.seats[seat] if last and last.seats else None
        found.append(find_tier(lane, levers(own, gauge.game), below, before, 0.5 + gain))
        gauge.asked, gauge.advice = lane.asked, lane.advice
        if found[-1] is None:
            return None
    first, second = settings = tuple(each.setting for each in found)
    player = PerSeat.of([first.player, second.player])
    text = f"{first.text} moving first, and {second.text} second"
    return Found(Setting(player, text, seats=settings), seats=tuple(found))


def _gains(gauge: Gauge, lower: Player, target: float) -> list[float]:
    """By how much each seat's share must rise over what `lower` takes from itself there."""
    gauge.asked += 1
    deal = replace(gauge.deal, seed=derive(gauge.deal.seed, f"seats {gauge.asked}"))
    played = duel(gauge.game, lower, lower, replace(deal, games=max(deal.games // 2, 1)))
    gauge.arena.run([played])
    cell = played.cells["a", "b"]
    first = (cell.wins + cell.draws / 2 + 0.5) / (cell.games + 1)

    def gains(shift: float) -> list[float]:
        return [float(expit(logit(share) + shift)) - share for share in (first, 1 - first)]

    return gains(brentq(lambda shift: sum(gains(shift)) / 2 - (target - 0.5), 0, 50))  # pyright: ignore
