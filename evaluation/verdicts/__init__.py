"""A round robin, its results, and what they prove."""

from .findings import findings, headline, part_text
from .integrity import load_results
from .patterns import beat_cycles, disagreements, first_move_advantage, ratings
from .results import Results
from .results_file import RESULTS
from .tournament import play_tournament
from .verdict import Verdict, judge
