"""Choosing for how many moves a build's tiers vary their play, so that none can be learnt by
heart.
"""

from collections.abc import Sequence

from ...agents.core import USUAL_VARIETY, Player
from ...evaluation.ladders import Ladder
from ...evaluation.verdicts import games_against_itself
from ..self_play.survey import Survey

_VARIED_PART = 1 / 3
"""The least part of a short game in which the tiers vary their moves."""
_ENOUGH_GAMES = 8
"""How many of Elite's 12 games against itself must differ.

It is twice what a report asks for, so that the lower tiers pass too.
"""


def least_variety(surveys: Sequence[Survey]) -> int:
    """Return the fewest opening moves that a tier should vary, judged by the length of random
    games.
    """
    plies = min(survey.plies for survey in surveys)
    return min(max(round(plies * _VARIED_PART / 2), 1), USUAL_VARIETY)


def measured_variety(ladder: Ladder, elite: Player, least: int) -> int:
    """Return the variety, doubled from `least`, at which Elite's games from the real start differ.

    Variety costs some strength. So if no amount is enough, this is the least that does the most.
    """
    if ladder.game.has_luck or least == USUAL_VARIETY:
        return least
    different: dict[int, int] = {}
    variety = least
    while variety not in different:
        different[variety] = min(
            games_against_itself(game, elite.varied(variety), ladder.deal, _ENOUGH_GAMES)
            for game in ladder.games
        )
        if different[variety] < _ENOUGH_GAMES:
            variety = min(2 * variety, USUAL_VARIETY)
    return max(different, key=lambda tried: min(different[tried], _ENOUGH_GAMES))
