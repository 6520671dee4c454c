"""From a trained policy to a weights table. It needs no torch."""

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
    """The latest policy of a run of `train hard`, finished or not."""
    record, arrays = load_checkpoint(folder)
    game = record.game.game(folder_of(folder))
    weights = dict(zip(record.features, arrays["history"][-1].tolist(), strict=True))
    table = Table(game.name, rescaled(weights, record.norm), 0, origin=record.origin)
    table.check(game)
    return table, game
