"""The whole `train hard` command: it trains one seed or several, and then judges the table."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ...envs.core import relative_path
from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Retrained, RetrainOptions, retrain
from ..trained import Trained
from .run import TABLE_FILE, train_hard
from .seeds import train_seeds
from .settings import HardSettings, default_steps

_RETRY_STEPS_FACTOR = 2
"""A suggested retry has this many times the steps of the run that fell short."""
_RETRY_SEEDS = 4


def retrain_hard(
    options: RetrainOptions,
    settings: HardSettings,
    seeds: int,
    open_arena: Callable[..., AbstractContextManager[Arena]],
    *,
    against: str | None,
    start: str | None,
    resume: bool,
    report: Callable[[int, int], None],
    say: Callable[[str], None],
) -> Retrained:
    """Train a table with each of so many `seeds`, judge the best one, and write the report.

    `open_arena` opens the arena for the games that judge it. `against` names the fixed opponent,
    `start` names a table to start from, and `resume` carries on from a checkpoint. `report` is told
    the work done and the work in all, and `say` is given messages for the user.
    """

    def train(ladder: Ladder, old: Entrant | None, folder: OutputFolder) -> Trained:
        """Train the table that might replace the player `old`."""
        arguments: dict[str, Any] = {
            "player": options.name,
            "against": against,
            "start": start,
            "old": old and old.player.as_table(),
            "resume": resume,
        }
        if seeds == 1:
            return train_hard(
                ladder,
                settings,
                folder,
                workers=options.workers,
                report=report,
                say=say,
                **arguments,
            )
        return train_seeds(
            ladder,
            settings,
            folder,
            seeds,
            arguments,
            workers=options.workers,
            scheduler=options.scheduler,
            report=report,
        )

    return retrain(
        options, "train hard", train, open_arena, file=TABLE_FILE, retries=_suggest_retries
    )


def _suggest_retries(ladder: Ladder, trained: Trained, old: Entrant) -> dict[str, dict[str, Any]]:
    """Return ways to train again, after the `trained` table failed to beat the player `old`.

    Each maps a sentence of advice to the flags to change, where None removes a flag. They ask for
    twice the steps, or for the default number if that is more.
    """
    has_engine = bool(ladder.game.engine)
    steps = max(default_steps(has_engine), _RETRY_STEPS_FACTOR * trained.flags["steps"])
    # The user's own settings may be what went wrong, so most go back to their defaults.
    kept = ("player", "against", "boards", "opening_plies")
    defaults = {flag: None for flag in trained.flags if flag not in kept} | {"steps": steps}
    retries = {}
    if (table := old.player.as_table()) and Path(table.source).is_file():
        warm_start = {"warm_start": relative_path(table.source, Path())}
        retries["Start from the old table, and train for longer"] = defaults | warm_start
    several_seeds = defaults | {"seeds": _RETRY_SEEDS}
    retries[f"Train {_RETRY_SEEDS} seeds from nothing, and keep the best"] = several_seeds
    return retries
