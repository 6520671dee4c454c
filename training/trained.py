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
from ..evaluation.play import Deal, Outcomes, pair_share, pair_totals, play_pair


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
    """Play every seat, and return by board name the fraction of the games that `player` wins."""
    rates = {}
    for game, (own, *other) in _play_boards(games, player, opponent, deal):
        wins = own.results == game.seating.pot
        if game.seating.side_count == 2:
            wins = np.append(wins, other[0].results == 0)
        rates[game.board_name(game.board)] = float(np.mean(wins))
    return rates


def shares(games: Iterable[Game], player: Player, opponent: Player, deal: Deal) -> dict[str, float]:
    """Play every seat, and return by board name `player`'s share, in which a draw counts half."""
    return {
        game.board_name(game.board): pair_share(game.seating, pair_totals(cells).points).value
        for game, cells in _play_boards(games, player, opponent, deal)
    }


def _play_boards(
    games: Iterable[Game], player: Player, opponent: Player, deal: Deal
) -> Iterator[tuple[Game, list[Outcomes]]]:
    """Yield the game on each board, with what `play_pair` gives there."""
    for game in games:
        yield game, play_pair(game, [player.agent(game), opponent.agent(game)], deal)
