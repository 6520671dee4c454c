"""The games that a page steps through, with the reasons for their moves.

`games` builds the page's data. `networks` asks networks for their opinions, and `places` finds how
a game's moves relate to its grid.
"""

from .games import MOST_PLIES, Viewer
from .shown_game import ShownGame
