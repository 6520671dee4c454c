"""Turning the checkpoint of a `train hard` run into a weights table. It needs no torch."""

from pathlib import Path

from ...agents.tables import Table, rescaled
from ...envs.core import Game
from ...envs.io import folder_of
from ..checkpoints import load_checkpoint

HEADING = (
    "Hard, trained by PPO. A move's score is the sum of weight × feature; the best is played.\n"
    "The weights are scaled to the L1 norm of the table it sparred with, so that blends of the\n"
    "two mean something. Edit them freely."
)


def export_run(folder: Path) -> tuple[Table, Game]:
    """Return the latest weights of a run, finished or not, as a table, and the game that it plays.

    `folder` is the run's folder, or its checkpoint's file.
    """
    record, arrays = load_checkpoint(folder)
    game = record.game.game(folder_of(folder))
    weights = dict(zip(record.features, arrays["history"][-1].tolist(), strict=True))
    table = Table(game.name, rescaled(weights, record.norm), 0, origin=record.origin)
    table.check(game)
    return table, game
