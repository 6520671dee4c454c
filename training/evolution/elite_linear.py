"""`train elite-linear`, which evolves two tables and a switch point by their results in games.

A table scores each move by a weighted sum of its features. One table plays the opening, and the
other the endgame, from the switch point on, which is a fraction of the game's length.

Imitating a network would spend the weights on moves that no table can express, and playing is cheap
enough to optimise the result itself. The method is CMA-ES's update of the mean and the covariance,
with a fixed schedule for the step size, since noise would mislead the usual adaptation.

A point of the search is a vector: the opening's weights, the endgame's, and the switch point.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field
from threadpoolctl import threadpool_limits

from ...agents.shipped import load_player, shipped_names
from ...agents.tables import Section, Table, require_table, table_text
from ...envs.core import WEIGHT_SCALE, Game, InputError, derive
from ...envs.io import OutputFolder, prepare_folder
from ...evaluation.play import Deal, Outcomes, mean_lead, play_pair
from ...evaluation.play.outcomes import WIN
from ...evaluation.running import Arena
from ..candidates import training_folder
from ..loop import LogMetrics, Metrics, Report, TrainingRun, train_until_finished
from ..settings import GenerationSettings

_CANDIDATES, _PARENTS = 48, 16
"""Each generation tries `_CANDIDATES` points, and moves towards the best `_PARENTS` of them."""
_FIRST_STEP_SIZE, _LAST_STEP_SIZE = 0.02, 0.008
"""The step size falls geometrically between these fractions of a table's L1 norm."""
_FIRST_STEP_SIZE_FROM_NOTHING = 0.3
"""This is the first step size when there is no table to start from."""
_CANDIDATES_PER_JOB = 6
_COVARIANCE_LEARNING_RATE = 0.06
_SWITCH_STRIDE = 3.0
"""A step moves the switch point this many times as far as it moves a weight."""
_HEADING = "Elite-linear: one table for the opening, and one from the switch point on."
_TABLE_FILE = "elite-linear.toml"


class EliteLinearSettings(GenerationSettings):
    """The settings of `train elite-linear`. A game with no engine gets smaller defaults."""

    start: str | None = "hard"
    """The search starts from this table, or with None, from equal weights."""
    generations: int = Field(default=100, ge=1, le=100_000)
    games: int = Field(default=64, ge=1, le=100_000)
    """Each candidate plays this many games for each opponent, board and seat."""


def train_elite_linear(
    game: Game,
    settings: EliteLinearSettings,
    out: Path,
    command: str = "",
    report: Report | None = None,
) -> Path:
    """Improve on the table `settings.start`, write the result under `out`, and return its file.

    `command` is recorded in the file as what made it, and `report` is told the progress.
    """
    games = [game.on(board) for board in settings.boards or game.default_boards]
    for each in games:
        each.require_duel("`train elite-linear`")
    if not game.features or not all(each.length for each in games):
        raise InputError(
            f"{game.name} needs features, and a fixed `length` for the switch point to be a part "
            "of: declare them, or use `train hard` or `train elite`"
        )
    settings = _with_defaults_for(game, settings)
    if settings.start is None:
        start = Table(game.name, dict.fromkeys(game.features, 1.0))
    else:
        start = require_table(load_player(settings.start, game), settings.start)
    arena = Arena(workers=1 if game.engine else None)
    run = _Evolution(game, games, settings, start, arena)
    prepare_folder(out)

    cpu_start = time.process_time()
    with threadpool_limits(1), arena:
        train_until_finished(run, None, report)

    origin = {
        "command": command,
        **settings.model_dump(exclude_none=True),
        "start_fingerprint": start.fingerprint(game),
        "cpu_seconds": round(time.process_time() - cpu_start),
    }
    text = table_text(replace(run.table_at(run.mean), origin=origin), game, _HEADING)
    with OutputFolder(out, "train elite-linear", history=True).locked() as folder:
        destination = training_folder(folder, _TABLE_FILE)
        destination.write({_TABLE_FILE: text}, players=[_TABLE_FILE])
    return destination.path / _TABLE_FILE


def _with_defaults_for(game: Game, settings: EliteLinearSettings) -> EliteLinearSettings:
    """Return the settings with the defaults adjusted to the game, keeping whatever the user set.

    A game with no compiled engine gets a shorter run. One with no built-in "hard" player starts
    from equal weights.
    """
    defaults: dict[str, Any] = {} if game.engine else {"generations": 40, "games": 8}
    defaults |= {} if "hard" in shipped_names(game) else {"start": None}
    return settings.model_copy(update=defaults | settings.model_dump(exclude_unset=True))


