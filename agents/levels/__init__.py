"""What a client can do with its tiers besides play them: the dial between them, and analysis.

A *level* is a number on the dial: 1 is the lowest tier, 2 the next, and 1.5 plays between them.
Each export ports these modules, and its self-check holds the port to them.
"""

from .analysis import Analysis, analyse, analyst_among, best_values, chance_on
from .dial import Between, next_level, place_on_dial, player_at
from .levels_file import (
    EVEN_ODDS,
    LEVELS_FILE,
    THOUSAND,
    Analyst,
    BoardLevels,
    MeasuredLevels,
    levels_beside,
    tier_marks,
)
