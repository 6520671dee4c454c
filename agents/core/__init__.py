"""The `Player` and `Agent` interfaces, and the helpers that every kind of player shares."""

from .build_name import build_name, marks_in, tier_mark
from .fixed_positions import SampledPosition, moves_on_fixed_positions, spread_positions
from .lookout import Danger, Lookout, has_sudden_wins, is_exact, notices
from .manner import (
    FULL_SIGHT,
    MANNER_SETTINGS,
    SEAT_KEYS,
    Manner,
    MannerKeys,
    Move,
    MovesBySeat,
    moves_by_seat,
    moves_of_seat,
    read_manner,
)
from .mannered import ManneredAgent, Scorer, ScoringAgent, by_game, permitted_moves, with_manner
from .player import Agent, AllowStale, Player, PlayerFailure, agents_of
from .registry import Registry
from .seat_view import fair_state
from .turns import Turns, pick_actions
from .variety import USUAL_VARIETY, variety_entry, variety_reach
