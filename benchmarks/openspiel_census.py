"""Which of OpenSpiel's games play a tournament: `python -m benchmarks.openspiel_census`.

Each game that loads with its default parameters plays a short one between two random players.
"""

import multiprocessing
import sys
from collections import Counter
from multiprocessing.connection import Connection

import open_spiel.python.games  # noqa: F401
import pyspiel

from ladderproof.agents.tables import Table
from ladderproof.envs import make_game
from ladderproof.envs.admission import admit
from ladderproof.envs.core import InputError
from ladderproof.evaluation.ladders import Entrant, Ladder
from ladderproof.evaluation.play import Deal, usual_opening_plies
from ladderproof.evaluation.running import Arena
from ladderproof.evaluation.verdicts import judge, play_tournament

_GAMES, _MOVE_CAP, _MOST_SECONDS = 2, 2000, 60


def _try_game(name: str, answers: Connection) -> None:
    """Send what becomes of the game with this name, and a detail."""
    try:
        pyspiel.load_game(name)
    except Exception:  # It needs parameters, or a file.
        answers.send(("does not load", ""))
        return
    try:
        admit([game := make_game(f"openspiel:{name}")])
        players = Entrant("a", Table()), Entrant("b", Table(temperature=1))
        deal = Deal(_GAMES, opening_plies=usual_opening_plies([game]), move_cap=_MOVE_CAP)
        with Arena(workers=1) as arena:
            judge(play_tournament(Ladder(game, (game.board,), players, deal), arena))
    except InputError as error:
        answers.send(("is refused", str(error).splitlines()[0]))
    else:
        answers.send(("plays", f"{game.seating}{', at once' * game.simultaneous}"))


def census(names: list[str]) -> Counter[str]:
    """Print what becomes of each game, which is tried in a process of its own, and count that."""
    counts: Counter[str] = Counter()
    context = multiprocessing.get_context("fork")
    for name in names:
        ours, theirs = context.Pipe(duplex=False)
        (process := context.Process(target=_try_game, args=(name, theirs))).start()
        theirs.close()
        try:
            fate, detail = ours.recv() if ours.poll(_MOST_SECONDS) else ("hangs", "")
        except EOFError:
            fate, detail = "crashes", ""
        process.kill()
        process.join()
        counts[fate] += 1
        print(f"{name} {fate}: {detail}", flush=True)
    return counts


if __name__ == "__main__":
    print(dict(census(sys.argv[1:] or pyspiel.registered_names())))
