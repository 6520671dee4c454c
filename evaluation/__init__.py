"""Ladder files, matches, statistics, the verdict, the gate, sweeps, plots and reports."""

from .api import assert_graduated, run_tournament
from .ladder_file import load_ladder
from .results import Results, load_results
from .verdict import Verdict, judge

__all__ = [
    "Results",
    "Verdict",
    "assert_graduated",
    "judge",
    "load_ladder",
    "load_results",
    "run_tournament",
]
