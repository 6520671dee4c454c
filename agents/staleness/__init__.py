"""Finding whether a game is still the one that a network learned, and if not, what has changed."""

from .differences import Difference
from .learned_game import LearnedGame, RecordedGames, action_names
from .recording import ActionNames, record_games
from .unrecorded import UnrecordedGame
