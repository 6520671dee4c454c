"""Where people stand among the tiers, as far as their games show.

The ratings of N tiers cut the scale into N + 1 bands, numbered from 0 below the lowest tier. A
rating falls in one band. But someone who only ever beat Easy may be anywhere above Easy, whatever
number their rating is, so a standing is a range of bands.
"""

import numpy as np

from .placing import PeopleGames


def standings(
    games: PeopleGames, ratings: np.ndarray, opponents: np.ndarray, tiers: np.ndarray
) -> np.ndarray:
    """Return the lowest and highest band in which each person may stand, in shape (people, 2).

    The three arrays hold Elo ratings. `ratings` has one for each person, `opponents` one for each
    index in `games.opponent`, and `tiers` one for each tier, in rising order.
    """
    first_games = np.searchsorted(games.person, np.arange(len(ratings)))
    opponent_elo = opponents[games.opponent]
    above_all_met = np.searchsorted(tiers, np.maximum.reduceat(opponent_elo, first_games), "right")
    below_all_met = np.searchsorted(tiers, np.minimum.reduceat(opponent_elo, first_games), "left")
    won_all = np.minimum.reduceat(games.points, first_games) == 1
    lost_all = np.maximum.reduceat(games.points, first_games) == 0

    band = np.searchsorted(tiers, ratings)
    # A rating past a tier that the person never came up to rests on no game of theirs.
    no_ceiling, no_floor = won_all | (band > above_all_met), lost_all | (band < below_all_met)
    lowest = np.where(no_floor, 0, np.minimum(band, above_all_met))
    highest = np.where(no_ceiling, len(tiers), np.maximum(band, below_all_met))
    return np.column_stack([lowest, highest])


def standings_without_rival(
    games: PeopleGames, intervals: np.ndarray, tiers: np.ndarray
) -> np.ndarray:
    """Return what `standings` does, for a game with one side, in which nobody meets a tier.

    `intervals` is what `rate_people` returned. Of someone who always succeeded or always failed,
    the games show only one end of the interval.
    """
    first_games = np.searchsorted(games.person, np.arange(len(intervals)))
    band, at_least, at_most = np.searchsorted(tiers, intervals.T)
    won_all = np.minimum.reduceat(games.points, first_games) == 1
    lost_all = np.maximum.reduceat(games.points, first_games) == 0
    lowest = np.select([won_all, lost_all], [at_least, 0], band)
    highest = np.select([won_all, lost_all], [len(tiers), at_most], band)
    return np.column_stack([lowest, highest])


def typical_standing(ranges: np.ndarray) -> tuple[int, int]:
    """Return the lowest and highest band of the median person, given what `standings` returned."""
    lowest, highest = np.sort(ranges, axis=0)[(len(ranges) - 1) // 2].tolist()
    return lowest, highest
