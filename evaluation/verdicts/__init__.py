"""A round robin, its results, and what they prove."""

from .findings import findings, part_text
from .headline import Tone, headline, tone, worst_step
from .integrity import load_results
from .patterns import beat_cycles, disagreements, first_move_advantage, ratings
from .results import Results
from .results_file import RESULTS, UNEVEN_FORMAT, CellRow
from .tournament import play_tournament, tournament_rounds
from .verdict import Step, Verdict, judge
