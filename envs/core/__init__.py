"""The game interface, with the seeds, sampling, limits and errors that every package shares."""

from .batch import Batch, Endings, Legal, Lines, Position, Positions, check_features
from .engine import NO_ACTION, NO_SWITCH, BatchPolicy, Engine, Linear, uniform_table
from .errors import InputError, counted, listed, placed, require, unknown
from .experiments import (
    behaviour,
    games_keep_apart,
    global_dice,
    outline,
    repeats_itself,
    shows_luck,
)
from .game import CHECKPOINTS, Admission, Board, FileOption, Game, Objection
from .limits import (
    DEFAULT_TIMEOUT,
    MAX_ACTION,
    MAX_FEATURE,
    MAX_FILE_BYTES,
    MAX_GAMES,
    MAX_LOG_BYTES,
    MAX_LOG_ROWS,
    MAX_NAME,
    MAX_NESTING,
    MAX_PEOPLE,
    MAX_PLAYERS,
    MAX_PLIES,
    MAX_REPLY_BYTES,
    MAX_SCORE,
    MAX_SECONDS,
    MAX_STARTS,
    MAX_WORKERS,
    STALL_SECONDS,
)
from .moves import actions_typed, has_moves, play_line, play_typed
from .random_play import RandomPly, random_action, random_games, random_walk
from .reference import GameReference, relative
from .sampling import (
    FARTHEST,
    FEATURE_SCALE,
    MAX_WEIGHT,
    ODDS,
    STEPS,
    WEIGHT_SCALE,
    levelled,
    odds,
    pick,
)
from .seeding import CHANCE, MAX_SEED, OPENING, SEEDS_PER_GAME, derive, draw, draws, game_seeds
from .state import State
from .tunables import Tunable, declared, number_named, unknown_number
