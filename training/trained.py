"""What a trainer hands to the report."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..agents.core import Player
from ..envs.core import Game
from ..evaluation.ladders import LearningCurves
from ..evaluation.play import Deal, play_both_seats


@dataclass(frozen=True)
class Trained:
    player: Player
    path: Path
    curves: LearningCurves
    origin: Mapping[str, Any]
    """The `command` that gives this run's player, its `seed` and its `steps`."""
    flags: Mapping[str, Any]
    """That command's flags, beside those that give the ladder."""
    extends: Path | None = None
    """The player's file of the finished run that this one carried further, if it did."""
    seeds: dict[str, float] = field(default_factory=dict)
    """Of a run of several: each one's share against the others, best first."""


def trial(
    games: Iterable[Game], player: Player, other: Player | None, deal: Deal
) -> Iterator[tuple[str, np.ndarray]]:
    """By board, the half points that `player` takes in both seats of games never trained on."""
    for game in games if other else ():
        there, back = play_both_seats(game, [p.agent(game) for p in (player, other) if p], deal)
        yield game.board_name(game.board), np.concatenate([there.results, 2 - back.results])
