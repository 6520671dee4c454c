"""What the tournament runner costs on an OpenSpiel game, against a bare loop over the same games.

The runner plays each player's games against itself twice, to check for drift, and the bare loops do
not. Every way of playing returns the first player's wins in each matchup, which must agree.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pyspiel

from ladderproof.envs.core.seeding import OPENING, draw, game_seeds
from ladderproof.evaluation.ladders.ladder import Ladder
from ladderproof.evaluation.ladders.ladder_file import load_ladder
from ladderproof.evaluation.running.arena import Arena
from ladderproof.evaluation.verdicts.tournament import play_tournament

_LADDER = """
game = "openspiel:{game}"
games = {games}
player = [{{ name = "a", {first} }}, {{ name = "b", {second} }}]
"""
_SEED, _OPENING_PLIES = 42, 2
"""These are a ladder's defaults, which the bare loops have to match."""


class _Timing(NamedTuple):
    """The time that some games took, and the first player's wins in each matchup."""

    seconds: float
    wins: list[int]


def _ladder(game: str, games: int, first: str, second: str) -> Ladder:
    """Return a ladder for an OpenSpiel `game`, whose two players have these keys in TOML."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ladder.toml"
        path.write_text(_LADDER.format(game=game, games=games, first=first, second=second))
        return load_ladder(path)


def _play_by_runner(ladder: Ladder, workers: int) -> list[int]:
    """Play the ladder's tournament, and return the first player's wins in each matchup."""
    with Arena(workers=workers) as arena:
        return [cell["wins"] for cell in play_tournament(ladder, arena).data["cells"]]


def _play_random_bare(name: str, games: int) -> list[int]:
    """Play a tournament of two random players on pyspiel alone, and return each matchup's wins.

    Random players cost next to nothing, so this is the hardest case for the runner.
    """
    game, wins = pyspiel.load_game(name), []
    rows = game_seeds(_SEED, "default", 0, games).tolist()
    for _ in product("ab", repeat=2):
        wins.append(0)
        for seeds in rows:
            state, ply = game.new_initial_state(), 0
            while (seat := state.current_player()) >= 0:
                legal = state.legal_actions()
                seed = seeds[OPENING if ply < _OPENING_PLIES else seat]
                state.apply_action(legal[draw(seed, ply) % len(legal)])
                ply += 1
            wins[-1] += state.returns()[0] > 0
    return wins


def _play_search_bare(ladder: Ladder) -> list[int]:
    """Play the ladder's tournament one move at a time, and return each matchup's wins."""
    game, wins = ladder.game, []
    rows = game_seeds(_SEED, "default", 0, ladder.deal.games).tolist()
    for agents in product([player.agent(game) for player in ladder.players.values()], repeat=2):
        wins.append(0)
        for seeds in rows:
            state, moves = game.new_state(0), []
            while (seat := state.to_move()) is not None:
                if len(moves) < _OPENING_PLIES:
                    legal = state.legal_actions()
                    moves.append(legal[draw(seeds[OPENING], len(moves)) % len(legal)])
                else:
                    moves.append(agents[seat].choose_action(state, seeds[seat], moves))
                state.play(moves[-1])
            wins[-1] += state.winner() == 0
    return wins


def _timed(job: Callable[[], list[int]], clock: Callable[[], float]) -> _Timing:
    """Run `job`, and return its time by `clock` together with its wins."""
    started = clock()
    wins = job()
    return _Timing(clock() - started, wins)


def _runner_overhead(ladder: Ladder, bare_loop: Callable[[], list[int]], rounds: int) -> float:
    """Return the runner's CPU time over the bare loop's, as the median of alternating rounds."""
    ratios = []
    for _ in range(rounds):
        runner = _timed(lambda: _play_by_runner(ladder, 1), time.process_time)
        bare = _timed(bare_loop, time.process_time)
        assert runner.wins == bare.wins, "the two did not play the same games"
        ratios.append(runner.seconds / bare.seconds)
    return statistics.median(ratios)


def _overhead_with_random_players(name: str, games: int = 1000) -> float:
    """Return the runner's time over a bare loop's, for random players of the game `name`."""
    ladder = _ladder(name, games, 'like = "random"', 'like = "random"')
    return _runner_overhead(ladder, lambda: _play_random_bare(name, games), rounds=15)


def _overhead_with_search_players(games: int = 300) -> float:
    """Return the runner's time over a bare loop's, for search players of Connect Four."""
    ladder = _ladder("connect_four", games, "mcts = 4", "mcts = 10")
    return _runner_overhead(ladder, lambda: _play_search_bare(ladder), rounds=3)


def _speedup_on_two_workers(games: int = 500) -> float:
    """Return the wall time on one worker over that on two. This needs a quiet machine."""
    ladder = _ladder("connect_four", games, "mcts = 20", "mcts = 50")
    one, two = (_timed(lambda w=w: _play_by_runner(ladder, w), time.perf_counter) for w in (1, 2))
    assert one.wins == two.wins
    return one.seconds / two.seconds


def measure() -> dict[str, float]:
    """Return the runner's overhead in three cases, and its speed-up on two workers."""
    return {
        "connect_four_search_time_over_bare_loop": _overhead_with_search_players(),
        "connect_four_random_time_over_bare_loop": _overhead_with_random_players("connect_four"),
        "othello_random_time_over_bare_loop": _overhead_with_random_players("othello", 500),
        "speedup_on_two_workers": _speedup_on_two_workers(),
    }
