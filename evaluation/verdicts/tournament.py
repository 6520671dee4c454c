"""The round robin."""

from itertools import product

from ..ladders.ladder import Ladder
from ..play.game_log import GameLog
from ..play.matches import Matches
from ..running.arena import Arena
from .results import Results, gather_results
from .steps import step_sums


def play_tournament(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """Every ordered pair of players, the diagonal included, on every board."""
    cells = list(product(ladder.players, ladder.players))
    sums = step_sums(ladder.tiers, ladder.game.has_score)
    boards = [
        Matches(game, ladder.players, cells, ladder.deal, sums, repeat=True, log=log)
        for game in ladder.games
    ]
    arena.run(boards)
    return gather_results(ladder, boards)
