"""Ladder files, matches, statistics, the verdict, the gate, sweeps, plots and reports."""

from .api import assert_graduated, run_tournament
from .ladders import load_ladder
from .verdicts import Results, Verdict, judge, load_results

__all__ = [
    "Results",
    "Verdict",
    "assert_graduated",
    "judge",
    "load_ladder",
    "load_results",
    "run_tournament",
]
