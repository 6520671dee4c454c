"""Finding whether a game is still the one that a network learned, and if not, what has changed."""

from .differences import Difference
from .learned_game import LearnedGame, RecordedGames
from .recording import record_games
from .unrecorded import UnrecordedGame
