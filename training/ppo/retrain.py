"""`train hard`: one seed or the best of several, and then the report."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Job, Retrained, retrain
from ..trained import Trained
from .run import train_hard
from .seeds import train_seeds
from .settings import HardSettings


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

    return retrain(job, "train hard", train, open_arena)
