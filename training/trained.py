"""The result that a trainer hands to the report, and the games behind its learning curves.

`games` is the game on each board. A `Deal` gives the number of games in each seat, and their seeds.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..agents.core import Player
from ..envs.core import Game
from ..evaluation.ladders import LearningCurves
from ..evaluation.play import Deal, play_both_seats

HALF_POINTS_FOR_WIN = 2
"""A game's result is counted in half points: 2 for a win, 1 for a draw and 0 for a loss."""


@dataclass(frozen=True)
class Trained:
    """A newly trained player, with the record of how it was made."""

    player: Player
    path: Path
    """The player was written to this file."""
    curves: LearningCurves
    origin: Mapping[str, Any]
    """This holds the `command` that trains the same player again, its `seed` and its `steps`."""
    flags: Mapping[str, Any]
    """These are that command's flags, apart from the flags that describe the ladder."""
    extends: Path | None = None
    """If the run added steps to a finished run, this is the file of that run's player."""
    seeds: dict[str, float] = field(default_factory=dict)
    """If several seeds were trained, this is each one's share against the others, best first."""


def win_rates(
    games: Iterable[Game], player: Player, opponent: Player, deal: Deal
) -> dict[str, float]:
    """Play both seats, and return by board name the fraction of the games that `player` wins."""
    return {
        board: float(np.mean(results == HALF_POINTS_FOR_WIN))
        for board, results in _play_boards(games, player, opponent, deal)
    }


def shares(games: Iterable[Game], player: Player, opponent: Player, deal: Deal) -> dict[str, float]:
    """Play both seats, and return by board name `player`'s share, in which a draw counts half."""
    return {
        board: float(np.mean(results)) / HALF_POINTS_FOR_WIN
        for board, results in _play_boards(games, player, opponent, deal)
    }


def _play_boards(
    games: Iterable[Game], player: Player, opponent: Player, deal: Deal
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each board's name, with the half points that `player` takes in each game there."""
    for game in games:
        agents = [player.agent(game), opponent.agent(game)]
        as_first, as_second = play_both_seats(game, agents, deal)
        results = np.concatenate([as_first.results, HALF_POINTS_FOR_WIN - as_second.results])
        yield game.board_name(game.board), results
