"""How many different games each tier plays from the real start, which random openings hide."""

import logging
from functools import partial
from itertools import product

from ...agents.core import Agent, Player, agents_of
from ...agents.tables import Table
from ...envs.core import Game, derive, game_seeds
from ..ladders import Ladder, RealStart
from ..play import Deal, agent_key, mostly_repeats, play_games
from ..running import RUN_ID, Arena, lent_agent
from .verdict import Verdict

_MOST_GAMES, _AT_A_TIME = 12, 4
_LONGEST = 200
"""Plies. Nobody learns more by heart, and some games never end."""
_SHORTEST = 4
"""Games are compared over at least this many plies."""


def real_start_games(verdict: Verdict, ladder: Ladder, arena: Arena | None) -> list[RealStart]:
    """For each tier, deciding board and seat. With no arena they are played in this process."""
    results, found = verdict.results, []
    failing = {row["player"] for row in results.data["drift"]} | {
        name
        for cell in results.data["cells"]
        for name, count in zip((cell["first"], cell["second"]), cell["forfeits"], strict=True)
        if count
    }
    # A tournament of very few games may be one of slow players, and must not be outlasted.
    games = min(max(ladder.deal.games // _AT_A_TIME, 1) * _AT_A_TIME, _MOST_GAMES)
    deal = Deal(games, derive(ladder.deal.seed, "real start"), move_cap=ladder.deal.move_cap)
    tiers = [name for name in ladder.tiers if name not in failing]
    try:
        if ladder.game.has_luck:
            return []
        jobs = []
        for name, board in product(tiers, verdict.boards or ladder.deciding_boards):
            game = ladder.game.on(board)
            fingerprint = results.roster[name]["fingerprints"][results.boards.index(board)]
            key = agent_key(game, name, fingerprint)
            job = partial(_both_seats, game, name, ladder.player(name), deal, RUN_ID, key)
            jobs.append(arena.latest_pool.submit(job) if arena else job)
        for job in jobs:
            rows, failure = job()
            found += rows
            if failure:
                _warn(failure)
    except Exception as error:  # A finished tournament is never lost for the sake of a note.
        _warn(error)
    return found


def _warn(failure: object) -> None:
    logging.getLogger(__name__).warning(f"Games from the real start were left out: {failure}")


def _both_seats(
    game: Game, name: str, player: Player, deal: Deal, run: str, key: str
) -> tuple[list[RealStart], str]:
    """A job. It returns a player's failure, so that the other tiers are still measured."""
    rows = []
    with lent_agent(run, key, player, game) as agent:
        for seat, word in enumerate(("first", "second")):
            games, different, failure = _one_seat(game, agent, Table().agent(game), seat, deal)
            if player.variety and not failure and mostly_repeats(different, deal.games):
                # It may have beaten random play before most of its varied moves came up.
                games, different, failure = _one_seat(game, agent, agent, seat, deal)
            if failure:
                return rows, f"{name} failed: {failure}"
            few = mostly_repeats(different, deal.games)
            rows.append(RealStart(name, game.board, word, games, different, few))
    return rows, ""


def games_against_itself(game: Game, player: Player, deal: Deal, enough: int) -> int:
    """How many of 12 games from the real start differ, in the seat where fewer do.

    It stops counting at about `enough`. Only the seed and the move cap of `deal` are used.
    """
    deal = Deal(_MOST_GAMES, derive(deal.seed, "against itself"), move_cap=deal.move_cap)
    with agents_of([player], game) as (agent,):
        seats = [_one_seat(game, agent, agent, seat, deal, enough) for seat in (0, 1)]
    for _, _, failure in seats:
        if failure:
            raise failure
    return min(different for _, different, _ in seats)


def _one_seat(
    game: Game, agent: Agent, opponent: Agent, seat: int, deal: Deal, enough: int = 0
) -> tuple[int, int, Exception | None]:
    """The games played, how many differ, and any failure.

    It stops once they are not mostly repeats, and at least `enough` of them differ.
    """
    seeds = game_seeds(deal.seed, game.board, 0, deal.games)
    # With one seed throughout, the opponent meets the same moves with the same replies.
    others = [column for column in range(seeds.shape[1]) if column != seat]
    seeds[:, others] = seeds[0, others]
    agents = [opponent]
    agents.insert(seat, agent)
    cap = min(deal.move_cap, max(game.length or 0, _LONGEST))
    lines: list[list[int]] = []
    different = 0
    while len(lines) < deal.games and (different < enough or mostly_repeats(different, deal.games)):
        played, failure = play_games(game, agents, seeds[len(lines) :][:_AT_A_TIME], 0, False, cap)
        if failure:
            return len(lines), different, failure
        lines += map(played.line, range(len(played)))
        # Games that part only late, when the result is settled, are one game to learn.
        half = max(len(lines[0]) // 2, _SHORTEST)
        different = len({tuple(line[:half]) for line in lines})
    return len(lines), different, None
