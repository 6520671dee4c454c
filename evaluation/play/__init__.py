"""This package plays games between players, and adds up their results."""

from .deal import Deal, Start, usual_opening_plies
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
from .matches import FIRST_BLOCK, CellTerm, Matches, agent_key
from .outcomes import SCORE_SCALE, Example, Outcomes
from .pairing import (
    both_seats,
    cells_of_pair,
    games_of_pair,
    pair_diff,
    pair_share,
    pair_totals,
    pair_win_rate,
    pairs_among,
    round_robin_cells,
)
from .playing import mean_lead, play_game, play_games, play_matchup, play_pair, width_in_step
from .solver import USUAL_BUDGET, OutOfReach, Solver, why_unsolvable
from .totals import CellTotals, PairTotals, PlaceTotals
from .transcript import ending, replay_moves, still_fits, transcript
