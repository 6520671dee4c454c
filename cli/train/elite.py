from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from . import shared


def elite(
    out: o.Out = Path("runs/elite"),
    teacher: Annotated[
        str | None, Option(help="A teacher's file. Default: the shipped teacher.")
    ] = None,
    prey: Annotated[
        str | None, Option(help="Players whose slips to invite. Default: medium,hard.")
    ] = None,
    seed: shared.Seed = None,
    boards: o.Boards = None,
    generations: shared.Generations = None,
    games: shared.Games = None,
    simulations: shared.Simulations = None,
    blocks: shared.Blocks = None,
    opponents: shared.Opponents = None,
    reuse: shared.Reuse = None,
    learning_rate: shared.LearningRate = None,
    threads: shared.Threads = None,
    resume: o.Resume = False,
    game: o.GameName = None,
) -> None:
    """Distil the teacher into a network that needs no search, and write elite.npz."""
    flags = dict(
        locals(),
        boards=o.split(boards),
        opponents=o.split_or_none(opponents),
        prey=o.split_or_none(prey),
    )
    shared.require_torch()
    from ...training.self_play.elite import train_elite
    from ...training.self_play.settings import EliteSettings

    settings = EliteSettings.from_flags(**flags)
    shared.run_trainer(train_elite, game, settings, out, resume)
