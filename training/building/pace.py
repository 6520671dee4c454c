"""A first, quick timing of a game, and of how many of the machine's cores are really free."""

import hashlib
import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ...envs.core import Game, InputError, counted, random_games
from ...evaluation.presentation.wording import duration

_TIMING_SECONDS, _MOST_TIMING_SECONDS = 0.5, 4
"""A game is timed for the first of these, or if no game has ended by then, up to the second."""
_TIMED_GAMES, _MOST_TIMED_PLIES = 4, 5000
_PROBE_SECONDS, _PROBE_BYTES = 0.4, 1 << 18
_START_SECONDS = 14
"""Whatever the game, it takes this long to load the libraries, start workers and write files."""
_FIXED_MOVES, _FIXED_GAMES = 6000, 70
"""On each board, the checks, the least training and an export play so many moves and games."""
_ADVICE_MARGIN = 2
"""Advised minutes are this many times what a draft needs, so that a busier machine still fits."""
_SURVEY_PART, _SURVEY_MOVES, _LEAST_SURVEY = 0.04, 16_000, 0.2
"""Surveying and recording get this part of the time. In full, a board takes so many moves."""


class GamePace(NamedTuple):
    """How quickly a game is played at random, on the last of its boards."""

    move_seconds: float
    """One move takes this long, with the observation and the features that a player asks for."""
    plies: float
    """A game has this many moves, or more if none could be finished in the time."""

    def text(self) -> str:
        """Return the figures as a sentence."""
        return (
            f"A move takes about {duration(self.move_seconds)}, and a random game about "
            f"{self.plies:,.0f} moves."
        )

    def draft_seconds(self, boards: int) -> float:
        """Return about how long the smallest build takes, which only gives a draft."""
        moves = boards * (_FIXED_MOVES + _FIXED_GAMES * self.plies)
        return _START_SECONDS + moves * self.move_seconds

    def survey_part(self, boards: int, seconds: float) -> float:
        """Return the part of the usual random games to survey, in a build of so many `seconds`."""
        part = _SURVEY_PART * seconds / (boards * _SURVEY_MOVES * self.move_seconds)
        return round(min(max(part, _LEAST_SURVEY), 1), 1)


def time_game(game: Game) -> GamePace:
    """Play a few random games for a moment, and return their pace."""
    batch, moves, lengths = game.batch(), 0, []
    batch.movers(batch.start([0]))  # A host's start is no part of the pace.
    began, games = time.perf_counter(), _TIMED_GAMES if game.plays_in_step else 1
    seconds, ply = 0.0, 0
    for first in range(0, _MOST_TIMED_PLIES, games):
        for now in random_games(batch, range(first, first + games), _MOST_TIMED_PLIES):
            lengths += [now.ply] * len(now.ended)
            if now.games:
                batch.observations(now.positions, now.seats)
                if game.features:
                    batch.features(now.positions, now.legal)
            moves, ply, seconds = moves + len(now.games), now.ply, time.perf_counter() - began
            if seconds > (_TIMING_SECONDS if first else _MOST_TIMING_SECONDS):
                break
        if seconds > _TIMING_SECONDS:
            break
    return GamePace(seconds / max(moves, 1), sum(lengths) / len(lengths) if lengths else ply)


def require_time_for_draft(games: Sequence[Game], pace: GamePace, seconds: float) -> None:
    """Raise `InputError`, with the minutes that would do, if `seconds` can't even give a draft."""
    if (needed := pace.draft_seconds(len(games))) > seconds:
        fewer = ", name fewer --boards" if len(games) > 1 else ""
        raise InputError(
            f"{games[0].name} is too slow for --minutes {seconds / 60:g}. {pace.text()} So even an "
            f"unproved draft for {counted(len(games), 'board')} takes about {duration(needed)}. "
            f"Give --minutes {math.ceil(_ADVICE_MARGIN * needed / 60)} or more{fewer}, or make the "
            "rules quicker"
        )


def free_cores(workers: int) -> float:
    """Return how many cores' worth of time `workers` busy threads are given just now."""

    def share_of_a_core(_: int) -> float:
        """Keep a core busy for a moment, and return the part of that time which it really had."""
        began, used, data = time.perf_counter(), time.thread_time(), bytes(_PROBE_BYTES)
        while (elapsed := time.perf_counter() - began) < _PROBE_SECONDS:
            hashlib.sha256(data)  # Hashing lets other threads run meanwhile.
        return (time.thread_time() - used) / elapsed

    with ThreadPoolExecutor(workers) as threads:
        return min(max(sum(threads.map(share_of_a_core, range(workers))), 0.1), workers)
