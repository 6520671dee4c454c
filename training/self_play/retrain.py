"""`train elite` for any game: the checks before, the training, and the report after."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ...envs.checking.check_game import require_sound
from ...envs.core import MAX_SEED
from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Job, Retrained, retrain
from ..trained import Trained
from .run import FILE, train_by_self_play
from .settings import USUAL_MINUTES, SelfPlaySettings

_LONGER = 3
"""A network's strength grows with the logarithm of its training, so a little more shows nothing."""


def retrain_elite(
    job: Job, settings: SelfPlaySettings, open_arena: Callable[..., AbstractContextManager[Arena]],
    **training: Any,
) -> Retrained:  # fmt: skip
    """`training` goes to `train_by_self_play`."""

    def train(ladder: Ladder, _: Entrant | None, folder: OutputFolder) -> Trained:
        require_sound(ladder.game, ladder.boards)
        return train_by_self_play(ladder, settings, folder, workers=job.workers, **training)

    def retries(_: Ladder, trained: Trained, old: Entrant) -> dict[str, dict[str, Any]]:
        # With these left out, the clock plans the run again for its new length.
        unplanned = dict.fromkeys(("generations", "settle_from", "games", "reuse"))
        minutes = max(USUAL_MINUTES, _LONGER * (settings.seconds or 0) / 60)
        change = {"minutes": f"{minutes:g}", "seed": (trained.flags["seed"] + 1) % MAX_SEED}
        return {"Train for longer, from another seed": unplanned | change}

    return retrain(job, "train elite", train, open_arena, file=FILE, retries=retries)
