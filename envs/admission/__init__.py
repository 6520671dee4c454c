"""Admission is the step that every game passes before anything plays it.

It asks whether the game is a contest between two seats, and whether any player could see luck that
is still to come, or the other seat's secrets. `examine.py` is the place to start reading, and
docs/reference/fair-play.md explains the same experiments to users.

The modules of this package share these words:

- The *mover* is the seat that is to move.
- A *copy* is a `search_copy`, in which a player may look ahead. It is *fair* if it redraws all
  that the mover can't know. An *exact copy* redraws nothing, and only experiments use one.
- A state's *stored data* is its fields as a tree, and a *part* is what lies at one path in it.
- A *stage* is a group of sampled positions with the same ply and the same mover.
- A *probe* replaces one part of a position with another game's, to see who notices.
"""

from .examine import BOTH_SEATS_MOVE, check_both_seats_move, examine
from .outside_game import OutsideGame, StallError, admit
from .stored_data.python_objects import GENERATORS, part_of, plain_data, with_part_replaced
from .stored_data.tree import DataPath, Unordered
from .wording import BOARDGAME_IO, CSHARP, JAVASCRIPT, PETTINGZOO, PYTHON, Wording
