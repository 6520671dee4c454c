"""The metrics that say who wins at a table, and their intervals.

A duel has the first player's outright wins and the draws. With one side there is a rate of success.
At any other table each side has a *win rate*, in which a draw or a shared win is split, so that the
sides' rates add up to 100%. Their *spread* is the highest less the lowest.
"""

from collections.abc import Sequence
from typing import Literal

from ...envs.core import Seating, Winner
from ..play import games_of_pair
from ..stats import ERROR, Estimate, Moments, Rate, mean_share

FIRST_PLAYER_WINS, DRAWS = "first_player_win_rate", "draw_rate"
SUCCESS, SHARED_WINS, SPREAD = "success_rate", "shared_win_rate", "win_rate_spread"

SideVerdict = Literal["above even", "below even", "not shown"]


def even_rate(seating: Seating) -> float:
    """Return the win rate of a side with no advantage. With one side it is a half."""
    return 1 / games_of_pair(seating)


def side_name(seating: Seating, side: int) -> str:
    """Return a name such as "third player" or "second team". Teams go by their lowest seats."""
    return f"{seating.seat_name(side)} {'team' if seating.has_partners else 'player'}"


def side_metrics(seating: Seating) -> list[str]:
    """Return the name of the metric that has each side's wins. A duel has only the first side's."""
    if seating.side_count == 1:
        return [SUCCESS]
    sides = range(1 if seating.is_duel else seating.side_count)
    return [f"{side_name(seating, side).replace(' ', '_')}_win_rate" for side in sides]


def has_spread(seating: Seating) -> bool:
    """Return whether a batch at this table has a win rate for every side, and their spread."""
    return seating.side_count > 1 and not seating.is_duel


def result_metrics(seating: Seating, winner: Winner) -> dict[str, float]:
    """Return one game's value, from 0 to 1, of each metric that says who won."""
    if seating.is_duel:
        return {FIRST_PLAYER_WINS: int(winner == 0), DRAWS: int(winner is None)}
    parts = (seating.points(winner, seats[0]) / seating.pot for seats in seating.sides)
    metrics = dict(zip(side_metrics(seating), parts, strict=True))
    if seating.side_count > 1:
        metrics[DRAWS] = int(winner is None)
    if seating.side_count > 2:
        metrics[SHARED_WINS] = int(len(seating.winning_sides(winner)) > 1)
    return metrics


def deal_swing(seating: Seating, winners: Sequence[Winner]) -> int:
    """Return the points that a change won for the sides that had it, over one deal's games.

    `winners` are those of the games in which each side in turn had the change. Without it, these
    sides would have taken one pot in all. A side with no rival has a second game, without it.
    """
    sides = zip(seating.sides, winners, strict=False)
    taken = sum(seating.points(winner, seats[0]) for seats, winner in sides)
    return taken - (seating.points(winners[1], 0) if seating.side_count == 1 else seating.pot)


def joint_win_rates(points: Sequence[Moments], unit: int, distinct: int) -> list[Estimate]:
    """Estimate the rival sides' win rates, with intervals that all hold together, 19 times in 20.

    `points` has each side's totals, in which a win is worth `unit`. `distinct` games differ.
    """
    sides = len(points)
    tests = sides if sides > 2 else 1  # Of two rates, one gives the other.
    return [mean_share(own, unit, distinct, ERROR / tests, par=1 / sides) for own in points]


def spread_of(rates: Sequence[Estimate]) -> Estimate:
    """Estimate the highest win rate less the lowest, given `joint_win_rates`.

    Chance alone puts the value above 0. The interval reaches 0 unless two sides surely differ.
    """
    values, lows, highs, samples = zip(*rates, strict=True)
    low, high = max(max(lows) - min(highs), 0), max(highs) - min(lows)
    return Rate(max(values) - min(values), low, high, samples[0])


def side_verdicts(rates: Sequence[Estimate]) -> list[SideVerdict]:
    """Return whether each side surely wins more or less than is even, given `joint_win_rates`."""
    even = 1 / len(rates)
    return [
        "above even" if rate.low > even else "below even" if rate.high < even else "not shown"
        for rate in rates
    ]
