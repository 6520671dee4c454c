"""Whether more games could still prove a ladder, and how many to ask for."""

from ...envs.core import MAX_GAMES
from ..ladders import further_games
from ..play import mostly_repeats
from .verdict import Verdict


def can_play_on(verdict: Verdict) -> bool:
    """Return whether more games could still prove the ladder.

    They could if no claim fails, and the games behind an undecided claim are not mostly repeats.
    """
    results = verdict.results
    if verdict.status != "undecided" or results.data.get("max_games") == MAX_GAMES:
        return False
    return any(
        not mostly_repeats(part.estimate.samples, results.games(step.board, *part.cells))
        for step, judgement in verdict.deciding
        for part in judgement.weak_parts
    )


def further_cap(verdict: Verdict) -> int:
    """Return a higher limit on each matchup's games, to suggest after an undecided tournament."""
    data = verdict.results.data
    return further_games(data.get("max_games", data["games"]))
