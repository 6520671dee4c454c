"""What the runner costs on an OpenSpiel game, against a bare Python loop over the same games.

The bare loops are spared the runner's second playing of the diagonal.

Usage: python benchmarks/openspiel.py
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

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


def _ladder(game: str, games: int, first: str, second: str) -> Ladder:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ladder.toml"
        path.write_text(_LADDER.format(game=game, games=games, first=first, second=second))
        return load_ladder(path)


def _runner(ladder: Ladder, workers: int) -> list[int]:
    with Arena(workers=workers) as arena:
        return [cell["wins"] for cell in play_tournament(ladder, arena).data["cells"]]


def _bare(name: str, games: int) -> list[int]:
    """The same games between random players, on pyspiel alone. Only first-player wins are kept.

    Random players cost next to nothing, so this is the hardest case for the runner.
    """
    game, wins = pyspiel.load_game(name), []
    rows = game_seeds(42, "default", 0, games).tolist()
    for _ in product("ab", repeat=2):
        wins.append(0)
        for seeds in rows:
            state, ply = game.new_initial_state(), 0
            while (seat := state.current_player()) >= 0:
                legal = state.legal_actions()
                seed = seeds[OPENING if ply < 2 else seat]
                state.apply_action(legal[draw(seed, ply) % len(legal)])
                ply += 1
            wins[-1] += state.returns()[0] > 0
    return wins


def _bare_search(ladder: Ladder) -> list[int]:
    """The same games between search players, each asked for its move in a plain loop."""
    game, wins = ladder.game, []
    rows = game_seeds(42, "default", 0, ladder.deal.games).tolist()
    for agents in product([player.agent(game) for player in ladder.players.values()], repeat=2):
        wins.append(0)
        for seeds in rows:
            state, moves = game.new_state(0), []
            while (seat := state.to_move()) is not None:
                if len(moves) < 2:
                    legal = state.legal_actions()
                    moves.append(legal[draw(seeds[OPENING], len(moves)) % len(legal)])
                else:
                    moves.append(agents[seat].choose_action(state, seeds[seat], moves))
                state.play(moves[-1])
            wins[-1] += state.winner() == 0
    return wins


def _timed(job: Callable[[], list[int]], clock: Callable[[], float]) -> tuple[float, list[int]]:
    started = clock()
    wins = job()
    return clock() - started, wins


def _ratio(ladder: Ladder, loop: Callable[[], list[int]], rounds: int) -> float:
    """The runner's CPU time over the bare loop's, as the median of rounds run back to back."""
    ours, bare = [], []
    for _ in range(rounds):
        ours.append(_timed(lambda: _runner(ladder, 1), time.process_time))
        bare.append(_timed(loop, time.process_time))
    assert ours[0][1] == bare[0][1], "the two did not play the same games"
    return statistics.median(a[0] / b[0] for a, b in zip(ours, bare, strict=True))


def with_random_players(name: str, games: int = 1000) -> float:
    ladder = _ladder(name, games, 'like = "random"', 'like = "random"')
    return _ratio(ladder, lambda: _bare(name, games), rounds=15)


def with_search_players(games: int = 300) -> float:
    ladder = _ladder("connect_four", games, "mcts = 4", "mcts = 10")
    return _ratio(ladder, lambda: _bare_search(ladder), rounds=3)


def scaling(games: int = 500) -> float:
    """Wall time on one worker over that on two, their start included. Needs a quiet machine."""
    ladder = _ladder("connect_four", games, "mcts = 20", "mcts = 50")
    one, two = (_timed(lambda w=w: _runner(ladder, w), time.perf_counter) for w in (1, 2))
    assert one[1] == two[1]
    return one[0] / two[0]


def measure() -> dict[str, float]:
    return {
        "connect_four_search_time_over_bare_loop": with_search_players(),
        "connect_four_random_time_over_bare_loop": with_random_players("connect_four"),
        "othello_random_time_over_bare_loop": with_random_players("othello", 500),
        "speedup_on_two_workers": scaling(),
    }


if __name__ == "__main__":
    for label, ratio in measure().items():
        print(f"{label}: {ratio:.2f}")
