"""Whether more games could still prove a ladder, and how many to ask for."""

from ...envs.core import MAX_GAMES
from ..play import mostly_repeats
from .verdict import Verdict

_FURTHER = 4
"""Four times the games halve an interval."""


def can_play_on(verdict: Verdict) -> bool:
    """It can if no claim fails, and the games behind an open one are not mostly repeats."""
    results = verdict.results
    if verdict.status != "undecided" or results.data.get("max_games") == MAX_GAMES:
        return False
    return any(
        not mostly_repeats(part.estimate.samples, results.games(step.board, *part.cells))
        for step, judgement in verdict.deciding
        for part in judgement.weak_parts
    )


def further_cap(verdict: Verdict) -> int:
    """The `max_games` to suggest after a tournament that left a claim open."""
    data = verdict.results.data
    return min(_FURTHER * data.get("max_games", data["games"]), MAX_GAMES)
