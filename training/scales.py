"""The scales of a game, from random play, so that one set of settings suits every game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..agents.tables import Table
from ..envs.core import MAX_PLIES, Game, State, game_seeds
from ..evaluation.play import play_in_step

_GAMES = 40


@dataclass(frozen=True)
class Scales:
    spreads: np.ndarray
    """Per feature, how much it differs between the moves of a position, when it does."""
    margin: float
    """A typical final score difference."""
    plies: float
    """The mean length of a game on the board with the longest."""
    choices: int
    """The most legal actions seen at once."""


def measure_scales(games: Sequence[Game]) -> Scales:
    variances, margins, lengths, choices = [], [], [], []
    for game in games:
        played = [each for part in _parts(game) for each in _watched(game, part)]
        variances += [variance for _, _, seen in played for variance, _ in seen]
        choices += [count for _, _, seen in played for _, count in seen]
        margins += [margin for margin, _, _ in played]
        lengths.append(np.mean([plies for _, plies, _ in played]))
    varied = (np.array(variances) > 1e-12).sum(axis=0)
    spreads = np.where(varied, np.sqrt(np.sum(variances, axis=0) / varied.clip(1)), 1.0)
    margin = float(np.sqrt(np.mean(np.square(margins)))) or 1.0
    return Scales(spreads, margin, float(max(lengths)), max(choices))


def _parts(game: Game) -> list[list[list[int]]]:
    seeds = game_seeds(0, game.board, 0, _GAMES).tolist()
    return [seeds] if game.plays_in_step else [[row] for row in seeds]


def _watched(game: Game, seeds: list[list[int]]) -> list[tuple[float, int, list[Any]]]:
    """Each game's margin and plies, and at each ply its features' variances and its choices."""
    batch, seen = game.batch(), defaultdict(list)
    batch.expect_tables()

    def watch(state: State, _ply: int, _action: int) -> None:
        features = np.asarray(state.action_features(), float)
        seen[id(batch.position(state))].append((features.var(axis=0), len(features)))

    played = play_in_step(batch, [Table().agent(game)] * 2, seeds, 0, MAX_PLIES, watch=watch)
    scores = batch.scores([each.position for each in played])
    return [
        (points[0] - points[1], len(each.moves), seen[id(each.position)])
        for each, points in zip(played, scores, strict=True)
    ]
