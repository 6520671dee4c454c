"""Playing games between players, and adding them up."""

from .duels import Duels, duel
from .game_log import LOG, GameLog
from .match_job import Deal
from .matches import CellTerm, Matches, both_seats
from .outcomes import SCORE_SCALE
from .playing import Forfeit, mean_lead, play_both_seats, play_game, play_games
from .totals import DISTINCT_CAP, CellTotals, Example, PairTotals
from .transcript import frames, transcript
