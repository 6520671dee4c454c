"""`ladderproof train teacher`, which trains the network that Elite is distilled from."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .. import options as o
from . import shared


def teacher(
    out: o.Out = Path("runs/teacher"),
    seed: shared.Seed = None,
    boards: o.Boards = None,
    generations: shared.Generations = None,
    games: shared.Games = None,
    simulations: shared.Simulations = None,
    blocks: shared.Blocks = None,
    channels: Annotated[
        int | None,
        Option(help="Give each layer this many channels, a multiple of 32. Default: 32."),
    ] = None,
    start: shared.Start = None,
    imitation: Annotated[
        int | None,
        Option(help="Imitate --start for this many generations, before search takes over."),
    ] = None,
    opponents: shared.Opponents = None,
    reuse: shared.Reuse = None,
    learning_rate: shared.LearningRate = None,
    threads: shared.Threads = None,
    resume: o.Resume = False,
    game: o.GameName = None,
) -> None:
    """Train a network that searches, by AlphaZero, and write teacher.npz.

    By default it trains for 100 generations of 48 games.
    """
    flags = dict(locals(), boards=o.split(boards), opponents=o.split_or_none(opponents))
    shared.require_torch()
    from ...training.alphazero.settings import TeacherSettings
    from ...training.alphazero.teacher import train_teacher

    settings = TeacherSettings.from_flags(**flags)
    shared.run_trainer(train_teacher, game, settings, out, resume)
