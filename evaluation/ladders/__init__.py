"""This package holds ladders, the files that describe them, and the record of a run."""

from ...envs.core.commands import command_line, flags, shell_line
from .anchor import Anchor, find_anchor
from .calibration_section import Blunder, CalibrationSection, NewTier, Standing, StepShares
from .claims import BELIEVABLE, CLAIMS, DEFAULT_CLAIMS, Claims
from .commands import ladder_arguments, ladder_command, tournament_command
from .ladder import Entrant, Ladder
from .ladder_file import load_ladder, read_ladder_file
from .max_games import check_max_games, further_games
from .options import number_description, numbers_bytes, parse_set_items, typed_number
from .ranges import MAX_POINTS, board_list, parse_amounts, parse_numbers
from .roster import stale_note, stale_notes, staleness_on, top_tables
from .run_record import RUN_FILE, RunRecord, load_run
from .run_sections import (
    AccuracySection,
    BatchSection,
    BoardOutcome,
    BuildSection,
    Checkup,
    Landmark,
    LearningCurves,
    LevelsBoard,
    MoveTime,
    Outcome,
    Patch,
    PatchBoard,
    PlayProfile,
    RealStart,
    Retrain,
    TrainingSection,
)
from .starter import write_starter
from .starter_games import write_starter_game
