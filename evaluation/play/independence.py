"""The one rule for which games count as independent. Every interval, test and search uses it.

Two games are the same if they have the same moves, the same score and the same luck. A figure
rests on no more openings than its matchups have different games.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ...envs.core import MAX_PLIES, Game
from .outcomes import Example

DISTINCT_CAP = 10_000
"""With this many different games, repeats are taken to be too few to matter."""


def luck_of(game: Game, chance_seed: Any) -> Any:
    """Return what luck adds to a game's identity: `chance_seed` if the game has luck, else None.

    Where seats choose at once, each one's random choices are luck to the others.
    """
    return chance_seed if game.simultaneous or game.has_luck else None


def independent_openings(games: int, different: Iterable[int], cap: int = DISTINCT_CAP) -> int:
    """Return how many of `games` openings count as independent.

    `different` has the number of different games in each matchup. The answer is the largest of
    those, or all of `games` once that reaches `cap`.
    """
    most = max(different)
    return games if most >= cap else most


def mostly_repeats(count: float, games: int) -> bool:
    """Return whether so few (`count`) of `games` differ that more games would add nothing."""
    return count <= games / 4


def repeats_advice(
    count: float, games: int, opening_plies: int, longest: int, has_starts: bool = False
) -> str:
    """Return what to do if repeats, and not too few games, leave a question open. Else return "".

    `count` of the `games` differ, and the longest of them lasted `longest` plies.
    """
    if longest <= opening_plies:
        return "the random opening is the whole game, so no player moves: lower --opening-plies"
    if not mostly_repeats(count, games):
        return ""
    fix = "raise --opening-plies" if longest > opening_plies + 2 else "give the tiers a temperature"
    if has_starts:
        fix = "add start positions, or raise --opening-plies to follow each with random moves"
    return f"only {count:,.0f} of {games:,} games differ, so {fix}"


def longest_game(examples_by_matchup: Iterable[Mapping[str, Example]]) -> int:
    """Return the plies of the longest example game of these matchups, or `MAX_PLIES` if none has
    one.
    """
    lines = (example["moves"] for examples in examples_by_matchup for example in examples.values())
    return max((len(line.split()) for line in lines), default=MAX_PLIES)
