"""How many different games each tier plays from the real start, with no random opening moves.

A tournament's random openings hide a tier that always plays alike, and so can be beaten by heart.
Games count as different only if they diverge in about their first half.
"""

import logging
from functools import partial
from itertools import product
from typing import NamedTuple

from ....agents.core import Agent, Player, agents_of
from ....agents.tables import Table
from ....envs.core import OPENING, Game, derive, game_seeds
from ...ladders import Ladder, RealStart
from ...play import Deal, agent_key, mostly_repeats, play_games
from ...running import RUN_ID, Arena, lent_agent
from ..verdict import Verdict

_MOST_GAMES, _AT_A_TIME = 12, 4
_MOVE_CAP = 200
"""Games stop after this many plies. Nobody learns more by heart, and some games never end."""
_LEAST_PLIES_COMPARED = 4


class _Count(NamedTuple):
    """How many games a player played in one seat, how many of them differ, and any failure."""

    games: int
    different: int
    failure: Exception | None


def real_start_games(verdict: Verdict, ladder: Ladder, arena: Arena | None) -> list[RealStart]:
    """Play a few games with each tier, and count the different ones, by board and seat.

    Only the boards that decide the verdict are played. Nothing is counted in a game with luck, or
    with no rival to learn a tier by heart, nor for a tier that forfeited or was not reproducible. A
    failure is logged and not raised. With no `arena`, the games are played in this process.
    """
    results, found = verdict.results, []
    # A tournament of very few games may be one of slow players, and must not be outlasted.
    games = min(max(ladder.deal.games // _AT_A_TIME, 1) * _AT_A_TIME, _MOST_GAMES)
    deal = Deal(games, derive(ladder.deal.seed, "real start"), move_cap=ladder.deal.move_cap)
    tiers = [name for name in ladder.tiers if name not in results.failing_players]
    try:
        if ladder.game.has_luck:
            return []
        jobs = []
        for name, board in product(tiers, verdict.boards or ladder.deciding_boards):
            game = ladder.game.on(board)
            if game.seating.side_count == 1:
                continue
            fingerprint = results.roster[name]["fingerprints"][results.boards.index(board)]
            key = agent_key(game, name, fingerprint)
            job = partial(_count_in_each_seat, game, name, ladder.player(name), deal, RUN_ID, key)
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
    """Warn the user that some games from the real start were left out, and why."""
    logging.getLogger(__name__).warning(f"Games from the real start were left out: {failure}")


def _count_in_each_seat(
    game: Game, name: str, player: Player, deal: Deal, run: str, key: str
) -> tuple[list[RealStart], str]:
    """Count the different games of the tier `name` in each seat, and return (rows, failure).

    The opponent is a random player whose seed never changes. A tier with `variety` that repeats
    against it is counted against itself instead. This is a job for a worker, where `run` and `key`
    find a cached agent. A failure is returned as text, or "" if there is none.
    """
    rows = []
    with lent_agent(run, key, player, game) as agent:
        for seat in range(game.seats):
            games, different, failure = _count_in_seat(game, agent, Table().agent(game), seat, deal)
            if player.variety and not failure and mostly_repeats(different, deal.games):
                # It may have beaten random play before most of its varied moves came up.
                games, different, failure = _count_in_seat(game, agent, agent, seat, deal)
            if failure:
                return rows, f"{name} failed: {failure}"
            few = mostly_repeats(different, deal.games)
            rows.append(
                RealStart(name, game.board, game.seating.seat_name(seat), games, different, few)
            )
    return rows, ""


def games_against_itself(game: Game, player: Player, deal: Deal, enough: int) -> int:
    """Return how many of 12 games of `player` against itself differ, with no random opening.

    One seat's seed varies at a time, and the lowest of the counts is returned. Counting stops at
    about `enough`. Only the seed and the move cap of `deal` are used.
    """
    deal = Deal(_MOST_GAMES, derive(deal.seed, "against itself"), move_cap=deal.move_cap)
    with agents_of([player], game) as (agent,):
        seats = [
            _count_in_seat(game, agent, agent, seat, deal, enough) for seat in range(game.seats)
        ]
    for count in seats:
        if count.failure:
            raise count.failure
    return min(count.different for count in seats)


def _count_in_seat(
    game: Game, agent: Agent, opponent: Agent, seat: int, deal: Deal, enough: int = 0
) -> _Count:
    """Play up to `deal.games` with `agent` in `seat`, and count how many of them differ.

    Only the seed of `agent` varies between games. Play stops early once the games are not mostly
    repeats, and at least `enough` of them differ.
    """
    seeds = game_seeds(deal.seed, game.board, 0, deal.games)
    # With one seed throughout, the opponent meets the same moves with the same replies.
    own_column = min(seat, OPENING)  # The later seats' seeds all come from the opening's.
    others = [column for column in range(seeds.shape[1]) if column != own_column]
    seeds[:, others] = seeds[0, others]
    agents = [agent if each == seat else opponent for each in range(game.seats)]
    cap = min(deal.move_cap, max(game.length or 0, _MOVE_CAP))
    lines: list[list[int]] = []
    different = 0
    while len(lines) < deal.games and (different < enough or mostly_repeats(different, deal.games)):
        next_seeds = seeds[len(lines) :][:_AT_A_TIME]
        played, failure = play_games(game, agents, next_seeds, opening_plies=0, move_cap=cap)
        if failure:
            return _Count(len(lines), different, failure)
        lines += map(played.line, range(len(played)))
        # Games that part only late, when the result is settled, are one game to learn.
        half = max(len(lines[0]) // 2, _LEAST_PLIES_COMPARED)
        different = len({tuple(line[:half]) for line in lines})
    return _Count(len(lines), different, None)
