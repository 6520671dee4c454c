"""Whether players make the obvious moves and no absurd ones, and the manners that make them so."""

from .counts import Obvious, ObviousRow
from .limits import USUAL_ABSURD_LIMIT, USUAL_WATCHED_GAMES, miss_limit
from .manners import HUMAN_LAPSE, TRIAL_GAMES, TRIAL_MOVES, MannerPlan, plan_manners
from .mending import LadderManners
from .rare_moves import MoveHabits, is_always_as_long, survey_habits, survey_part
from .watching import MOVES_PER_SAMPLED_GAME, Watch, watched_games
