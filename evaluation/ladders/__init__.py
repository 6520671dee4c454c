"""Ladders, their files, and the record of a run."""

from .claims import CLAIMS, Claims
from .ladder import Entrant, Ladder
from .ladder_file import load_ladder
from .run_record import RUN_FILE, RunRecord, command_line, flags, load_run, tournament_command
from .run_sections import (
    AccuracySection,
    Against,
    BatchSection,
    Blunder,
    CalibrationSection,
    Checkup,
    LearningCurves,
    NewTier,
    StepShares,
    TrainingSection,
)
from .starter import write_starter
