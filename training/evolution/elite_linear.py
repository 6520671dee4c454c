"""Two tables and a switch point, found by an evolution strategy that judges them in real games.

Imitating the teacher would spend 28 weights on moves that no table can express. Playing is cheap
enough to optimise the result itself. The strategy is CMA-ES's update of the mean and covariance,
with a fixed schedule for the step size, which noise would mislead.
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
from ...envs.core import Game, InputError, derive
from ...envs.io import OutputFolder, prepare_folder
from ...evaluation.play import Deal, Outcomes, mean_lead, play_both_seats
from ...evaluation.running import Arena
from ..candidates import training_folder
from ..settings import Report, Settings

_CANDIDATES, _PARENTS = 48, 16
_FIRST_STEP, _LAST_STEP = 0.02, 0.008
"""As parts of a table's L1 norm."""
_BLIND_STEP = 0.3
"""The first, with no table to start from."""
_JOB = 6
"""Candidates."""
_ADAPTATION = 0.06
_SWITCH_STRIDE = 3.0
"""How much further than a weight the switch point moves in a step."""
_HEADING = "Elite-linear: one table for the opening, and one from the switch point on."
_FILE = "elite-linear.toml"


class EliteLinearSettings(Settings):
    start: str | None = "hard"
    generations: int = Field(default=100, ge=1, le=100_000)
    games: int = Field(default=64, ge=1, le=100_000)
    """Per candidate, opponent, board and seat."""


def train_elite_linear(
    game: Game, settings: EliteLinearSettings, out: Path, command: str = "",
    report: Report | None = None,
) -> Path:  # fmt: skip
    """Improve on the table `settings.start`, and return the new table's file."""
    games = [game.on(board) for board in settings.boards or game.default_boards]
    if not game.features or not all(each.length for each in games):
        raise InputError(
            f"{game.name} needs features, and a fixed `length` for the switch point to be a part "
            "of: declare them, or use `train hard` or `train elite`"
        )
    settings, start = _for_game(settings, game)
    weights = start.linear(game).weights / 1e6
    norm = float(np.abs(weights).sum(axis=1).min())
    if not norm:
        raise InputError(f"{settings.start} has no weights to start from: try --start medium")
    first_step = _FIRST_STEP if settings.start else _BLIND_STEP
    prepare_folder(out)
    began = time.process_time()

    mean = np.append(weights / np.abs(weights).sum(axis=1, keepdims=True), 0)
    covariance, random = np.eye(len(mean)), np.random.default_rng(settings.seed)
    votes = np.log(_PARENTS + 0.5) - np.log(np.arange(1, _PARENTS + 1))
    votes /= votes.sum()
    with threadpool_limits(1), Arena(workers=1 if game.engine else None) as arena:
        for done, step in enumerate(np.geomspace(first_step, _LAST_STEP, settings.generations), 1):
            # Mirrored pairs, so that luck in the draw pulls the mean nowhere.
            half = (
                random.normal(size=(_CANDIDATES // 2, len(mean))) @ np.linalg.cholesky(covariance).T
            )
            moves = np.concatenate([half, -half])
            # Meeting its own present self keeps it from merely exploiting one opponent.
            rivals = [start, _table(mean, game, norm)]
            tables = [_table(mean + step * move, game, norm) for move in moves]
            play = partial(_margins, games, rivals, settings.games, derive(settings.seed, done))
            parts = (tables[first : first + _JOB] for first in range(0, len(tables), _JOB))
            jobs = [arena.pool().submit(partial(play, part)) for part in parts]
            margins = np.concatenate([job() for job in jobs])
            best = moves[np.argsort(-margins.sum(axis=1), kind="stable")[:_PARENTS]]
            mean += step * votes @ best
            covariance += _ADAPTATION * ((best.T * votes) @ best - covariance)
            if report:
                figures = {
                    f"margin over {settings.start or 'the start'}": float(margins[:, 0].mean())
                }
                report(done, settings.generations, figures)

    origin = {"command": command, **settings.model_dump(exclude_none=True)}
    origin |= {"start_fingerprint": start.fingerprint(game)}
    origin["cpu_seconds"] = round(time.process_time() - began)
    text = table_text(replace(_table(mean, game, norm), origin=origin), game, _HEADING)
    with OutputFolder(out, "train elite-linear", history=True).held() as folder:
        place = training_folder(folder, _FILE)
        place.write({_FILE: text}, players=[_FILE])
    return place.path / _FILE


def _for_game(settings: EliteLinearSettings, game: Game) -> tuple[EliteLinearSettings, Table]:
    """The defaults, for a game that may be slow, and may have no table to start from."""
    usual: dict[str, Any] = {} if game.engine else {"generations": 40, "games": 8}
    usual |= {} if "hard" in shipped_names(game) else {"start": None}
    chosen = settings.model_copy(update=usual | settings.model_dump(exclude_unset=True))
    if chosen.start is None:
        return chosen, Table(game.name, dict.fromkeys(game.features, 1.0))
    return chosen, require_table(load_player(chosen.start, game), chosen.start)


def _table(point: np.ndarray, game: Game, norm: float) -> Table:
    """Both phases get the start's L1 norm, so that blends and temperatures mean the same."""
    opening, endgame = (
        dict(zip(game.features, (row * norm / np.abs(row).sum()).round(4).tolist(), strict=True))
        for row in point[:-1].reshape(2, -1)
    )
    switch = round(float(np.clip(0.5 + _SWITCH_STRIDE * point[-1], 0, 1)), 2)
    return Table(game.name, opening, 0, switch, Section(endgame))


def _margins(
    games: Sequence[Game], rivals: Sequence[Table], count: int, seed: int, tables: Sequence[Table]
) -> np.ndarray:
    """Each table's mean margin over each rival, in both seats and from the same openings."""
    margins = np.zeros((len(tables), len(rivals)))
    for game in games:
        theirs = [rival.agent(game) for rival in rivals]
        for row, table in zip(margins, tables, strict=True):
            own = table.agent(game)
            row += [
                _margin(game, *play_both_seats(game, (own, it), Deal(count, seed))) for it in theirs
            ]
    return margins / len(games)


def _margin(game: Game, there: Outcomes, back: Outcomes) -> float:
    return (
        mean_lead(there, back)
        if game.has_score
        else float(np.mean(there.results - back.results)) / 2
    )
