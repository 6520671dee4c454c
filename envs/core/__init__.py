"""The game interface, with the seeds, sampling, limits and errors that every package shares."""

from .batch import (
    Batch,
    FinishedGames,
    LegalActions,
    Position,
    Positions,
    StartMoves,
    check_features,
)
from .engine import NO_ACTION, NO_SWITCH, BatchPolicy, CompiledTable, Engine, uniform_table
from .errors import InputError, NotFoundError, counted, import_extra, listed, prefix_errors, unknown
from .experiments import (
    behaviour_digests,
    games_are_independent,
    global_rng_state,
    is_reproducible,
    shows_luck,
    state_summary,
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
    MAX_SEATS,
    MAX_SECONDS,
    MAX_STARTS,
    MAX_WORKERS,
    STALL_SECONDS,
)
from .moves import actions_typed, has_moves, play_line, play_typed
from .picking.sampling import (
    FEATURE_SCALE,
    MAX_SCORE_GAP,
    MAX_WEIGHT,
    ODDS,
    SOFTMAX_STEPS,
    WEIGHT_SCALE,
    level_near_best,
    odds,
    pick,
)
from .random_play import RandomPly, guessed_choice, random_action, random_games, random_walk
from .reference import GameReference, relative_path
from .seating import DRAWN, DUEL, LOST, WON, Seating, Winner
from .seeding import (
    CHANCE,
    MAX_SEED,
    OPENING,
    SEEDS_PER_GAME,
    derive,
    draw,
    draws,
    game_seeds,
    seat_seed,
)
from .state import ALWAYS, NEVER, NO_SCORES, PENDING, Mark, State, mark_for, without_pending
from .tunables import Tunable, find_tunable, parse_tunables, unknown_number
