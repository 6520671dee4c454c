"""Games a second on 8×8, through the same runner as a tournament, totals and all."""

import time

from ladderproof.agents import load_player
from ladderproof.envs import make_game
from ladderproof.evaluation.play.deal import Deal
from ladderproof.evaluation.play.matches import Matches
from ladderproof.evaluation.running.arena import Arena

from . import baseline


def self_play_rate(name: str, games: int, workers: int = 1) -> float:
    game = make_game("cell-division", 8)
    players = {name: load_player(name, game)}
    warm_up, timed = (Matches(game, players, [(name, name)], Deal(n)) for n in (10, games))
    with Arena(workers=workers) as arena:
        arena.run([warm_up])
        started = time.perf_counter()
        arena.run([timed])
        return games / (time.perf_counter() - started)


def measure() -> dict[str, float]:
    plain = baseline.games_per_second(8, 200)
    one, two = (self_play_rate("hard", 400_000 * workers, workers) for workers in (1, 2))
    elite = self_play_rate("elite", 1000)
    return {
        "plain Python, games a second": plain,
        "Hard, one core, games a second": one,
        "Hard, one core / plain Python": one / plain,
        "Hard, two cores / one core": two / one,
        "Easy (softmax), one core / plain Python": self_play_rate("easy", 200_000) / plain,
        "Elite, one core / plain Python": elite / plain,
        "Elite, microseconds a move": 1e6 / elite / 62,
    }
