"""This package holds the statistics. Its functions take and return numbers, and touch no file."""

from .changes import CLEAR, Change, changes
from .choices import Choices, alike_features, fit_choices, grouped_rate
from .intervals import (
    ERROR,
    TRUSTED_GAMES,
    Estimate,
    Rate,
    Z,
    error_at_look,
    estimate_data,
    gap_interval,
    lacks_spread,
    mean_interval,
    mean_share,
    moments_of_counts,
    score_interval,
    share_between_two,
    share_interval,
    win_rate_at_table,
)
from .moments import Moments
from .placing import Handicaps, OpponentRatings, PeopleGames, rate_people
from .population import felt_ratings, forecasts
from .ratings import ELO, Fit, Meeting, elo_gap, fit_ratings, pair_dispersion
from .standing import standings, standings_without_rival, typical_standing
