"""This package plays a ladder's round robin, and judges what its results prove."""

from .believable import Believability, judge_believability, sampled_rows
from .field import FIELD, field_terms, gauntlet_cells, gauntlet_sums, place_among
from .findings import (
    Finding,
    believability_findings,
    by_urgency,
    findings,
    part_text,
    stale_players,
    unfinished_games,
)
from .headline import Tone, headline, tone, worst_step
from .in_play.move_times import move_times
from .in_play.real_start import games_against_itself, real_start_games
from .integrity import load_gauntlet, load_results
from .patterns import beat_cycles, disagreements, first_move_advantage, ratings
from .placing import BOT_LABELS, NOVICE, landmarks, placed_headline, placing
from .playing_on import can_play_on, further_cap
from .results import Results
from .results_file import GAUNTLET, GAUNTLET_FORMAT, RESULTS, SEATINGS_FORMAT, CellRow
from .table_figures import SeatAdvantage, partner_gain, seat_advantages, success_rates
from .tournament import gather_results, play_tournament, tournament_rounds
from .verdict import Step, Verdict, judge
