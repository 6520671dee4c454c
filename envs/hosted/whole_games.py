"""Games between two weights tables, which a host plays from start to end.

A *host* is the process that runs a game's rules. A *table* is a player that scores each move by a
weighted sum of its features.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core import MAX_SCORE, CompiledTable, FinishedGames
from .host import HostFailure, host_of

_GAMES_IN_A_REQUEST = 400
_RESULT_BY_WINNER = {0: 2, None: 1, 1: 0}
"""The first seat's result, as `FinishedGames` has it: 2 for a win, 1 a draw and 0 a loss."""


class _Ending(NamedTuple):
    """How one game ended for the first seat. Its fields are a row of `FinishedGames`."""

    moves: list[int]
    result: int
    lead: float
    is_capped: bool


def play_tables(
    game: Any,
    tables: Sequence[CompiledTable],
    seeds: np.ndarray,
    opening_plies: int,
    move_cap: int,
    check: Callable[[], None],
) -> FinishedGames:
    """Have the host play a game for each row of `seeds`, and return how the games ended.

    `tables` has one for each seat, and `seeds` comes from `game_seeds`. A game begins with
    `opening_plies` random moves, and counts as a draw at `move_cap` plies. `check` is called before
    each request, and may raise to stop the games.

    The result ends before the first game that the host leaves out, reports wrongly or fails in. A
    failure is returned in the result, and not raised.
    """
    request = {
        "type": "games",
        **game.setting,
        "opening": opening_plies,
        "cap": move_cap,
        "scores": game.has_score,
        **({"simultaneous": True} if game.simultaneous else {}),
        "tables": [
            {
                "weights": table.weights.tolist(),
                "temperatures": table.temperatures.tolist(),
                "switch": table.switch,
            }
            for table in tables
        ],
    }
    endings: list[_Ending] = []
    failure = None
    while len(endings) < len(seeds) and not failure:
        check()
        done = len(endings)
        next_seeds = seeds[done : done + _GAMES_IN_A_REQUEST].tolist()
        try:
            with host_of(game.rules) as host:
                reply = host.ask(request | {"seeds": next_seeds}, len(next_seeds))
        except HostFailure as error:
            reply, failure = error.reply, error
        try:
            endings += (_ending(game, played) for played in reply["games"][: len(next_seeds)])
        except (AttributeError, LookupError, TypeError, ValueError):
            # Play in lockstep will meet this odd game first, and then any failure after it.
            failure = failure if "games" not in reply else None
            break
        if len(endings) == done:
            break
    return FinishedGames(
        [ending.moves for ending in endings],
        np.array([ending.result for ending in endings], np.int64),
        np.array([ending.lead for ending in endings], float),
        np.array([ending.is_capped for ending in endings], bool),
        failure,
    )


def _ending(game: Any, played: dict[str, Any]) -> _Ending:
    """Return the ending in a host's record of one game, or raise if the record is malformed."""
    moves = played["moves"]
    if set(map(type, moves)) != {int}:
        moves = game.numbering.numbers(moves)
    if "winner" not in played:  # The game reached the move cap, and counts as a draw.
        return _Ending(moves, _RESULT_BY_WINNER[None], lead=0, is_capped=True)
    first, second = played["scores"]
    if not abs(first) + abs(second) <= MAX_SCORE:
        raise ValueError
    if type(winner := played["winner"]) is list:
        if not {*winner} <= {0, 1}:
            raise ValueError
        winner = game.seating.winner_among(winner)
    return _Ending(moves, _RESULT_BY_WINNER[winner], first - second, is_capped=False)
