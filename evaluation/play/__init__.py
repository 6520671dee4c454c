"""This package plays games between players, and adds up their results."""

from .deal import Deal, Start
from .duels import Duels, Series, duel
from .game_log import LOG, GameLog
from .in_step import PlayedGame, Watcher, choices_in_step, play_in_step
from .independence import (
    DISTINCT_CAP,
    independent_openings,
    longest_game,
    luck_of,
    mostly_repeats,
    repeats_advice,
)
from .match_job import Pair
from .matches import FIRST_BLOCK, CellTerm, Matches, agent_key, both_seats
from .outcomes import SCORE_SCALE, Example, Outcomes
from .playing import mean_lead, play_both_seats, play_game, play_games, width_in_step
from .solver import USUAL_BUDGET, OutOfReach, Solver, why_unsolvable
from .totals import CellTotals, PairTotals
from .transcript import ending, replay_moves, still_fits, transcript
