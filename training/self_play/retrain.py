"""The whole `train elite` command by self-play: it checks the game, trains, and then judges."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ...envs.checking.check_game import require_sound
from ...envs.core import MAX_SEED
from ...envs.io import OutputFolder
from ...evaluation.ladders import Entrant, Ladder
from ...evaluation.running import Arena
from ..retraining import Retrained, RetrainOptions, retrain
from ..trained import Trained
from .checkpoint import NETWORK_FILE
from .run import train_by_self_play
from .settings import DEFAULT_MINUTES, SelfPlaySettings

_RETRY_TIME_FACTOR = 3
"""A suggested retry is this many times as long, since strength grows with the logarithm of time."""
_LENGTH_FLAGS = ("generations", "settle_at")
_PLANNED_FLAGS = ("games", "reuse", "channels", "learning_rate", "no_symmetry")
"""A run chooses these for itself, unless the user gave them."""


def retrain_elite(
    options: RetrainOptions,
    settings: SelfPlaySettings,
    open_arena: Callable[..., AbstractContextManager[Arena]],
    **arguments: Any,
) -> Retrained:
    """Train a network by self-play, judge it, and write the report.

    `open_arena` opens the arena for the games that judge it. `arguments` are further keywords of
    `train_by_self_play`.
    """

    def train(ladder: Ladder, _old: Entrant | None, folder: OutputFolder) -> Trained:
        """Check the user's game for mistakes, and then train on it."""
        require_sound(ladder.game, ladder.boards)
        return train_by_self_play(ladder, settings, folder, workers=options.workers, **arguments)

    def suggest_retries(_: Ladder, trained: Trained, _old: Entrant) -> dict[str, dict[str, Any]]:
        """Return {advice: flags to change} for a longer run, which goes on from this one.

        A flag of None is to be removed.
        """
        # With these left out, the clock plans the run again for its new length.
        chosen = [flag for flag in _PLANNED_FLAGS if not getattr(settings, flag)]
        unplanned = dict.fromkeys([*_LENGTH_FLAGS, *chosen])
        minutes = max(DEFAULT_MINUTES, _RETRY_TIME_FACTOR * (settings.seconds or 0) / 60)
        changes = {"minutes": f"{minutes:g}", "seed": (trained.flags["seed"] + 1) % MAX_SEED}
        return {"Train this network for longer": unplanned | changes | {"from": trained.path}}

    return retrain(
        options, "train elite", train, open_arena, file=NETWORK_FILE, retries=suggest_retries
    )