class _Evolution(TrainingRun):
    """The state of the evolution strategy: the mean and covariance of its search distribution."""

    def __init__(
        self,
        game: Game,
        games: Sequence[Game],
        settings: EliteLinearSettings,
        start: Table,
        arena: Arena,
    ) -> None:
        """Centre the search on the weights of `start`, with the switch point halfway.

        `games` is `game` on each of the boards on which candidates play.
        """
        super().__init__()
        self._game, self._games, self._settings = game, games, settings
        self._start, self._arena = start, arena
        weights_by_phase = start.linear(game).weights / WEIGHT_SCALE
        norms = np.abs(weights_by_phase).sum(axis=1, keepdims=True)
        self._norm = float(norms.min())
        if not self._norm:
            raise InputError(f"{settings.start} has no weights to start from: try --start medium")
        self.mean = np.append(weights_by_phase / norms, 0)
        self._covariance = np.eye(len(self.mean))
        first_step_size = _FIRST_STEP_SIZE if settings.start else _FIRST_STEP_SIZE_FROM_NOTHING
        self._step_sizes = np.geomspace(first_step_size, _LAST_STEP_SIZE, settings.generations)
        self._random = np.random.default_rng(settings.seed)
        self._generations_done = 0

    @property
    def step(self) -> int:
        """Return the number of generations that have been played."""
        return self._generations_done

    def is_finished(self) -> bool:
        """Return whether every generation has been played."""
        return self.step >= self._settings.generations

    def progress(self) -> tuple[int, int]:
        """Return the generations played, and the generations in all."""
        return self.step, self._settings.generations

    def train_generation(self, log: LogMetrics) -> Metrics:
        """Draw candidates, play them, and move the distribution towards the best."""
        step_size = self._step_sizes[self._generations_done]
        self._generations_done += 1

        # Draw the candidates in mirrored pairs, so that luck in the draw pulls the mean nowhere.
        normals = self._random.normal(size=(_CANDIDATES // 2, len(self.mean)))
        half = normals @ np.linalg.cholesky(self._covariance).T
        offsets = np.concatenate([half, -half])
        candidates = [self.table_at(self.mean + step_size * offset) for offset in offsets]

        # Play them. Meeting the present mean too keeps them from merely exploiting one opponent.
        opponents = [self._start, self.table_at(self.mean)]
        deal = Deal(self._settings.games, derive(self._settings.seed, self._generations_done))
        play = partial(_mean_margins, self._games, opponents, deal)
        results = [
            self._arena.pool().submit(
                partial(play, candidates[first : first + _CANDIDATES_PER_JOB])
            )
            for first in range(0, len(candidates), _CANDIDATES_PER_JOB)
        ]
        over_start, over_mean = np.concatenate([result() for result in results]).T

        # Move the mean and the covariance towards the parents, weighting each by its rank.
        parents = offsets[np.argsort(-(over_start + over_mean), kind="stable")[:_PARENTS]]
        rank_weights = np.log(_PARENTS + 0.5) - np.log(np.arange(1, _PARENTS + 1))
        rank_weights /= rank_weights.sum()
        self.mean += step_size * rank_weights @ parents
        parents_covariance = (parents.T * rank_weights) @ parents
        self._covariance += _COVARIANCE_LEARNING_RATE * (parents_covariance - self._covariance)
        return {f"margin over {self._settings.start or 'the start'}": float(over_start.mean())}

    def table_at(self, point: np.ndarray) -> Table:
        """Return the table of two phases that a point of the search stands for.

        Both phases are scaled to the L1 norm of the starting table, so that the two are comparable.
        """
        weights_by_phase, switch_offset = point[:-1].reshape(2, -1), point[-1]
        scaled = [(row * self._norm / np.abs(row).sum()).round(4) for row in weights_by_phase]
        features = self._game.features
        opening, endgame = (dict(zip(features, row.tolist(), strict=True)) for row in scaled)
        switch = round(float(np.clip(0.5 + _SWITCH_STRIDE * switch_offset, 0, 1)), 2)
        return Table(
            self._game.name, opening, temperature=0, switch=switch, endgame=Section(endgame)
        )


def _mean_margins(
    games: Sequence[Game], opponents: Sequence[Table], deal: Deal, candidates: Sequence[Table]
) -> np.ndarray:
    """Return each candidate's `_margin` over each opponent, in shape (candidates, opponents).

    It is the mean over `games`, which is the game on each board. Every pair plays both seats, with
    the number of games and the seeds that `deal` gives.
    """
    margins = np.zeros((len(candidates), len(opponents)))
    for game in games:
        opposing_agents = [opponent.agent(game) for opponent in opponents]
        for row, candidate in zip(margins, candidates, strict=True):
            agent = candidate.agent(game)
            row += [
                _margin(game, *play_pair(game, (agent, opposing), deal))
                for opposing in opposing_agents
            ]
    return margins / len(games)


def _margin(game: Game, as_first: Outcomes, as_second: Outcomes) -> float:
    """Return a player's mean lead in points, over its games `as_first` and `as_second` mover.

    In a game with no score, return its wins less its losses, as a fraction of the games.
    """
    if game.has_score:
        return mean_lead(as_first, as_second)
    return float(np.mean(as_first.results - as_second.results)) / WIN
