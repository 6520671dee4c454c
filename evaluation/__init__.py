"""Ladder files, matches, statistics, the verdict, the gate, sweeps, plots and reports."""

from .api import assert_graduated, run_tournament
from .ladders.ladder_file import load_ladder
from .verdicts.results import Results, load_results
from .verdicts.verdict import Verdict, judge

__all__ = [
    "Results",
    "Verdict",
    "assert_graduated",
    "judge",
    "load_ladder",
    "load_results",
    "run_tournament",
]
