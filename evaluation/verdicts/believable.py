"""Measuring whether each tier is believable: it makes the obvious moves, and no absurd ones.

If a ladder claims "believable", its tiers play the novice, and the counts are part of its results.
In any other tournament each tier plays a few games against itself, for the report alone.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Literal

from ...agents.simple.reference import REFERENCE_BOTS
from ...envs.core import Board, Game, derive
from ...envs.heartbeat import heartbeat
from ..believability import (
    MOVES_PER_SAMPLED_GAME,
    USUAL_WATCHED_GAMES,
    Obvious,
    ObviousRow,
    Watch,
    survey_habits,
    survey_part,
    watched_games,
)
from ..ladders import Claims, Ladder
from ..running import Arena
from ..stats import Estimate
from .results import Results

Status = Literal["holds", "fails", "undecided"]

_GAMES_PER_JOB = 25
_PLAYING_ON_FACTOR = 8
"""While the claim is undecided, a tier plays up to this many times its first games."""
_SAMPLED_SURVEY = 0.25
"""Without the claim, the survey of rare moves is cut to this part of its size."""
_TASK = "Watching the tiers for obvious mistakes"


@dataclass(frozen=True)
class Believability:
    """How believable one tier is on one board."""

    board: Board
    tier: str
    against: str
    """This is "novice" or "itself"."""
    counts: Obvious
    limits: Mapping[str, float]
    """This is the most that each figure may be, as a fraction."""
    decides: bool

    @property
    def excesses(self) -> dict[str, Estimate]:
        """Return the figures that are above their limits."""
        rates = self.counts.rates()
        return {figure: rate for figure, rate in rates.items() if rate.value > self.limits[figure]}

    @property
    def status(self) -> Status:
        """Return "holds" if no figure is above its limit, and "fails" if one is clearly above."""
        if any(rate.low > self.limits[figure] for figure, rate in self.excesses.items()):
            return "fails"
        return "undecided" if self.excesses else "holds"


def judge_believability(
    rows: Sequence[ObviousRow], claims: Claims, tiers: Sequence[str], boards: Sequence[Board]
) -> list[Believability]:
    """Hold each row's counts to the limits of its tier. `tiers` and `boards` are the ladder's."""
    return [
        Believability(
            row["board"],
            row["player"],
            row["against"],
            Obvious.of_row(row),
            claims.believable.limits(row["player"], tiers),
            claims.decides_believable(row["player"], row["board"], boards),
        )
        for row in rows
    ]


def claimed_rows(ladder: Ladder, arena: Arena) -> list[ObviousRow]:
    """Watch each tier against the novice, on every board, and return its counts.

    If the ladder plays until decided, a tier that is above a limit, but not clearly, plays on.
    In a game with no wins or threats to look for, a tier plays itself.
    """
    claims, rows = ladder.claims, []
    first_games = claims.believable.watched_games(ladder.deal.games)
    deal = replace(ladder.judging_deal, seed=derive(ladder.deal.seed, "believable"))

    def row_of(name: str, watch: Watch, counts: Obvious) -> ObviousRow:
        """Return a tier's counts as a row."""
        return counts.row(watch.game.board, name, "novice" if watch.opponent else "itself")

    def is_open(row: ObviousRow) -> bool:
        """Return whether more games could settle a deciding claim about this row."""
        (judged,) = judge_believability([row], claims, ladder.tiers, ladder.boards)
        return judged.decides and judged.status == "undecided"

    with heartbeat(_TASK):
        for game in ladder.games:
            watches = _watches(ladder, game, arena, survey_part(first_games))
            novice = REFERENCE_BOTS["novice"] if game.seats > 1 else None
            watches = {
                name: replace(watch, opponent=novice if watch.looks else None)
                for name, watch in watches.items()
            }
            counts = dict.fromkeys(watches, Obvious())
            playing = [name for name, watch in watches.items() if watch.can_err]
            start, end = 0, watches[ladder.tiers[0]].openings_for(first_games)
            most_games = end * (_PLAYING_ON_FACTOR if ladder.max_games else 1)
            while playing and start < most_games and (not start or arena.deadline.allows()):
                deals = [
                    replace(deal, start=first, games=min(_GAMES_PER_JOB, end - first))
                    for first in range(start, end, _GAMES_PER_JOB)
                ]
                jobs = {
                    name: [
                        arena.pool().submit(partial(watched_games, watches[name], d)) for d in deals
                    ]
                    for name in playing
                }
                for name, own in jobs.items():
                    counts[name] = reduce(Obvious.plus, (job() for job in own), counts[name])
                playing = [n for n in playing if is_open(row_of(n, watches[n], counts[n]))]
                start, end = end, 2 * end
            rows += [row_of(name, watch, counts[name]) for name, watch in watches.items()]
    return rows


def sampled_rows(results: Results, ladder: Ladder, arena: Arena) -> list[ObviousRow]:
    """Watch each tier in a few games against itself, on every board, and return its counts.

    The work is in proportion to the tournament's own. A tier that forfeited or was not reproducible
    is left out. A failure is logged and not raised.
    """
    games = min(ladder.deal.games, USUAL_WATCHED_GAMES)
    deal = replace(ladder.judging_deal, games=games, seed=derive(ladder.deal.seed, "believable"))
    ladder = replace(
        ladder, entrants=tuple(e for e in ladder.entrants if e.name not in results.failing_players)
    )
    rows = []
    try:
        with heartbeat(_TASK):
            for game in ladder.games if ladder.tiers else ():
                watches = _watches(ladder, game, arena, survey_part(games) * _SAMPLED_SURVEY)
                jobs = {
                    name: arena.pool().submit(
                        partial(watched_games, watch, deal, MOVES_PER_SAMPLED_GAME * games)
                    )
                    for name, watch in watches.items()
                    if watch.can_err
                }
                for name in watches:
                    counts = jobs[name]() if name in jobs else Obvious()
                    rows.append(counts.row(game.board, name, "itself"))
    except Exception as error:  # A finished tournament is never lost for the sake of a note.
        logging.getLogger(__name__).warning(f"Obvious mistakes were not counted: {error}")
    return rows


def _watches(ladder: Ladder, game: Game, arena: Arena, part: float) -> dict[str, Watch]:
    """Return how to watch each tier against itself, by name.

    The top tier's habits, from `part` of a full survey, say which moves are absurd. If it searches,
    it may have reasons for a move that its habits don't show, so it is held to the marks alone.
    """
    *_, top = ladder.tiers
    habits = survey_habits(game, ladder.player(top), ladder.deal, arena, part)
    watches = {
        name: Watch(game, ladder.player(name), name, habits.absurd, habits.has_sudden_wins)
        for name in ladder.tiers
    }
    if ladder.player(top).on_board(game).plays_on_copies:
        watches[top] = replace(watches[top], absurd=((), ()))
    return watches
