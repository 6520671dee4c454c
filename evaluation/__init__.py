"""This package plays games between players, and judges the results.

The names below are its public Python API.
"""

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
