"""The compiled engine's games a second on 8×8, through a tournament's runner with its totals."""

import time

from ladderproof.agents import load_player
from ladderproof.envs import make_game
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running.arena import Arena

from . import baseline

_CHOSEN_MOVES = 62
"""A game on 8×8 has this many moves after its random opening."""


def self_play_rate(name: str, games: int, workers: int = 1) -> float:
    """Return the games a second that the shipped player `name` plays against itself."""
    game = make_game("cell-division", 8)
    players = {name: load_player(name, game)}
    warm_up, timed = (Matches(game, players, [(name, name)], Deal(n)) for n in (10, games))
    with Arena(workers=workers) as arena:
        arena.run([warm_up])
        started = time.perf_counter()
        arena.run([timed])
        return games / (time.perf_counter() - started)


def measure() -> dict[str, float]:
    """Return the speed of Hard, Easy and Elite, mostly as multiples of the yardstick's."""
    plain = baseline.games_per_second(games=200)
    one_core, two_cores = (self_play_rate("hard", 400_000 * workers, workers) for workers in (1, 2))
    elite = self_play_rate("elite", 1000)
    return {
        "plain Python, games a second": plain,
        "Hard, one core, games a second": one_core,
        "Hard, one core / plain Python": one_core / plain,
        "Hard, two cores / one core": two_cores / one_core,
        "Easy (softmax), one core / plain Python": self_play_rate("easy", 200_000) / plain,
        "Elite, one core / plain Python": elite / plain,
        "Elite, microseconds a move": 1e6 / elite / _CHOSEN_MOVES,
    }
