"""`train hard`: one seed or the best of several, and then the report."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from ...envs.core import relative
from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Job, Retrained, retrain
from ..trained import Trained
from .run import TABLE, train_hard
from .seeds import train_seeds
from .settings import HardSettings, usual_steps

_LONGER, _SEEDS = 2, 4


def retrain_hard(
    job: Job, settings: HardSettings, seeds: int,
    open_arena: Callable[..., AbstractContextManager[Arena]], **training: Any,
) -> Retrained:  # fmt: skip
    """`training` goes to `train_hard`."""

    def train(ladder: Ladder, old: Entrant | None, folder: OutputFolder) -> Trained:
        options = training | {"player": job.name, "old": old and old.player.as_table()}
        if seeds == 1:
            return train_hard(ladder, settings, folder, workers=job.workers, **options)
        return train_seeds(ladder, settings, folder, seeds, job.workers, options)

    return retrain(job, "train hard", train, open_arena, file=TABLE, retries=_retries)


def _retries(ladder: Ladder, trained: Trained, old: Entrant) -> dict[str, dict[str, Any]]:
    """A run that was cut short first gets the usual steps, and a full one gets more."""
    steps = max(usual_steps(bool(ladder.game.engine)), _LONGER * trained.flags["steps"])
    # The user's own settings may be what went wrong, so these go back to the defaults.
    kept = ("player", "against", "boards", "opening_plies")
    usual = {flag: None for flag in trained.flags if flag not in kept} | {"steps": steps}
    ways = {}
    if (table := old.player.as_table()) and Path(table.source).is_file():
        start = relative(table.source, Path())
        ways["Start from the old table, and train for longer"] = usual | {"warm_start": start}
    ways[f"Train {_SEEDS} seeds from nothing, and keep the best"] = usual | {"seeds": _SEEDS}
    return ways
