"""Games between two tables, which a host plays from start to end."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core import MAX_SCORE, Endings, Linear
from .host import HostFailure, host_of

_AT_A_TIME = 400


def play_tables(
    game: Any, tables: Sequence[Linear], seeds: np.ndarray, opening_plies: int, move_cap: int,
    check: Callable[[], None],
) -> Endings:  # fmt: skip
    """It stops before a game that the host passes over, or answers oddly."""
    request = {"type": "games", **game.setting, "opening": opening_plies, "cap": move_cap}
    request["scores"] = game.has_score
    request["tables"] = [
        {"weights": t.weights.tolist(), "temperatures": t.temperatures.tolist(), "switch": t.switch}
        for t in tables
    ]
    games: list[tuple[list[int], int, float, bool]] = []
    failure = None
    while len(games) < len(seeds) and not failure:
        check()
        part, done = seeds[len(games) : len(games) + _AT_A_TIME].tolist(), len(games)
        try:
            with host_of(game.rules) as host:
                reply = host.ask(request | {"seeds": part}, len(part))
        except HostFailure as error:
            reply, failure = error.reply, error
        try:
            games += (_ending(game, each) for each in reply["games"][: len(part)])
        except (AttributeError, LookupError, TypeError, ValueError):
            # Stepping will meet this game first, and then any failure after it.
            failure = failure if "games" not in reply else None
            break
        if len(games) == done:
            break
    moves, results, leads, capped = zip(*games, strict=True) if games else ((),) * 4
    figures = np.array(results, np.int64), np.array(leads, float), np.array(capped, bool)
    return Endings(list(moves), *figures, failure)


def _ending(game: Any, played: dict[str, Any]) -> tuple[list[int], int, float, bool]:
    moves = played["moves"]
    if set(map(type, moves)) != {int}:
        moves = game.numbering.numbers(moves)
    if "winner" not in played:
        return moves, 1, 0, True
    first, second = played["scores"]
    if not abs(first) + abs(second) <= MAX_SCORE:
        raise ValueError
    return moves, {0: 2, None: 1, 1: 0}[played["winner"]], first - second, False
