"""How often a build's Elite gives away a win or a draw in Connect Four, by an exact solver.

Usage: python -m benchmarks.soundness [--ladder FILE] [--positions FILE ...]

It needs the solver, from `pip install bitbully`. It builds a ladder into runs/soundness, unless it
is given one. Only positions in which some move would give something away are counted. By default
they come from random games. A file has a position on each line, as the columns played, from 1 to 7.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bitbully import BitBully, Board

from ladderproof.agents.core import Turns
from ladderproof.envs import Game, State
from ladderproof.envs.core import draw
from ladderproof.evaluation import load_ladder
from ladderproof.evaluation.stats import share_interval

from .timing import run_watched

_POSITIONS, _SQUARES = 3000, 42
_STAGES = ("beginning", "middle", "end")


def random_lines(game: Game) -> Iterator[list[int]]:
    """Yield lines of every length, made of random moves that don't end the game."""
    for seed in range(_POSITIONS):
        state, line = game.new_state(0), []
        while len(line) < 1 + seed % (_SQUARES - 2):
            moves = [move for move in state.legal_actions() if not _ends(state, move)]
            if not moves:
                break
            line.append(moves[draw(seed, len(line)) % len(moves)])
            state.play(line[-1])
        yield line


def _ends(state: State, move: int) -> bool:
    """Return whether `move` would end the game."""
    copy = state.search_copy(0)
    copy.play(move)
    return copy.to_move() is None


def main() -> None:
    """Print the part of the positions in which Elite errs, in all and by the stage of the game."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ladder", type=Path)
    parser.add_argument("--positions", type=Path, nargs="+")
    options = parser.parse_args()
    if not options.ladder:
        _, status, output = run_watched(
            ["build", "openspiel:connect_four", "--out", "runs/soundness"]
        )
        if status > 1:
            sys.exit(output)
    ladder = load_ladder(options.ladder or "runs/soundness/ladder.toml")
    game, elite, solver = ladder.game, ladder.player("elite"), BitBully()
    typed = [line for file in options.positions or () for line in file.read_text().splitlines()]
    lines = [[int(column) - 1 for column in line.split()[0]] for line in typed] or random_lines(
        game
    )

    # Label each move as a loss, a draw or a win, and group the positions to be searched together.
    by_ply = defaultdict(list)
    for line in lines:
        scores = solver.score_all_moves(Board("".join(map(str, line))))
        results = {move: np.sign(score) for move, score in scores.items()}
        if len({*results.values()}) > 1:
            state = game.new_state(0)
            for move in line:
                state.play(move)
            by_ply[len(line)].append((state, results))

    agent, batch, errors = elite.agent(game), game.batch(), defaultdict(list)
    for ply, group in sorted(by_ply.items()):
        states, labels = zip(*group, strict=True)
        turns = Turns(batch, states, ply % 2, batch.legal(states), range(len(states)), ply)
        for move, results in zip(agent.choose_actions(turns), labels, strict=True):
            for stage in ("all", _STAGES[len(_STAGES) * ply // _SQUARES]):
                errors[stage].append(results[move] < max(results.values()))
    print(elite.describe())
    for stage, own in errors.items():
        rate = share_interval([len(own) - sum(own), sum(own)])
        print(f"{stage:<10} {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%}) of {len(own):,}")


if __name__ == "__main__":
    main()
