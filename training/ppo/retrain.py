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
    """Train a table from each of `seeds` seeds, judge the best, and write the report.

    `train_hard` explains the keyword arguments.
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
    """Return ways to train a table that beats `old`, each as a sentence and the flags to change.

    A run that was cut short first gets the default number of steps, and a full one gets more.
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
