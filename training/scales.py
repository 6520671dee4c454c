"""The scales of a game, from random play, so that one set of settings suits every game."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..agents.tables import Table
from ..envs.core import Game, State, game_seeds
from ..evaluation.play import play_game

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

    def watch(state: State, _ply: int, _action: int) -> None:
        features = np.asarray(state.action_features(), float)
        variances.append(features.var(axis=0))
        choices.append(len(features))

    for game in games:
        agents = [Table().agent(game)] * 2
        seeds = game_seeds(0, game.board, 0, _GAMES).tolist()
        played = [play_game(game, agents, row, 0, watch) for row in seeds]
        margins += [np.subtract(*state.scores()) for state, _ in played]
        lengths.append(np.mean([len(moves) for _, moves in played]))
    varied = (np.array(variances) > 1e-12).sum(axis=0)
    spreads = np.where(varied, np.sqrt(np.sum(variances, axis=0) / varied.clip(1)), 1.0)
    margin = float(np.sqrt(np.mean(np.square(margins)))) or 1.0
    return Scales(spreads, margin, float(max(lengths)), max(choices))
