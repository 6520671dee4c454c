"""Admission is the step that every game passes before anything plays it.

It asks whether every seat plays, and whether any player could see luck that is still to come, or
another seat's secrets, even a partner's. `examine.py` is the place to start reading, and
docs/reference/fair-play.md explains the same experiments to users.

The modules of this package share these words:

- The *mover* is the seat that is to move.
- A *copy* is a `search_copy`, in which a player may look ahead. It is *fair* if it redraws all
  that the mover can't know. An *exact copy* redraws nothing, and only experiments use one.
- A state's *stored data* is its fields as a tree, and a *part* is what lies at one path in it.
- A *stage* is a group of sampled positions with the same ply and the same mover.
- A *probe* replaces one part of a position with another game's, to see who notices.
- In a *round*, several seats choose at once. They are asked one after another, and a choice is
  *pending* until the last is made. Stored data holds no pending choice. A copy holds a guess at
  every other seat's, so two copies may play differently though they redraw nothing.
"""

from .examine import every_seat_moves, examine, find_idle_seat
from .outside_game import OutsideGame, StallError, admit
from .stored_data.python_objects import GENERATORS, part_of, plain_data, with_part_replaced
from .stored_data.tree import DataPath, Unordered
from .wording import BOARDGAME_IO, CSHARP, JAVASCRIPT, PETTINGZOO, PYTHON, Wording
