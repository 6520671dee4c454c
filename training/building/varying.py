"""Choosing the variety of a build's tiers, so that none of them can be learnt by heart.

A player's variety is the number of its first moves that it draws from among the near-best ones.
Where one move is always plainly the best, that is not enough, and Elite gets a little temperature.
"""

from collections.abc import Sequence

from ...agents.core import USUAL_VARIETY, Player
from ...envs.core import Game
from ...evaluation.ladders import Ladder
from ...evaluation.verdicts import games_against_itself
from ..self_play.survey import Survey, two_seat_plies

_VARIED_PART = 1 / 3
"""The least part of a short game in which the tiers vary their moves."""
_ENOUGH_GAMES = 8
"""How many of Elite's 12 games against itself must differ.

It is twice what a report asks for, so that the lower tiers pass too.
"""
_TEMPERATURES = (0.3, 0.8)
_SIMULATIONS = 32
"""These games are played a few at a time, which makes a larger search slow."""


def least_variety(games: Sequence[Game], surveys: Sequence[Survey]) -> int:
    """Return the least variety to give a tier: a third of its moves, from 1 to `USUAL_VARIETY`.

    `surveys` gives the length of a random game on each board, and the shortest counts. Where seats
    choose at once there is none, since it would spoil a mix of moves that was learned. Nor is there
    where luck varies the games and no rival could learn them.
    """
    game = games[0]
    if game.simultaneous or (game.seating.side_count == 1 and game.has_luck):
        return 0
    plies = min(map(two_seat_plies, games, (survey.plies for survey in surveys)))
    return min(max(round(plies * _VARIED_PART / 2), 1), USUAL_VARIETY)


def choose_variety(ladder: Ladder, elite: Player, least: int) -> tuple[int, float | None]:
    """Return the variety, and any temperature, at which `elite` plays enough different games.

    It plays itself with no random opening, at a variety that doubles from `least` up to
    `USUAL_VARIETY`. Variety costs strength, so if none is enough, it gets the lowest of those that
    gave the most different games. A temperature is then chosen in the same way. A game
    with luck or simultaneous moves just gets `least`.
    """
    if ladder.game.has_luck or ladder.game.simultaneous:
        return least, None
    if elite.plays_on_copies:
        elite = elite.adjusted("simulations", min(elite.describe()["simulations"], _SIMULATIONS))
    different: dict[int, int] = {}
    variety = least
    while variety not in different:
        different[variety] = _different_games(ladder, elite.varied(variety))
        if different[variety] >= _ENOUGH_GAMES:
            return variety, None
        variety = min(2 * variety, USUAL_VARIETY)
    variety = max(different, key=different.__getitem__)
    by_temperature: dict[float | None, int] = {None: different[variety]}
    for temperature in _TEMPERATURES:
        warmer = elite.varied(variety).adjusted("temperature", temperature)
        by_temperature[temperature] = _different_games(ladder, warmer)
        if by_temperature[temperature] >= _ENOUGH_GAMES:
            break
    return variety, max(by_temperature, key=by_temperature.__getitem__)


def _different_games(ladder: Ladder, player: Player) -> int:
    """Return how many of a player's games against itself differ, on the board with the fewest."""
    return min(
        games_against_itself(game, player, ladder.deal, _ENOUGH_GAMES) for game in ladder.games
    )
