"""`--max-games`, the cap on a run that keeps adding games until its result is clear."""

from ...envs.core import MAX_GAMES, InputError

USUAL_CAP = 3200
"""The default cap on a matchup's games, unless the ladder starts with many."""
_FURTHER_FACTOR = 4
"""Four times the games halve the width of an interval."""


def further_games(games: int) -> int:
    """Return the larger total of games to try next, when `games` gave no clear result."""
    return min(_FURTHER_FACTOR * games, MAX_GAMES)


def default_max_games(games: int) -> int:
    """Return the cap for a tournament that starts with `games` a matchup, and was given none."""
    return max(USUAL_CAP, further_games(games))


def check_max_games(max_games: int | None, least: int) -> None:
    """Raise `InputError` if `--max-games` was given, and is below `least` or past the limit."""
    if max_games is not None and not least <= max_games <= MAX_GAMES:
        raise InputError(f"--max-games must be from {least} to {MAX_GAMES}, not {max_games}")
