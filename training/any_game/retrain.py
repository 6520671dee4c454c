"""`train elite` for any game: the checks before, the training, and the report after."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ...envs.io import OutputFolder
from ...envs.user.checking import require_sound
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Job, Retrained, retrain
from ..trained import Trained
from .run import train_any_game
from .settings import SelfPlaySettings


def retrain_elite(
    job: Job, settings: SelfPlaySettings, open_arena: Callable[..., AbstractContextManager[Arena]],
    **training: Any,
) -> Retrained:  # fmt: skip
    """`training` goes to `train_any_game`."""

    def train(ladder: Ladder, _: Entrant | None, folder: OutputFolder) -> Trained:
        require_sound(ladder.game, ladder.boards)
        return train_any_game(ladder, settings, folder, workers=job.workers, **training)

    return retrain(job, "train elite", train, open_arena)
