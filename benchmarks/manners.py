"""What a built ladder's manners cost and achieve: `python -m benchmarks.manners LADDER`.

Each tier plays the novice on seeds that the build never saw. Then its moves are timed one at a
time, as a client asks for them, beside those of the same player with no manner.
"""

import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from ladderproof.agents.core import Manner, Player
from ladderproof.agents.shipped import load_player
from ladderproof.envs.core import Game, State
from ladderproof.evaluation import load_ladder
from ladderproof.evaluation.believability import Watch, survey_habits, watched_games
from ladderproof.evaluation.play import Deal, play_game
from ladderproof.evaluation.presentation.wording import figure_table, percent, share_text
from ladderproof.evaluation.running import Arena

_GAMES, _TIMED_GAMES, _SEED = 150, 20, 2027


def cost_ratio(game: Game, tier: Player, deal: Deal) -> float:
    """Return the time of the tier's moves in its own games, over their time with no manner."""
    seconds = [0.0, 0.0]
    with closing(tier.agent(game)) as own, closing(tier.in_manner(Manner()).agent(game)) as plain:

        def time_both(state: State, ply: int, action: int) -> None:
            """Ask both agents for a move in this position, and add up their times."""
            for index, agent in enumerate((own, plain)):
                began = time.process_time()
                agent.choose_action(state, action, [0] * ply)
                seconds[index] += time.process_time() - began

        for number in range(_TIMED_GAMES + 1):
            seeds, _ = deal.seeds_and_start(game.board, number)
            play_game(game, [own, own], seeds, deal.opening_plies, time_both, deal.move_cap)
            if not number:  # The first game loads compiled code.
                seconds[:] = 0, 0
    return seconds[0] / seconds[1]


def measure_ladder(path: str) -> str:
    """Return a table of each tier's mistakes, its share against the novice, and its cost."""
    ladder = load_ladder(path)
    game, deal = ladder.games[-1], replace(ladder.deal, games=_GAMES, seed=_SEED)
    tiers, novice = {n: ladder.player(n) for n in ladder.tiers}, load_player("novice", game)
    with Arena() as arena:
        absurd = survey_habits(game, tiers[ladder.tiers[-1]], deal, arena).absurd
        watches = (Watch(game, tier, name, absurd, opponent=novice) for name, tier in tiers.items())
        jobs = [arena.pool().submit(partial(watched_games, watch, deal)) for watch in watches]
        counts = [job() for job in jobs]
    rows = [["tier", "missed wins", "missed blocks", "absurd", "against the novice", "cost"]]
    for (name, tier), own in zip(tiers.items(), counts, strict=True):
        figures = [f"{percent(n / (of or 1))} of {of}" for n, of in own.tallies().values()]
        cost = "search" if tier.plays_on_copies else f"{cost_ratio(game, tier, deal):.1f}×"
        rows.append([name, *figures, share_text(own.share), cost])
    return figure_table(rows)


if __name__ == "__main__":
    print(measure_ladder(sys.argv[1]))
