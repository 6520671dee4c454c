"""The round robin."""

from itertools import product

from .arena import Arena
from .game_log import GameLog
from .ladder import Ladder
from .matches import Matches
from .results import Results, gather_results
from .steps import step_sums


def play_tournament(ladder: Ladder, arena: Arena, log: GameLog | None = None) -> Results:
    """Every ordered pair of players, the diagonal included, on every board."""
    cells = list(product(ladder.players, ladder.players))
    sums = step_sums(ladder.tiers, ladder.game.has_score)
    boards = [
        Matches(game, ladder.players, cells, ladder.rules, sums, repeat=True, log=log)
        for game in ladder.games
    ]
    arena.run(boards)
    return gather_results(ladder, boards)
