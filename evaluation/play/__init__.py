"""Playing games between players, and adding them up."""

from .deal import Deal
from .duels import Duels, Series
from .game_log import LOG, GameLog
from .independence import (
    DISTINCT_CAP,
    independent,
    longest_game,
    luck_of,
    mostly_repeats,
    repeats_advice,
)
from .match_job import Pair
from .matches import CellTerm, Matches, both_seats
from .outcomes import SCORE_SCALE, Example
from .playing import Forfeit, mean_lead, play_both_seats, play_game, play_games
from .totals import CellTotals, PairTotals
from .transcript import still_fits, transcript
from .viewer import MOST_PLIES, Viewer
