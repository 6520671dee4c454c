"""Admission: the step that every game passes before anything plays it.

It asks whether the game is a contest between two seats, and whether any player could see luck
that is still to come, or the other seat's secrets. `examine.py` is the place to start reading, and
docs/reference/fair-play.md explains the same experiments to users.
"""

from .examine import BOTH_SEATS_MOVE, check_both_seats_move, examine
from .outside_game import OutsideGame, admit
from .stored_data.python_objects import GENERATORS, part_of, plain_data, with_part_replaced
from .stored_data.tree import DataPath, Unordered
from .wording import BOARDGAME_IO, CSHARP, JAVASCRIPT, PETTINGZOO, PYTHON, Wording
